// Timed Rebeca, in both semantics. The present is always time 0: whenever no rebec can move, all
// times are shifted, by a step of its own or, with floating time, within the step that led there.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/rebeca/scheduler.hpp"

namespace statewave::rebeca {
namespace {

class TimedScheduler final : public Scheduler {
 public:
  TimedScheduler(Store& store, const std::function<void()>& poll)
      : Scheduler(store, poll),
        floats_(program_.semantics == Semantics::kFloating),
        count_(static_cast<u32>(program_.rebecs.size())),
        first_priority_(std::ranges::min(program_.rebecs, {}, &Rebec::priority).priority),
        boxes_(count_),
        is_open_(count_) {}

 private:
  using Entry = Mailbox::Entry;

  static constexpr Cell kNever = std::numeric_limits<Cell>::max();

  void list_steps(u32 rule) override {
    close_boxes();
    if (rule == count_) return wait();
    if (!may_move(rule)) return;
    own_.decode(cells_of(rule));
    taken_ = kNobody;
    if (own_.resume_at != 0) return serve(rule, own_.served, own_.resume_at);
    for_each_eligible(rule, own_, [&](u32 place) {
      taken_ = place;
      serve(rule, own_.entries[place], 0);
    });
  }

  void wait() {
    if (is_anyone_ready()) return;
    const Cell duration = advance();
    if (duration != 0) finish(store_.label(Store::kWaits, 0, duration), duration);
  }

  u32 length_of(u32 rebec) override { return static_cast<u32>(cells_of(rebec).size() / 2); }

  void settle(u32 rebec, u32 label, Machine::End end) override {
    close_boxes();
    Mailbox& box = open(rebec);
    if (taken_ != kNobody) {
      box.served = box.entries[taken_];
      box.entries.erase(box.entries.begin() + taken_);
    }
    box.busy = machine_.clock();
    box.resume_at = end == Machine::kDelayed ? machine_.next_instruction() : 0;
    deliver(label);
  }

  void settle_start(std::span<const Cell> clocks) override {
    for (u32 rebec = 0; rebec < count_; ++rebec) open(rebec).busy = clocks[rebec];
    deliver(0);
  }

  void deliver(u32 label) {
    for (const Letter& letter : letters_) {
      std::vector<Entry>& entries = open(letter.receiver).entries;
      entries.insert(std::ranges::upper_bound(entries, letter.entry), letter.entry);
    }
    finish(label, floats_ && !is_anyone_ready() ? advance() : 0);
  }

  u32 read_rank(u32 rebec) { return view_.read(store_.homes[rebec].head); }

  std::span<const Cell> cells_of(u32 rebec) {
    const u32 slot = store_.homes[rebec].list();
    return (*store_.parts[slot].values)[view_.read(slot)];
  }

  bool may_move(u32 rebec) {
    const u32 rank = read_rank(rebec);
    const bool is_global = !store_.global_priorities.empty();
    const Cell priority = program_.rebecs[rebec].priority;
    if (rank == 0 || (is_global ? rank == 1 : priority == first_priority_)) return rank != 0;
    for (u32 other = 0; other < count_; ++other) {
      if (!is_global && program_.rebecs[other].priority >= priority) continue;
      const u32 rival = read_rank(other);
      if (rival != 0 && (!is_global || rival < rank)) return false;
    }
    return true;
  }

  [[nodiscard]] const Method& server_of(u32 rebec, const Entry& entry) const {
    return *program_.method_of(rebec, store_.message(rebec, entry.message).signature);
  }

  // Those with the least arrival and, among these, the least priority. Equal ones count once.
  template <class Visit>
  void for_each_eligible(u32 rebec, const Mailbox& box, Visit visit) const {
    const std::vector<Entry>& entries = box.entries;
    u32 end = 1;
    while (end < entries.size() && entries[end].arrival == entries[0].arrival) ++end;
    if (end == 1) return visit(0);
    Cell least = kLastPriority;
    for (u32 i = 0; i < end; ++i) least = std::min(least, server_of(rebec, entries[i]).priority);
    for (u32 i = 0; i < end; ++i) {
      if (i != 0 && entries[i] == entries[i - 1]) continue;
      if (least == kLastPriority || server_of(rebec, entries[i]).priority == least) visit(i);
    }
  }

