// Files of behaviour protocols.
#pragma once

#include "compiler/bp/syntax.hpp"
#include "compiler/network/network.hpp"

namespace statewave::bp {

// The context must outlive the network.
Network compile(const Source& source, ReadContext& context);

// One component on its own, with every event open.
Network compile_component(const Source& source, const std::string& name, ReadContext& context);

// Reads the file and its bindings, and builds no automaton.
void check_syntax(const Source& source, ReadContext& context);

// The component that the settings name, or else the frame or the only component.
Solo read_solo(const Source& source, ReadContext& context);

}  // namespace statewave::bp
