// The networks of an architecture: the whole, and one element among its callers and servers.
#pragma once

#include "compiler/ifte/architecture.hpp"
#include "compiler/network/network.hpp"

namespace statewave::ifte {

// These throw InputError.

// With `has_rules`, the properties that one state or one event can break are its faults.
Network whole_network(const std::shared_ptr<const Architecture>& architecture, bool has_rules);

// Its runs are those of the whole, less the events of the other elements.
Network element_network(const std::shared_ptr<const Architecture>& architecture, u32 element,
                        bool is_opened);

}  // namespace statewave::ifte
