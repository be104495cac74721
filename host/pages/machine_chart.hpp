// The operations of a B machine as arrows, by the rules in docs/reports.md.
#pragma once

#include <memory>

#include "host/pages/chart.hpp"
#include "host/pages/machine_outline.hpp"

namespace statewave {

// The outline must outlive it.
std::unique_ptr<Charter> make_machine_charter(const MachineOutline& machine);

}  // namespace statewave
