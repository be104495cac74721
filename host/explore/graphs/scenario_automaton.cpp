#include "host/explore/graphs/scenario_automaton.hpp"

#include <numeric>

namespace statewave::explore {

ScenarioAutomaton::ScenarioAutomaton(StateSpace space, Selection selection,
                                     std::function<void()> poll)
    : graph_(std::move(space.graph)),
      labels_(std::move(space.labels)),
      hidden_(space.hidden.value_or(kNone)),
      selection_(std::move(selection)),
      pulse_(std::move(poll)),
      closure_(graph_, hidden_, pulse_),
      meets_(labels_.size()),
      least_by_label_(labels_.size(), kNone) {
  selection_.forbidden.resize(labels_.size());
  for (u32 bit = 0; bit < selection_.required.size(); ++bit) {
    for (u32 label = 0; label < labels_.size(); ++label) {
      if (selection_.required[bit][label]) meets_[label] |= 1U << bit;
    }
  }
  std::vector<u32> start = add_start_and_end(space.initial_states);
  measure();
  point_of(std::move(start));
}

// Returns the states in which scenarios start.
std::vector<u32> ScenarioAutomaton::add_start_and_end(u32 initial_states) {
  end_ = graph_.states();
  std::vector<Graph::Edge> openings;
  for (Graph::Edge& edge : graph_.edges) {
    pulse_.beat();
    if (!selection_.to && (edge.target < initial_states || graph_.from(edge.target).empty())) {
      edge.target = end_;
    }
    if (selection_.from && (*selection_.from)[edge.label]) openings.push_back(edge);
    if (selection_.to && (*selection_.to)[edge.label]) edge.target = end_;
  }
  graph_.end_state();
  if (!selection_.from) {
    std::vector<u32> start(initial_states);
    std::iota(start.begin(), start.end(), 0);
    return start;
  }
  graph_.edges.reserve(graph_.edges.size() + openings.size());
  graph_.edges.insert(graph_.edges.end(), openings.begin(), openings.end());
  graph_.end_state();
  return {end_ + 1};
}

// Breadth first, where a hidden step adds nothing.
std::vector<u32> ScenarioAutomaton::distances(const Graph& back, Seeds seeds,
                                              bool avoids_forbidden) {
  std::ranges::sort(seeds, std::greater());
  std::vector<u32> found(back.states(), kNone);
  std::vector<u32> level;
  std::vector<u32> next;
  const auto reach = [&](u32 state, u32 distance, std::vector<u32>& queue) {
    if (distance >= found[state]) return;
    found[state] = distance;
    queue.push_back(state);
  };
  for (u32 distance = 0; !level.empty() || !seeds.empty(); ++distance) {
    for (; !seeds.empty() && seeds.back().first == distance; seeds.pop_back()) {
      reach(seeds.back().second, distance, level);
    }
    for (std::size_t i = 0; i < level.size(); ++i) {
      pulse_.beat();
      if (found[level[i]] != distance) continue;
      for (const auto [label, source] : back.from(level[i])) {
        if (label == hidden_) {
          reach(source, distance, level);
        } else if (!avoids_forbidden || !selection_.forbidden[label]) {
          reach(source, distance + 1, next);
        }
      }
    }
    level.swap(next);
    next.clear();
  }
  return found;
}

// The filters must not change what a point is, or they would change what a loop is.
void ScenarioAutomaton::measure() {
  Graph back = graph_.reversed();
  std::vector<u32> to_end = distances(back, {{0, end_}}, false);
  for (const u32 distance : to_end) is_live_.push_back(distance != kNone);
  if (std::ranges::count(selection_.forbidden, true) != 0) {
    to_end = distances(back, {{0, end_}}, true);
  }
  distances_.push_back(std::move(to_end));
  for (const Selection::Events& events : selection_.required) {
    Seeds seeds;
    for (u32 state = 0; state < graph_.states(); ++state) {
      pulse_.beat();
      u32 least = kNone;
      for (const auto [label, target] : graph_.from(state)) {
        if (!events[label] || selection_.forbidden[label]) continue;
        least = std::min(least, distances_[0][target]);
      }
      if (least != kNone) seeds.emplace_back(least + 1, state);
    }
    distances_.push_back(distances(back, std::move(seeds), true));
  }
  for (Graph::Edge& edge : back.edges) edge.label = 0;
  stages_ = find_components(back, 0);
}

u32 ScenarioAutomaton::point_of(std::vector<u32> states) {
  closure_.close(states);
  std::erase_if(states, [this](u32 state) { return !is_live_[state]; });
  const auto [number, is_new] = sets_.insert(states);
  if (!is_new) return number;
  const auto least_of = [&](const std::vector<u32>& by_state) {
    u32 least = kNone;
    for (const u32 state : states) least = std::min(least, by_state[state]);
    return least;
  };
  points_.push_back({least_of(stages_)});
  for (const std::vector<u32>& by_state : distances_) {
    least_events_.push_back(least_of(by_state));
  }
  return number;
}

std::span<ScenarioAutomaton::Branch> ScenarioAutomaton::branches(u32 point) {
  Point& known = points_[point];
  if (known.has_branches) return known.branches;
  std::vector<Branch> found;
  for (const u32 state : sets_[point]) {
    pulse_.beat();
    for (const auto [label, target] : graph_.from(state)) {
      const u32 distance = distances_[0][target];
      if (label == hidden_ || selection_.forbidden[label] || distance == kNone) continue;
      if (least_by_label_[label] == kNone) found.push_back({label});
      least_by_label_[label] = std::min(least_by_label_[label], distance);
    }
  }
  for (Branch& branch : found) {
    branch.least_events = std::exchange(least_by_label_[branch.label], kNone);
  }
  std::ranges::sort(found, {},
                    [this](const Branch& branch) -> auto& { return labels_[branch.label]; });
  known.branches.assign(found.begin(), found.end());
  known.has_branches = true;
  return known.branches;
}

u32 ScenarioAutomaton::follow(u32 point, Branch& branch) {
  if (branch.target != kNone) return branch.target;
  std::vector<u32> targets;
  for (const u32 state : sets_[point]) {
    pulse_.beat();
    for (const auto [label, target] : graph_.from(state)) {
      if (label == branch.label && is_live_[target]) targets.push_back(target);
    }
  }
  return branch.target = point_of(std::move(targets));
}

u32 ScenarioAutomaton::least_events(u32 point, u32 missing) const {
  const u32* least = &least_events_[point * distances_.size()];
  u32 most = least[0];
  for (; missing != 0; missing &= missing - 1) {
    most = std::max(most, least[1 + static_cast<u32>(std::countr_zero(missing))]);
  }
  return most;
}

}  // namespace statewave::explore
