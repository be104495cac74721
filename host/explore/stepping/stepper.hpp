// Takes a model through one state at a time, and needs none of the others.
#pragma once

#include <memory>

#include "compiler/logic/events.hpp"
#include "compiler/network/network.hpp"
#include "compiler/process/terms.hpp"
#include "host/explore/none.hpp"

namespace statewave::explore {

// What one state offers.
struct Choices {
  struct Move {
    u32 label = 0;
    u32 cause = kNone;  // Of a hidden step: the label that it hides.
    u64 first_write = 0;
    u64 end_write = 0;
  };

  std::vector<Move> moves;  // Two may be the same transition.
  std::vector<SlotValue> writes;
  std::vector<u32> failed;  // Checks, each once and in order.
  // A check with the trigger kGivesUp, if some moves could not be listed.
  std::optional<u32> obstacle;

  void apply(const Move& move, Valuation& state) const {
    for (u64 i = move.first_write; i < move.end_write; ++i) state[writes[i].slot] = writes[i].value;
  }
};

// The same text for all spellings of one event.
std::string event_key(std::string_view label);

inline bool fits_any(std::span<const EventPattern> patterns, std::string_view label) {
  return std::ranges::any_of(patterns,
                             [&](const EventPattern& pattern) { return pattern.matches(label); });
}

// Any call may throw InputError, and whatever the poll of its model throws.
class Stepper {
 public:
  virtual ~Stepper() = default;

  // With a label, only its moves are listed, and no check is made.
  void list(const Valuation& state, Choices& choices, u32 only = kNone);

  [[nodiscard]] virtual Assignments show(const Valuation& state) = 0;
  [[nodiscard]] virtual std::string describe_failure(u32 check, const Valuation& state) = 0;

  // Whether such a step begins in the state and faults. A trace may end with it.
  [[nodiscard]] virtual bool faults_on(const Valuation& /*state*/, std::string_view /*event*/) {
    return false;
  }

  // Nothing in a model that has no end.
  [[nodiscard]] virtual std::optional<bool> has_finished(const Valuation& state) = 0;

  // Labels are numbered as they turn up. This finds one of those so far by its own text, or else by
  // another spelling that fits no other.
  std::optional<u32> find_label(std::string_view text);

  [[nodiscard]] const Names& labels() const { return labels_; }
  [[nodiscard]] u32 hidden() const { return hidden_; }  // Or kNone.
  [[nodiscard]] const std::vector<Valuation>& initial_states() const { return initial_states_; }
  [[nodiscard]] const std::vector<Check>& checks() const { return checks_; }

 protected:
  Stepper(std::vector<Valuation> initial_states, std::vector<Check> checks)
      : initial_states_(std::move(initial_states)), checks_(std::move(checks)) {}

  // Returns whether the state is no deadlock even if it has no move.
  virtual bool add_moves(const Valuation& state, u32 only, Choices& choices) = 0;

  u32 number_label(std::string_view text) { return labels_.intern(text); }
  void set_hidden(std::string_view text) { hidden_ = number_label(text); }

 private:
  std::vector<Valuation> initial_states_;
  std::vector<Check> checks_;
  Names labels_;
  u32 hidden_ = kNone;
  u32 keyed_labels_ = 0;
  std::unordered_map<std::string, u32> by_key_;  // kNone for a key that several labels have.
  Names spellings_;                              // Those that were looked up by their keys.
  std::vector<u32> label_of_spelling_;
};

std::unique_ptr<Stepper> step_tables(Network network);

std::unique_ptr<Stepper> step_evaluator(Network network, bool may_hide, std::function<void()> poll);

// Its one check is for deadlock.
std::unique_ptr<Stepper> step_terms(std::shared_ptr<process::Terms> terms, process::Term start);

}  // namespace statewave::explore
