// A transition system that is listed edge by edge.
#pragma once

#include <compare>
#include <span>
#include <vector>

#include "kernels/portable.hpp"

namespace statewave {

struct Graph {
  struct Edge {
    u32 label = 0;
    u32 target = 0;

    auto operator<=>(const Edge&) const = default;
  };

  std::vector<u64> first{0};  // Where the edges of each state begin, and then their number.
  std::vector<Edge> edges;

  [[nodiscard]] u32 states() const { return static_cast<u32>(first.size() - 1); }
  [[nodiscard, gnu::always_inline]] std::span<const Edge> from(u32 state) const {
    return {edges.data() + first[state], edges.data() + first[state + 1]};
  }

  // Makes a state of the edges that were added since the last, sorted and without repeats.
  void end_state();

  [[nodiscard]] Graph reversed() const;
};

// The strongly connected component of each state, by the edges with one label. Such an edge never
// leads to a component with a higher number.
std::vector<u32> find_components(const Graph& graph, u32 label);

// Whether each state starts an endless path of edges with the label.
std::vector<bool> find_divergent(const Graph& graph, u32 label);

}  // namespace statewave
