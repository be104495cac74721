// Chooses which components to merge.
#pragma once

#include "compiler/compositional/system.hpp"

namespace statewave::compositional {

// Each subsystem comes after those within it.
void minimise_bottom_up(System& system, std::vector<Subsystem> subsystems);

}  // namespace statewave::compositional
