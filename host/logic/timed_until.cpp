#include "host/logic/timed_until.hpp"

#include <algorithm>
#include <numeric>
#include <queue>

#include "compiler/logic/events.hpp"

namespace statewave::logic {

TimedGraph::TimedGraph(World& of, const std::string& time_event)
    : world(of),
      loan(of.allowance(),
           2 * sizeof(u64) * of.graph().states() + sizeof(Graph::Edge) * of.graph().edges.size()),
      reversed(of.graph().reversed()) {
  for (const std::string& label : world.labels()) {
    const bool takes_time = label.starts_with(time_event + '(');
    durations.push_back(takes_time ? std::stoll(split_event(label).fields.at(0)) : 0);
  }
}

TimedUntil::TimedUntil(const TimedGraph& timed, const Tctl::Term& term, const Bits& before,
                       const Bits& goal)
    : timed_(timed),
      world_(timed.world),
      graph_(world_.graph()),
      bound_(term.bound),
      is_universal_(term.kind == Tctl::Term::kEveryUntil),
      before_(before),
      goal_(goal),
      loan_(world_.allowance(), u64{48} * graph_.states()) {  // With counters and queues.
  if (bound_.kind == Tctl::Bound::kExactly) {
    find_exact();
  } else if (bound_.kind == Tctl::Bound::kAtMost) {
    is_universal_ ? find_latest_of_first() : find_earliest();
  } else {
    is_universal_ ? find_least_failing() : find_latest_of_all();
  }
}

bool TimedUntil::holds(u32 state, Time left) const {
  if (bound_.kind == Tctl::Bound::kAtMost) return limits_[state] <= left;
  if (bound_.kind == Tctl::Bound::kAtLeast) return limits_[state] > std::max<Time>(left, 0);
  return left >= 0 && left % unit_ == 0 && layers_[static_cast<u64>(left / unit_)][state];
}

TimedUntil::Time TimedUntil::left_after(Graph::Edge edge, Time left) const {
  const Time least = bound_.kind == Tctl::Bound::kAtLeast ? 0 : -1;
  return std::max(left - timed_.durations[edge.label], least);
}

bool TimedUntil::is_met(u32 state, Time left) const {
  if (bound_.kind == Tctl::Bound::kAtMost) return goal_[state] && left >= 0;
  return goal_[state] && (bound_.kind == Tctl::Bound::kExactly ? left == 0 : left <= 0);
}

bool TimedUntil::is_lost(u32 state, Time left) const {
  const bool is_late = bound_.kind != Tctl::Bound::kAtLeast && left < 0;
  return !is_met(state, left) && (is_late || !before_[state] || graph_.from(state).empty());
}

// Dijkstra's search, against the edges and through the states in `before`.
void TimedUntil::lower_backwards() {
  using Entry = std::pair<Time, u32>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  for (u32 state = 0; state < graph_.states(); ++state) {
    if (limits_[state] != kNever) queue.emplace(limits_[state], state);
  }
  while (!queue.empty()) {
    const auto [time, state] = queue.top();
    queue.pop();
    world_.tick();
    if (time != limits_[state]) continue;
    for (const auto [label, source] : timed_.reversed.from(state)) {
      const Time through = time + timed_.durations[label];
      if (!before_[source] || through >= limits_[source]) continue;
      limits_[source] = through;
      queue.emplace(through, source);
    }
  }
}

// The least set with the seeds, and with each state in `before` that has enough edges into it.
// `counts` says how many a state needs, and `reach` is told of each and says whether it is one.
template <class IsSeed, class Counts, class Reach>
Bits TimedUntil::spread(IsSeed is_seed, Counts counts, Reach reach) {
  std::vector<u32> needed(graph_.states());
  std::vector<u32> open;
  Bits found = world_.select([&](u32 state) {
    const bool is_in = is_seed(state);
    if (is_in) open.push_back(state);
    if (!is_in && before_[state]) needed[state] = counts(state);
    return is_in;
  });
  while (!open.empty()) {
    const u32 state = open.back();
    open.pop_back();
    world_.tick();
    for (const auto [label, source] : timed_.reversed.from(state)) {
      if (needed[source] == 0 || !reach(source, timed_.durations[label], state)) continue;
      if (--needed[source] != 0) continue;
      found.set(source);
      open.push_back(source);
    }
  }
  return found;
}

Bits TimedUntil::find_unbounded() {
  return spread(
      [&](u32 state) { return goal_[state]; },
      [&](u32 state) { return is_universal_ ? static_cast<u32>(graph_.from(state).size()) : 1; },
      [](u32, Time, u32) { return true; });
}

void TimedUntil::find_earliest() {
  for (u32 state = 0; state < graph_.states(); ++state)
    limits_.push_back(goal_[state] ? 0 : kNever);
  lower_backwards();
}

void TimedUntil::find_latest_of_first() {
  limits_.assign(graph_.states(), 0);
  const Bits found = spread([&](u32 state) { return goal_[state]; },
                            [&](u32 state) { return static_cast<u32>(graph_.from(state).size()); },
                            [&](u32 source, Time duration, u32 target) {
                              limits_[source] =
                                  std::max(limits_[source], duration + limits_[target]);
                              return true;
                            });
  for (u32 state = 0; state < graph_.states(); ++state) {
    if (!found[state]) limits_[state] = kNever;
  }
}

// The longest path to a goal. The states of a component share it, and a loop in one that takes time
// makes it endless.
void TimedUntil::find_latest_of_all() {
  const Bits useful = find_unbounded();
  const auto counts = [&](u32 state, Graph::Edge edge) {
    return before_[state] && useful[edge.target];
  };
  loan_.add(sizeof(Graph::Edge) * graph_.edges.size());
  Graph paths;
  for (u32 state = 0; state < graph_.states(); ++state) {
    for (const Graph::Edge edge : graph_.from(state)) {
      if (counts(state, edge)) paths.edges.push_back({0, edge.target});
    }
    paths.end_state();
  }
  const std::vector<u32> components = find_components(paths, 0);
  std::vector<u32> order(graph_.states());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](u32 state) { return components[state]; });
  std::vector<Time> latest(graph_.states());
  for (const u32 state : order) {
    world_.tick();
    Time& own = latest[components[state]];
    for (const Graph::Edge edge : graph_.from(state)) {
      if (!counts(state, edge)) continue;
      const Time duration = timed_.durations[edge.label];
      const bool is_endless = duration != 0 && components[edge.target] == components[state];
      own =
          std::clamp(duration + latest[components[edge.target]], is_endless ? kNever : own, kNever);
    }
  }
  for (u32 state = 0; state < graph_.states(); ++state)
    limits_.push_back(useful[state] ? latest[components[state]] + 1 : 0);
}

