// How far a search has come, besides its states.
#pragma once

#include <map>

#include "host/search/result.hpp"
#include "kernels/backend.hpp"

namespace statewave {

struct Finding {
  std::size_t level;
  std::optional<Valuation> state;  // None for a failure before any state exists.
  std::vector<State> onward;       // Of a divergence: the states after that one.
};

struct Milestone {
  std::vector<Range> levels;        // Those that are whole. All but the last have been expanded.
  bool is_explored = false;         // So has the last.
  u64 transitions = 0;              // Of the levels that have been expanded.
  std::map<u32, Finding> findings;  // By check.
  std::vector<bool> fired;          // By label, besides those that the engine knows of.
};

}  // namespace statewave
