// Core Rebeca: any rebec may serve the first message of its queue.
#include "compiler/rebeca/scheduler.hpp"

namespace statewave::rebeca {
namespace {

class CoreScheduler final : public Scheduler {
 public:
  CoreScheduler(Store& store, const std::function<void()>& poll) : Scheduler(store, poll) {}

 private:
  void list_steps(u32 rebec) override {
    list_queue(rebec, 0, own_);
    if (!own_.empty()) serve(rebec, {0, kNoDeadline, static_cast<u32>(own_.front())}, 0);
  }

  u32 length_of(u32 rebec) override { return view_.read(store_.homes[rebec].head); }

  void settle(u32 rebec, u32 label, Machine::End /*end*/) override {
    messages_.assign(own_.begin() + 1, own_.end());
    for (const Letter& letter : letters_) {
      if (letter.receiver == rebec) messages_.push_back(letter.entry.message);
    }
    write_queue(rebec, 0);
    deliver_except_to(rebec);
    add_move(label);
  }

  void settle_start(std::span<const Cell> /*clocks*/) override {
    deliver_except_to(kNobody);
    add_move(0);
  }

  void list_queue(u32 rebec, u32 first, std::vector<Cell>& messages) {
    store_.list_queue(rebec, first, [this](u32 slot) { return view_.read(slot); }, messages);
  }

  void deliver_except_to(u32 rebec) {
    for (auto letter = letters_.begin(); letter != letters_.end();) {
      const u32 receiver = letter->receiver;
      const u32 first = std::min(length_of(receiver), store_.homes[receiver].places);
      list_queue(receiver, first, messages_);
      for (; letter != letters_.end() && letter->receiver == receiver; ++letter)
        messages_.push_back(letter->entry.message);
      if (receiver != rebec) write_queue(receiver, first);
    }
  }

  // The queue keeps its messages before `first`, and then has `messages_`.
  void write_queue(u32 rebec, u32 first) {
    const Store::Home& home = store_.homes[rebec];
    const u32 length = first + static_cast<u32>(messages_.size());
    const u32 reach = std::max(length, length_of(rebec));
    store_.note_length(rebec, reach);
    write(home.head, length);
    for (u32 place = first; place < std::min(reach, home.places); ++place)
      write(home.head + 1 + place, place < length ? static_cast<u32>(messages_[place - first]) : 0);
    if (reach > home.places) {
      write(home.list(), store_.parts[home.list()].values->intern(
                             std::span(messages_).subspan(home.places - first)));
    }
  }

  std::vector<Cell> own_;
  std::vector<Cell> messages_;
};

}  // namespace

std::unique_ptr<Scheduler> make_core_scheduler(Store& store, const std::function<void()>& poll) {
  return std::make_unique<CoreScheduler>(store, poll);
}

}  // namespace statewave::rebeca