  [[nodiscard]] Cell ready_time(const Mailbox& box) const {
    if (box.resume_at != 0) return box.busy;
    return box.entries.empty() ? kNever : std::max(box.busy, box.entries.front().arrival);
  }

  // Zero if it cannot move now, and else its place among the global priorities, from 1.
  [[nodiscard]] u32 rank_of(u32 rebec, const Mailbox& box) const {
    const std::vector<Cell>& ranks = store_.global_priorities;
    if (ready_time(box) != 0) return 0;
    if (ranks.empty()) return 1;
    Cell least = kLastPriority;
    const auto consider = [&](const Entry& entry) {
      least = std::min(least, server_of(rebec, entry).global_priority);
    };
    if (box.resume_at != 0) {
      consider(box.served);
    } else {
      for_each_eligible(rebec, box, [&](u32 place) { consider(box.entries[place]); });
    }
    return static_cast<u32>(std::ranges::upper_bound(ranks, least) - ranks.begin());
  }

  Mailbox& open(u32 rebec) {
    if (is_open_[rebec] == 0) {
      is_open_[rebec] = 1;
      opened_.push_back(rebec);
      boxes_[rebec].decode(cells_of(rebec));
    }
    return boxes_[rebec];
  }

  void close_boxes() {
    for (const u32 rebec : opened_) is_open_[rebec] = 0;
    opened_.clear();
  }

  bool is_anyone_ready() {
    if (std::ranges::any_of(opened_, [this](u32 rebec) { return ready_time(boxes_[rebec]) == 0; }))
      return true;
    for (u32 rebec = 0; rebec < count_; ++rebec) {
      if (is_open_[rebec] == 0 && read_rank(rebec) != 0) return true;
    }
    return false;
  }

  // Moves the present to when a rebec is next ready or, if none will be, to the least clock.
  Cell advance() {
    Cell shift = kNever;
    Cell least_clock = kNever;
    for (u32 rebec = 0; rebec < count_; ++rebec) {
      shift = std::min(shift, ready_time(open(rebec)));
      least_clock = std::min(least_clock, boxes_[rebec].busy);
    }
    if (shift == kNever) shift = least_clock;
    const auto bring_nearer = [shift](Entry& entry) {
      entry.arrival -= shift;
      if (entry.deadline != kNoDeadline) entry.deadline -= shift;
    };
    for (Mailbox& box : boxes_) {
      box.busy = std::max<Cell>(box.busy - shift, 0);
      if (box.resume_at != 0) bring_nearer(box.served);
      std::ranges::for_each(box.entries, bring_nearer);
    }
    return shift;
  }

  void finish(u32 label, Cell duration) {
    for (const u32 rebec : opened_) {
      const Store::Home& home = store_.homes[rebec];
      if (!boxes_[rebec].encode(cells_)) {
        return add_mishap(Failure::kGaveUp, label, [&] {
          return fmt::format("a message of {} is overdue by more than {}",
                             program_.rebecs[rebec].name, kNoDeadline);
        });
      }
      write(home.head, rank_of(rebec, boxes_[rebec]));
      write(home.list(), store_.parts[home.list()].values->intern(cells_));
    }
    add_move(label, duration);
  }

  bool floats_;
  u32 count_;
  Cell first_priority_;
  Mailbox own_;
  u32 taken_ = kNobody;         // The place of the entry that is being served, unless it resumes.
  std::vector<Mailbox> boxes_;  // By rebec. Only the open ones are of this step.
  std::vector<u8> is_open_;
  std::vector<u32> opened_;
  std::vector<Cell> cells_;
};

}  // namespace

std::unique_ptr<Scheduler> make_timed_scheduler(Store& store, const std::function<void()>& poll) {
  return std::make_unique<TimedScheduler>(store, poll);
}

}  // namespace statewave::rebeca
