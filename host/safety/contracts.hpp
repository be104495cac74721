// The command that derives contracts, and assertions, from failure rules.
#pragma once

#include "host/cli/program.hpp"

namespace statewave {

// Takes the arguments with the program's name and the command's, and returns the exit status.
int run_contracts(std::span<const char* const> arguments, const Console& console);

}  // namespace statewave
