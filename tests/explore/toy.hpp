// Small automata, and the plainest algorithms on them.
#pragma once

#include <random>
#include <set>
#include <string>
#include <vector>

namespace statewave::testing {

// It starts in state 0, and "i" is hidden.
struct Toy {
  using States = std::set<unsigned>;

  struct Edge {
    unsigned from = 0;
    std::string label;
    unsigned to = 0;
  };

  unsigned size = 1;
  std::vector<Edge> edges;

  // Its labels are single letters.
  static Toy random(std::mt19937& random, unsigned most_states, std::string_view letters);

  [[nodiscard]] std::string aut() const;
  [[nodiscard]] Toy hiding(const std::string& label) const;
  [[nodiscard]] States after(const States& states, const std::string& label) const;
  [[nodiscard]] States closed(States states) const;

  // A weak trace leaves the hidden steps out.
  [[nodiscard]] bool has_trace(const std::vector<std::string>& trace, bool is_weak) const;
};

bool are_bisimilar(const Toy& left, const Toy& right, bool is_branching);

// The length of a shortest trace that only one has, or 0.
std::size_t shortest_difference(const Toy& left, const Toy& right, bool is_weak);

}  // namespace statewave::testing
