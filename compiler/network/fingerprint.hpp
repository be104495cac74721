#pragma once

#include "compiler/network/network.hpp"

namespace statewave {

// A hash of what gives the numbers in a network's states, labels and checks their meaning. It is
// stored in checkpoints.
u64 fingerprint(const Network& network);

}  // namespace statewave
