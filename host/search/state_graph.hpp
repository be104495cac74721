// The edges between the states of a finished search, found by expanding its log again on the host.
#pragma once

#include "compiler/network/graph.hpp"
#include "host/search/allowance.hpp"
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
  struct Setting {
    const Model& model;
    LocalEngine& engine;
    Supplier* supplier;  // Null for a model without an evaluator.
    std::span<const Range> levels;
    u64 transitions;
    unsigned threads;
    std::function<void()> poll;
  };

  explicit StateGraph(const Setting& setting);

  StateSpace list();

  // The least state of the first level that can take hidden steps for ever, and a path of such
  // steps from there whose last state has come before.
  struct Divergence {
    std::size_t level = 0;
    std::vector<State> path;
  };
  std::optional<Divergence> find_divergence();

  // Races have numbered its states, but the edges of each are in an order that none has decided.
  Graph find_ordered_edges();

  // Likewise.
  [[nodiscard]] std::vector<u32> initial_states() const;

  [[nodiscard]] const Network& network() const { return model_.network; }
  [[nodiscard]] Valuation values_of(u32 state) const;
  [[nodiscard]] u32 value_of(u32 state, u32 slot) const {
    const Field& field = layout_.fields[slot];
    return field.read(contents_.word_of(contents_.log[state], field.word));
  }
  [[nodiscard]] u32 width_of(u32 slot) const { return count_bits(layout_.fields[slot].mask); }
  [[nodiscard]] bool is_final(u32 state) const;

  [[nodiscard]] Allowance& allowance() { return allowance_; }
  [[nodiscard]] ThreadPool& pool() { return pool_; }
  void poll() const { poll_(); }

 private:
  [[nodiscard]] State state_of(u64 key) const;
  [[nodiscard]] bool less(u64 left_key, u64 right_key) const;
  Graph find_edges(std::optional<u32> only_label);

  const Model& model_;
  Engine& engine_;
  Supplier* supplier_;
  const Layout& layout_;
  std::span<const Range> levels_;
  u64 transitions_;
  std::function<void()> poll_;
  Contents contents_;
  Allowance allowance_;
  ThreadPool pool_;
  std::vector<u64> sorted_;  // The log in another order, which `contents_` then shows.
};

}  // namespace statewave
