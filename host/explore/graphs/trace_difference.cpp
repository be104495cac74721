// Hopcroft and Karp's test on sets of states, breadth first. A pair that is left out is joined by a
// chain of pairs that are no deeper, and one of those differs as soon, so the trace is a shortest.
#include <numeric>

#include "compiler/store/tuples.hpp"
#include "host/explore/graphs/pair.hpp"

namespace statewave::explore {
namespace {

class TraceSearch {
 public:
  TraceSearch(const Graph& graph, u32 hidden, const std::function<void()>& poll)
      : graph_(graph),
        hidden_(hidden),
        pulse_(poll),
        closure_(graph, hidden, pulse_),
        leader_(graph.states()) {
    std::iota(leader_.begin(), leader_.end(), 0);
  }

  TraceDifference run(std::array<std::vector<u32>, 2> initial, u64 most_work) {
    meet({{set_of(initial[0]), set_of(initial[1])}});
    for (u32 number = 0; number < meetings_.size(); ++number) {
      std::array<std::span<const Graph::Edge>, 2> rest;
      for (u32 side = 0; side < 2; ++side) {
        rest[side] = edges_of(meetings_[number].sets[side], edges_[side]);
      }
      while (!rest[0].empty() || !rest[1].empty()) {
        if (pulse_.work() > most_work) return {TraceDifference::kGaveUp};
        const u32 left = rest[0].empty() ? kNone : rest[0].front().label;
        const u32 right = rest[1].empty() ? kNone : rest[1].front().label;
        if (left != right) return trace_to(number, left < right ? 0 : 1, std::min(left, right));
        meet({{take_label(rest[0]), take_label(rest[1])}, number, left});
      }
    }
    return {};
  }

 private:
  struct Meeting {
    std::array<u32, 2> sets;
    u32 before = kNone;
    u32 label = kNone;
  };

  // A set of one state has that state's number, and the others come after all those.
  u32 set_of(std::vector<u32>& states) {
    closure_.close(states);
    if (states.size() == 1) return states[0];
    const auto [number, is_new] = sets_.insert(states);
    if (is_new) leader_.push_back(graph_.states() + number);
    return graph_.states() + number;
  }

  // The visible ones, sorted.
  std::span<const Graph::Edge> edges_of(u32 set, std::vector<Graph::Edge>& edges) {
    const bool is_single = set < graph_.states();
    if (is_single && hidden_ == kNone) return graph_.from(set);
    edges.clear();
    for (const u32 state : is_single ? Tuples::Tuple(&set, 1) : sets_[set - graph_.states()]) {
      pulse_.beat(graph_.from(state).size());
      for (const Graph::Edge edge : graph_.from(state)) {
        if (edge.label != hidden_) edges.push_back(edge);
      }
    }
    std::ranges::sort(edges, {}, &Graph::Edge::label);
    return edges;
  }

  // Takes the edges with the first label from the front, and gives the set that they lead to.
  u32 take_label(std::span<const Graph::Edge>& edges) {
    targets_.clear();
    for (const u32 label = edges.front().label; !edges.empty() && edges.front().label == label;
         edges = edges.subspan(1)) {
      targets_.push_back(edges.front().target);
    }
    return set_of(targets_);
  }

  u32 leader_of(u32 set) {
    while (leader_[set] != set) set = leader_[set] = leader_[leader_[set]];
    return set;
  }

  void meet(const Meeting& meeting) {
    const u32 left = leader_of(meeting.sets[0]);
    const u32 right = leader_of(meeting.sets[1]);
    if (left == right) return;
    leader_[std::max(left, right)] = std::min(left, right);
    meetings_.push_back(meeting);
  }

  [[nodiscard]] TraceDifference trace_to(u32 number, u32 side, u32 last) const {
    TraceDifference found{TraceDifference::kFound, side, {last}};
    for (; number != 0; number = meetings_[number].before) {
      found.labels.push_back(meetings_[number].label);
    }
    std::ranges::reverse(found.labels);
    return found;
  }

  const Graph& graph_;
  u32 hidden_;
  Pulse pulse_;
  Closure closure_;
  Tuples sets_;
  std::vector<u32> leader_;  // By set, for union and find.
  std::vector<Meeting> meetings_;
  std::array<std::vector<Graph::Edge>, 2> edges_;
  std::vector<u32> targets_;
};

}  // namespace

TraceDifference find_trace_difference(const Pair& pair, u32 hidden, u64 most_work,
                                      const std::function<void()>& poll) {
  return TraceSearch(pair.graph, hidden, poll).run(pair.initial, most_work);
}

}  // namespace statewave::explore
