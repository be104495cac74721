// Lists the product of a few automata on the host, to put one automaton in their place.
#pragma once

#include <algorithm>

#include "compiler/network/graph.hpp"
#include "compiler/network/network.hpp"
#include "compiler/store/tuples.hpp"

namespace statewave {

struct Factors {
  struct Move {
    u32 slot = 0;
    const Table* table = nullptr;
  };

  std::vector<u32> sizes;
  Valuation initial;
  std::vector<std::vector<Move>> vectors;  // Each moves a slot at most once.
};

struct ListedProduct {
  Graph graph;  // A label is the number of a vector. The initial state is 0.
  Tuples states;
};

// Nothing if it is larger than that. `poll` is called now and then, and throws to stop the work.
std::optional<ListedProduct> list_product(const Factors& factors, u64 most_states, u64 most_edges,
                                          const std::function<void()>& poll);

inline std::span<const Row> rows_from(const Table& table, u32 value) {
  return std::ranges::equal_range(table, value, {}, &Row::from);
}

}  // namespace statewave
