// The command that writes code or other models from a model.
#pragma once

#include "host/cli/program.hpp"

namespace statewave {

// Takes the arguments with the program's name and the command's, and returns the exit status.
int run_generate(std::span<const char* const> arguments, const Console& console);

}  // namespace statewave
