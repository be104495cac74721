// Finite automata over numbered letters.
#pragma once

#include <compare>
#include <functional>
#include <span>
#include <stdexcept>
#include <vector>

#include "compiler/limits.hpp"

namespace statewave::bp {

inline constexpr u32 kEmptyWord = ~u32{0};  // The letter of an edge that reads nothing.

struct Edge {
  u32 letter = 0;
  u32 to = 0;

  auto operator<=>(const Edge&) const = default;
};

// Says which of the limits of limits.hpp was passed.
class AutomatonTooLarge : public std::length_error {
 public:
  using std::length_error::length_error;
};

// Built a state at a time: its edges, then close_state. State 0 is initial.
struct Automaton {
  std::vector<Edge> edges;
  std::vector<u32> first_edge{0};
  std::vector<bool> is_final;

  [[nodiscard]] u32 states() const { return static_cast<u32>(is_final.size()); }

  [[nodiscard]] std::span<const Edge> edges_of(u32 state) const {
    return std::span(edges).subspan(first_edge[state], first_edge[state + 1] - first_edge[state]);
  }

  void close_state(bool final);
};

// Throws AutomatonTooLarge.
void check_size(u64 states, u64 edges, u64 most_states = limits::kAutomatonStates);

// The subset construction. Each state's edges come out sorted by letter. Calls `poll` now and
// then.
Automaton determinise(const Automaton& automaton, u64 most_states,
                      const std::function<void()>& poll);

// The minimal automaton of a deterministic one, with no dead sink, numbered breadth first.
Automaton minimise(const Automaton& automaton);

}  // namespace statewave::bp
