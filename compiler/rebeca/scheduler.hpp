// Works out the steps that the rebecs can take from a state. One serves one thread.
#pragma once

#include "compiler/rebeca/machine.hpp"
#include "compiler/rebeca/state_view.hpp"

namespace statewave::rebeca {

// What a step can do wrong.
enum class Failure : u8 { kOverflow, kDeadline, kAssertion, kGaveUp };

struct Steps {
  struct Move : Answer::Move {
    Cell duration = 0;
  };

  struct Mishap {
    Failure failure = Failure::kAssertion;
    u32 label = 0;
    std::string detail;  // Only if it is asked for.
  };

  std::vector<Move> moves;  // No two have the same label and target. Their writes are sorted.
  std::vector<SlotValue> writes;
  std::vector<Mishap> mishaps;

  [[nodiscard]] std::span<const SlotValue> writes_of(const Move& move) const {
    return std::span(writes).subspan(move.first_write, move.end_write - move.first_write);
  }
};

// What the semantics share. Each adds its queues, and says who may move.
class Scheduler {
 public:
  virtual ~Scheduler() = default;

  // A rule for each rebec and, in the fine-grained semantics, a last one for time.
  static u32 count_rules(const Program& program);

  // These last until the next call. The one move of the start leads from a state of zeros.
  const Steps& start();
  const Steps& expand(u32 rule, const Valuation& state, bool explains);

  [[nodiscard]] StateView& view() { return view_; }
  [[nodiscard]] Machine& machine() { return machine_; }

 protected:
  struct Letter {
    u32 receiver;
    u32 place;  // Among the letters for that one.
    Mailbox::Entry entry;
  };

  Scheduler(Store& store, const std::function<void()>& poll);

  virtual void list_steps(u32 rule) = 0;

  // Of a queue in the state, with a message that is being served.
  virtual u32 length_of(u32 rebec) = 0;

  // Adds a move for a run of a server that has not faulted, or for all constructors. The variables
  // are written already, and the letters are sorted by their receivers.
  virtual void settle(u32 rebec, u32 label, Machine::End end) = 0;
  virtual void settle_start(std::span<const Cell> clocks) = 0;

  // Runs a server, from its start or from the given instruction, once for each of its choices.
  void serve(u32 rebec, const Mailbox::Entry& entry, u32 resume_at);

  void write(u32 slot, u32 value) { steps_.writes.push_back({slot, value}); }
  void add_move(u32 label, Cell duration = 0);

  template <class Describe>
  void add_mishap(Failure failure, u32 label, Describe describe) {
    steps_.writes.resize(first_write_);
    steps_.mishaps.push_back({failure, label, explains_ ? describe() : std::string()});
  }

  Store& store_;
  const Program& program_;
  StateView view_;
  Machine machine_;
  std::vector<Letter> letters_;

 private:
  void begin(bool explains);
  bool post(u32 receiver, u32 signature, Cell sender, std::span<const Cell> arguments,
            Mailbox::Entry entry);
  bool collect_letters(u32 sender, u32 label, Machine::End end);
  void forget_letters();
  void sort_letters();
  void drop_repeats();

  std::function<void()> poll_;
  Steps steps_;
  bool explains_ = false;
  u32 first_write_ = 0;      // Of the move that is being made.
  std::vector<u32> posted_;  // By rebec: how many of the letters are for it.
  std::vector<Cell> cells_;
  std::vector<u32> written_;
};

std::unique_ptr<Scheduler> make_core_scheduler(Store& store, const std::function<void()>& poll);
std::unique_ptr<Scheduler> make_timed_scheduler(Store& store, const std::function<void()>& poll);

inline std::unique_ptr<Scheduler> make_scheduler(Store& store, const std::function<void()>& poll) {
  return store.program.semantics == Semantics::kCore ? make_core_scheduler(store, poll)
                                                     : make_timed_scheduler(store, poll);
}

}  // namespace statewave::rebeca
