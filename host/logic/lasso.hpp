// Short loops in a component.
#pragma once

#include "host/logic/components.hpp"

namespace statewave::logic {

// A shortest way to the node, and a loop from there that is sought.
Run make_lasso(const Nodes& nodes, const Components& components, u32 entry, Fairness fairness);

}  // namespace statewave::logic
