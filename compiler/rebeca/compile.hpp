// Core and Timed Rebeca. A property file is the model's companion.
#pragma once

#include "compiler/network/network.hpp"

namespace statewave::rebeca {

// These throw InputError. The context must outlive the network.
Network compile(const Source& source, ReadContext& context);
void check_syntax(const Source& source, ReadContext& context);

}  // namespace statewave::rebeca