// Any time at all is too much to ask for where a run can break off, or stand still for ever.
void TimedUntil::find_least_failing() {
  const Bits useful = find_unbounded();
  const auto count_instant = [&](u32 state) {
    return static_cast<u32>(std::ranges::count_if(
        graph_.from(state), [&](Graph::Edge edge) { return timed_.durations[edge.label] == 0; }));
  };
  const Bits moves_on =
      spread([&](u32 state) { return before_[state] && count_instant(state) == 0; }, count_instant,
             [](u32, Time duration, u32) { return duration == 0; });
  for (u32 state = 0; state < graph_.states(); ++state) {
    const std::span<const Graph::Edge> edges = graph_.from(state);
    const bool is_safe =
        moves_on[state] && !edges.empty() &&
        std::ranges::all_of(edges, [&](Graph::Edge edge) { return useful[edge.target]; });
    limits_.push_back(is_safe && useful[state] ? kNever : 1);
  }
  lower_backwards();
  for (u32 state = 0; state < graph_.states(); ++state) {
    if (!useful[state]) limits_[state] = 0;
  }
}

void TimedUntil::find_exact() {
  unit_ = std::max<Time>(bound_.time, 0);
  for (const Time duration : timed_.durations) unit_ = std::gcd(unit_, duration);
  unit_ = std::max<Time>(unit_, 1);
  for (Time left = 0; left <= bound_.time; left += unit_) {
    // The edges that take time lead into earlier layers. This is how many more a state needs.
    const auto count_missing = [&](u32 state) {
      const std::span<const Graph::Edge> edges = graph_.from(state);
      const auto known = static_cast<u32>(std::ranges::count_if(edges, [&](Graph::Edge edge) {
        return timed_.durations[edge.label] != 0 && holds(edge.target, left_after(edge, left));
      }));
      const u32 needed = is_universal_ ? std::max(static_cast<u32>(edges.size()), 1U) : 1;
      return needed - std::min(needed, known);
    };
    loan_.add(world_.bytes_of_set());
    layers_.push_back(spread(
        [&](u32 state) {
          return is_met(state, left) || (before_[state] && count_missing(state) == 0);
        },
        count_missing, [](u32, Time duration, u32) { return duration == 0; }));
  }
}

}  // namespace statewave::logic
