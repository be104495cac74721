// Finds the edges of some states of a finished search.
#pragma once

#include <exception>
#include <optional>

#include "compiler/network/graph.hpp"
#include "host/search/state_index.hpp"

namespace statewave {

struct alignas(64) GraphPiece {
  std::vector<Graph::Edge> edges;
  std::vector<u64> ends;  // Of the edges of each state.
  std::exception_ptr error;
};

struct Expansion {
  TableView tables;
  bool has_trees;
  u32 words;
  std::optional<u32> only_label;
  const StateIndex& index;

  // The edges are as the tables give them. What is thrown becomes the piece's error.
  void fill(GraphPiece& piece, std::span<const u64> states) const noexcept;
};

}  // namespace statewave
