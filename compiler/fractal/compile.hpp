// Fractal architectures whose components carry behaviour protocols.
#pragma once

#include "compiler/bp/syntax.hpp"
#include "compiler/network/task.hpp"

namespace statewave::fractal {

// A search for each distinct composite, or one of all primitives.
std::vector<Task> compile(const Source& source, ReadContext& context);

// The protocol of one component on its own, with every event open.
Network compile_component(const Source& source, const std::string& path, ReadContext& context);

// Resolves the tree and reads its protocols.
void check_syntax(const Source& source, ReadContext& context);

// The component that the settings name, or else the root.
bp::Solo read_solo(const Source& source, ReadContext& context);

}  // namespace statewave::fractal
