// Where "p until q, with the time between within a bound" holds, on some run or on every run.
//
// Bounds from above and from below take time that is nearly linear in the graph (Laroussinie,
// Markey and Schnoebelen, "Efficient timed model checking for discrete-time systems"). An exact
// time takes a pass for each of its units.
#pragma once

#include "compiler/logic/tctl.hpp"
#include "host/logic/world.hpp"

namespace statewave::logic {

// The graph with the time that each transition takes.
struct TimedGraph {
  TimedGraph(World& of, const std::string& time_event);

  World& world;
  Loan loan;
  Graph reversed;
  std::vector<std::int64_t> durations;  // By label.
};

class TimedUntil {
 public:
  using Time = std::int64_t;

  // The sets must outlive it.
  TimedUntil(const TimedGraph& timed, const Tctl::Term& term, const Bits& before, const Bits& goal);

  // Whether it holds with this time in place of the bound's. That is what is left of the bound.
  [[nodiscard]] bool holds(u32 state, Time left) const;

  [[nodiscard]] Time left_after(Graph::Edge edge, Time left) const;

  // Whether the state is the one that is awaited, or a run can no longer come to that.
  [[nodiscard]] bool is_met(u32 state, Time left) const;
  [[nodiscard]] bool is_lost(u32 state, Time left) const;

 private:
  static constexpr Time kNever = Time{1} << 62;

  void lower_backwards();
  template <class IsSeed, class Counts, class Reach>
  Bits spread(IsSeed is_seed, Counts counts, Reach reach);
  Bits find_unbounded();
  void find_earliest();
  void find_latest_of_first();
  void find_latest_of_all();
  void find_least_failing();
  void find_exact();

  const TimedGraph& timed_;
  World& world_;
  const Graph& graph_;
  Tctl::Bound bound_;
  bool is_universal_;
  const Bits& before_;
  const Bits& goal_;
  Loan loan_;
  std::vector<Time> limits_;  // The least bound from above that holds, or from below that does not.
  Time unit_ = 0;             // It divides every duration.
  std::vector<Bits> layers_;  // For an exact time of each number of units.
};

}  // namespace statewave::logic
