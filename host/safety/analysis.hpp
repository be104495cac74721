// Contracts and the propagation of failures, for people and as JSON.
#pragma once

#include "compiler/safety/propagation.hpp"
#include "host/command/command.hpp"

namespace statewave {

// The propagation is empty for a system without a root.
std::string analysis_as_text(const safety::System& system, const safety::Propagation& propagation);
command::Json analysis_as_json(const safety::System& system,
                               const safety::Propagation& propagation);

}  // namespace statewave
