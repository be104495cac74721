// Which exceptions can arise in each element, and as what they leave it.
#pragma once

#include "compiler/ifte/architecture.hpp"

namespace statewave::ifte {

// The exception and its supertypes, the nearest first.
std::vector<u32> lineage(const Architecture& architecture, u32 exception);

// The links that a service can use: its calls, and the replicas behind them.
std::set<u32> links_of(const Architecture& architecture, const Service& service);

// Fills in the derived parts of the services, and the layers. Needs the order of the elements.
// Throws InputError.
void derive_flow(Architecture& architecture);

// Whether the exception, where it is raised or a call is rejected with it, can be passed on or
// converted all the way to a client.
bool can_reach_a_client(const Architecture& architecture, u32 exception);

}  // namespace statewave::ifte
