// Seeded random walks through a model with an evaluator, in the hope of a violation.
#pragma once

#include "compiler/network/network.hpp"
#include "host/search/result.hpp"

namespace statewave {

struct Scouted {
  u32 check = 0;
  Counterexample example;
};

// The shortest violation that a fixed amount of walking finds. It is the same in every run.
std::optional<Scouted> scout(const Network& network, Evaluator::Session& session,
                             const std::function<bool(u32)>& is_wanted,
                             const std::function<void()>& poll);

}  // namespace statewave
