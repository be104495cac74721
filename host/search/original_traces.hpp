// The traces of a compositional check, in the events and components of the model.
#pragma once

#include "compiler/network/network.hpp"
#include "host/search/result.hpp"

namespace statewave {

// Replaces each trace of the reduced network with one that has been replayed on the original.
void show_original_traces(const Network& reduced, std::vector<CheckResult>& checks);

}  // namespace statewave
