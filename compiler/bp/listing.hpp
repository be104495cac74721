// The deterministic automaton of a large protocol, listed only where searches have come.
#pragma once

#include "compiler/bp/residuals.hpp"

namespace statewave::bp {

// A state is a set of residuals. It is not minimal, and its numbers never change.
class Listing {
 public:
  Listing(const Protocol& protocol, Alphabet& alphabet, u64 small_states,
          const std::function<void()>& poll);

  // Lists these states, and some that are likely to follow. Throws AutomatonTooLarge.
  void extend(std::span<const u32> states, const Alphabet& alphabet,
              const std::function<void()>& poll);

  // A state that is not listed has no edge and is not final.
  [[nodiscard]] Automaton automaton() const;
  [[nodiscard]] std::vector<u32> unlisted() const;

  // The same text however the state was come by.
  [[nodiscard]] std::string show(u32 state) const;

 private:
  struct Subset {
    const std::vector<u32>* terms = nullptr;
    std::optional<std::vector<Edge>> edges;
  };

  u32 number_of(std::vector<u32> terms);
  std::vector<Edge> find_edges(const std::vector<u32>& terms);

  Residuals residuals_;
  u64 least_round_;
  std::map<std::vector<u32>, u32> numbers_;
  std::deque<Subset> subsets_;
  u64 listed_ = 0;
  u64 steps_ = 0;
};

}  // namespace statewave::bp
