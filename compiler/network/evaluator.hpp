// What a language supplies when its tables are too large to fill in advance.
//
// A rule is a chain of tables. Each but the last is a guard, which passes the state on to the next;
// a table that does not pass it on gives the rule's rows. No two rules share a label. The values of
// a slot and the labels are numbered as they turn up, which depends on races, so nothing that the
// user sees may depend on those numbers.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "compiler/network/numbers.hpp"
#include "compiler/syntax/source.hpp"

namespace statewave {

// A value for each slot.
using Valuation = std::vector<u32>;

// Pairs of a variable's name and its value.
using Assignments = std::vector<std::pair<std::string, std::string>>;

struct SlotValue {
  u32 slot = 0;
  u32 value = 0;

  auto operator<=>(const SlotValue&) const = default;
};

// What one table has for one state, and for any other that agrees on `reads`. A rule of one table
// may at any time answer with no reads and nothing else, and is then never asked again.
struct Answer {
  struct Move {
    u32 label = 0;
    u32 first_write = 0;
    u32 end_write = 0;
  };

  std::vector<u32> reads;  // Each slot once. The values so far must decide which comes next.
  bool passes = false;
  std::vector<u32> faults;  // The checks that fail.
  bool blocks = false;      // One of them kept a transition from happening.
  std::vector<Move> moves;  // No two have the same label and target, in any of those states.
  std::vector<SlotValue> writes;

  void clear() {
    reads.clear();
    faults.clear();
    moves.clear();
    writes.clear();
    passes = blocks = false;
  }
};

// A step that begins and fails a check, in a language whose traces end with such a step.
struct FaultingStep {
  std::string label;
  u32 check = 0;

  auto operator<=>(const FaultingStep&) const = default;
};

// The name under which a trace shows the time, which is no part of a state.
inline constexpr const char* kTimeName = "(time)";

using LabelTest = std::function<bool(const std::string&)>;

class Evaluator {
 public:
  // One thread's evaluator. Sessions may run at the same time.
  class Session {
   public:
    virtual ~Session() = default;

    virtual void evaluate(u32 table, const Valuation& state, Answer& answer) = 0;

    // These two read the model whole, not its tables, so that a fault in the flattening cannot
    // vouch for itself. They throw std::logic_error if there is no such transition or failure.
    // Only the labels that `accept` takes count, if it is set.
    virtual std::string label_between(const Valuation& source, const Valuation& target,
                                      const LabelTest& accept) = 0;
    virtual std::string describe_failure(u32 check, const Valuation& state) = 0;

    // Sorted. `describe_failure` is about the first of its check.
    virtual std::vector<FaultingStep> faulting_steps(const Valuation& /*state*/) { return {}; }

    // What a transition adds to the time, in a model that has a `start_time`.
    virtual u64 time_between(const Valuation& /*source*/, const Valuation& /*target*/,
                             const std::string& /*label*/) {
      return 0;
    }
  };

  virtual ~Evaluator() = default;

  // The first table of each rule, and then the number of tables.
  [[nodiscard]] virtual const std::vector<u32>& chains() const = 0;

  // `poll` is called now and then during long work, and throws to stop it.
  [[nodiscard]] virtual std::unique_ptr<Session> open(std::function<void()> poll) = 0;

  // Of a label that an answer has had.
  [[nodiscard]] virtual std::string show_label(u32 label) const = 0;

  // That of the initial states, in a model with time.
  [[nodiscard]] virtual std::optional<u64> start_time() const { return std::nullopt; }

  // The rest may be called only while no session is at work.

  [[nodiscard]] virtual u32 count_values(u32 slot) const = 0;
  [[nodiscard]] virtual u64 bytes() const = 0;

  // An order by what the values mean.
  [[nodiscard]] virtual bool less(const Valuation& left, const Valuation& right) const = 0;

  // The same names in the same order for every state.
  [[nodiscard]] virtual Assignments show(const Valuation& state) const = 0;

  // The labels are numbered from 0 up to this.
  [[nodiscard]] virtual u32 count_labels() const = 0;

  // The names of the operations that have a label, and of those that have none. Both are sorted.
  [[nodiscard]] virtual std::vector<std::string> fired() const = 0;
  [[nodiscard]] virtual std::vector<std::string> never_fired() const = 0;

  // How much of each of the evaluator's lists is in a checkpoint. It starts empty.
  using Bookmark = std::vector<u64>;

  // What has been numbered or noted since the bookmark, or a part of it: all has been given once
  // the bookmark no longer moves. Restoring these in turn gives a fresh evaluator of the same model
  // the same numbers for values, or throws Misread.
  [[nodiscard]] virtual Numbers save(Bookmark& bookmark) const = 0;
  virtual void restore(NumberReader& reader, Bookmark& bookmark) = 0;

  // To be called if every state has been expanded. Returns the vacuous checks, sorted.
  virtual std::vector<u32> finish() { return {}; }

  // Adds the warnings that the evaluations have given rise to.
  virtual void add_warnings(ReadContext& context) const = 0;
};

}  // namespace statewave
