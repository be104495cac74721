// A whole trace in the formats of other tools.
#pragma once

#include "host/pages/chart.hpp"
#include "host/pages/machine_outline.hpp"

namespace statewave {

std::string as_plantuml(const Exhibit& exhibit, Charter& charter);

// Apalache's Informal Trace Format. The machine is null for a model that is not B.
std::string as_itf(const Exhibit& exhibit, std::string_view source, const MachineOutline* machine);

// The JSON trace of ProB 2.
std::string as_prob2trace(const Exhibit& exhibit, const MachineOutline& machine);

}  // namespace statewave
