// Predicates for the languages that have none of their own: "name = value" and "name /= value",
// with the names and values that traces show.
#pragma once

#include "compiler/network/network.hpp"

namespace statewave::logic {

// The network's own observer, or else one that lives no longer than the network stays in place.
std::shared_ptr<Observer> observer_of(const Network& network);

}  // namespace statewave::logic
