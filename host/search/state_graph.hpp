// The edges between the states of a finished search, found by expanding its log again on the host.
#pragma once

#include "compiler/network/graph.hpp"
#include "host/search/local_engine.hpp"
#include "host/search/supplier.hpp"

namespace statewave {

// A whole state space. Its states are in an order that no race has decided, the initial ones first.
struct StateSpace {
  Graph graph;
  u32 initial_states = 0;
  std::vector<std::string> labels;
  std::optional<u32> hidden;
};

// Every call may throw std::bad_alloc, also past the budget, and whatever `poll` throws.
class StateGraph {
 public:
  // The supplier is null for a model without an evaluator.
  StateGraph(const Model& model, LocalEngine& engine, Supplier* supplier,
             std::span<const Range> levels, std::function<void()> poll);

  StateSpace list();

  // The least state of the first level that can take hidden steps for ever, and a path of such
  // steps from there whose last state has come before.
  struct Divergence {
    std::size_t level = 0;
    std::vector<State> path;
  };
  std::optional<Divergence> find_divergence();

 private:
  [[nodiscard]] State state_of(u64 key) const;
  [[nodiscard]] bool less(u64 left_key, u64 right_key) const;
  [[nodiscard]] u64 home_of(std::span<const u64> state) const;
  [[nodiscard]] u32 number_of(std::span<const u64> state) const;
  void index();
  Graph find_edges(std::optional<u32> only_label);

  const Model& model_;
  Engine& engine_;
  Supplier* supplier_;
  const Layout& layout_;
  std::span<const Range> levels_;
  std::function<void()> poll_;
  Contents contents_;
  u64 budget_;
  std::vector<u64> sorted_;  // The log in another order, which `contents_` then shows.
  std::vector<u32> cells_;   // A hash table of numbers of states, each plus one.
};

}  // namespace statewave
