// Chooses the bits of a state that decide its rank.
//
// A hash of all bits balances the ranks best, but sends most successors away. A transition changes
// few bits, so with a hash of only some, most successors stay with the rank of their source.
#pragma once

#include <span>

#include "kernels/outbox.hpp"

namespace statewave {

// A run of `bits` neighbours, among the bits that vary in a sample of states, which divides the
// sample evenly. All bits if there is none, or if it would be more than half of those that vary.
OwnerBits choose_owner_bits(std::span<const u64> sample, u32 words, u32 ranks, u32 bits);

}  // namespace statewave
