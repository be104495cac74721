// The states in which each equation of a formula holds.
#pragma once

#include "host/logic/world.hpp"

namespace statewave::logic {

struct Solution {
  const Equations& equations;
  std::vector<std::vector<u8>> matches;  // For each action that a modality has, by label.
  std::vector<Bits> values;              // Empty for what lies inside a Block::loop.
};

// In time linear in graph and formula. The loan pays for the result.
Solution solve(World& world, const Mcl& mcl, Loan& loan);

}  // namespace statewave::logic
