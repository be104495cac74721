// The command 'statewave bench'.
#pragma once

#include "host/cli/program.hpp"

namespace statewave {

// Takes the arguments with the program's name and the command's, and returns the exit status.
int run_bench(std::span<const char* const> arguments, const Console& console);

}  // namespace statewave
