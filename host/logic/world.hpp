// A model's whole state graph, as temporal properties see it.
#pragma once

#include <map>

#include "compiler/logic/specification.hpp"
#include "host/logic/bits.hpp"
#include "host/search/state_graph.hpp"

namespace statewave::logic {

// Where something holds.
struct Truth {
  Bits holds;
  Bits is_undefined;    // Without words if it is defined everywhere.
  std::string trouble;  // Why it is undefined in some state.
  bool is_constant = false;
};

// A path from an initial state. If it has a loop, its last state is also the one at that place.
struct Run {
  std::vector<u32> states;
  std::vector<u32> labels;
  std::optional<std::size_t> loop_start;
};

// What has been found out about a property.
struct Judgement {
  bool holds = true;
  std::optional<Run> run;  // A counterexample or, if it holds, a witness.
  std::string detail;
  bool is_vacuous = false;
};

// What the runs that count are weakly fair to.
struct Fairness {
  bool to_actions = false;
  bool to_labels = false;  // Where an action has several labels, neither implies the other.

  [[nodiscard]] bool is_assumed() const { return to_actions || to_labels; }
};

// Every call may throw what a StateGraph throws.
class World {
 public:
  explicit World(StateGraph& states);

  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] const std::vector<u32>& initial_states() const { return initial_; }
  [[nodiscard]] const std::vector<std::string>& labels() const { return labels_; }
  [[nodiscard]] bool is_hidden(u32 label) const {
    return labels_[label] == states_.network().hidden_label;
  }
  [[nodiscard]] const Specification& specification() const {
    return *states_.network().specification;
  }

  // An operation in B, a rebec in Rebeca, and otherwise a label. It is below the number of labels.
  [[nodiscard]] u32 action_of(u32 label) const { return actions_[label]; }

  // These last as long as the world. The first two throw InputError.
  const Truth& where(const std::string& predicate, const Place& place);
  std::vector<std::string> members_of(const std::string& set, const Place& place);
  const Truth& deadlocks();

  // The states that pass a test.
  template <class Test>
  Bits select(Test test) {
    Bits found(graph_.states(), false);
    for (u32 state = 0; state < graph_.states(); ++state) {
      tick();
      if (test(state)) found.set(state);
    }
    return found;
  }

  [[nodiscard]] bool is_value(std::string_view name) const { return observer_->is_value(name); }
  [[nodiscard]] bool has_actors() const { return observer_->has_actors(); }
  [[nodiscard]] u64 bytes_of_set() const { return graph_.states() / 8 + sizeof(Bits); }
  [[nodiscard]] Allowance& allowance() { return states_.allowance(); }
  [[nodiscard]] ThreadPool& pool() { return states_.pool(); }
  void poll() const { states_.poll(); }

  // For each small piece of work.
  void tick() {
    if (++ticks_ % 16384 == 0) poll();
  }

 private:
  Truth evaluate(const Observer::Predicate& predicate);

  StateGraph& states_;
  Graph graph_;
  std::vector<u32> initial_;
  std::vector<std::string> labels_;
  std::vector<u32> actions_;
  std::shared_ptr<Observer> observer_;
  std::map<std::string, Truth> truths_;
  std::optional<Truth> deadlocks_;
  u32 ticks_ = 0;
};

}  // namespace statewave::logic
