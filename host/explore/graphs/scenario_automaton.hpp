// The deterministic automaton of a model's scenarios, made as far as it is asked for.
#pragma once

#include <deque>

#include "compiler/store/tuples.hpp"
#include "host/explore/graphs/closure.hpp"
#include "host/search/state_graph.hpp"

namespace statewave::explore {

// Which scenarios are wanted. Each set of events has an entry for each label.
struct Selection {
  using Events = std::vector<bool>;
  static constexpr u32 kMostRequired = 16;

  std::optional<Events> from;
  std::optional<Events> to;
  std::vector<Events> required;
  Events forbidden;
  u32 loops = 1;
  u32 most_events = kNone - 1;
};

// Its states are called points. A point is the set of the model's states that some events lead to,
// less those from which no scenario can end. The first is the start.
class ScenarioAutomaton {
 public:
  struct Branch {
    u32 label = 0;
    u32 least_events = 0;  // After it, until a scenario can end.
    u32 target = kNone;    // Until it is followed.
  };

  ScenarioAutomaton(StateSpace space, Selection selection, std::function<void()> poll);
  ScenarioAutomaton(const ScenarioAutomaton&) = delete;
  ScenarioAutomaton& operator=(const ScenarioAutomaton&) = delete;
  ~ScenarioAutomaton() = default;

  // In the order of their labels' texts, and with no forbidden event. They stay where they are.
  std::span<Branch> branches(u32 point);
  u32 follow(u32 point, Branch& branch);

  // `missing` has a bit for each required event that has not happened. The answer is 0 only if a
  // scenario ends here, kNone if none can end later, and otherwise never too large.
  [[nodiscard]] u32 least_events(u32 point, u32 missing) const;

  [[nodiscard]] u32 all_required() const { return (1U << selection_.required.size()) - 1; }
  [[nodiscard]] u32 missing_after(u32 missing, u32 label) const { return missing & ~meets_[label]; }

  // It never falls along a branch, so a point of an earlier stage cannot come again.
  [[nodiscard]] u32 stage(u32 point) const { return points_[point].stage; }

  [[nodiscard]] u32 points() const { return sets_.size(); }
  [[nodiscard]] const Selection& selection() const { return selection_; }
  [[nodiscard]] const std::string& text_of(u32 label) const { return labels_[label]; }
  Pulse& pulse() { return pulse_; }

 private:
  struct Point {
    u32 stage = kNone;
    bool has_branches = false;
    std::vector<Branch> branches;
  };

  using Seeds = std::vector<std::pair<u32, u32>>;  // A distance and a state.

  std::vector<u32> add_start_and_end(u32 initial_states);
  std::vector<u32> distances(const Graph& back, Seeds seeds, bool avoids_forbidden);
  void measure();
  u32 point_of(std::vector<u32> states);

  Graph graph_;
  std::vector<std::string> labels_;
  u32 hidden_;
  Selection selection_;
  Pulse pulse_;
  Closure closure_;
  u32 end_ = 0;             // One more state, which the last event of each scenario leads to.
  std::vector<u32> meets_;  // By label: the bits of the required events that it is.
  std::vector<bool> is_live_;
  // By state, the fewest events to the end: in any way, and then by way of each required event.
  std::vector<std::vector<u32>> distances_;
  std::vector<u32> stages_;
  std::vector<u32> least_by_label_;  // All kNone between calls.
  Tuples sets_;
  std::deque<Point> points_;
  std::vector<u32> least_events_;  // For each point, one for each of `distances_`.
};

// Shorter ones first, and those of one length in the order of their events. `see` gets the labels,
// and returns whether to go on.
void list_scenarios(ScenarioAutomaton& automaton,
                    const std::function<bool(std::span<const u32>)>& see);

// A number of any size, which only grows while scenarios are counted.
class Tally {
 public:
  // It remembers partial counts in about `memo_bytes`.
  void count(ScenarioAutomaton& automaton, u64 memo_bytes);

  [[nodiscard]] std::string decimal() const;

 private:
  // For each point of the path, the scenarios that are known to go on from there and not by the
  // next one. Each sum has nine decimal digits at a time, the lowest first.
  std::vector<std::vector<u32>> sums_;
};

}  // namespace statewave::explore
