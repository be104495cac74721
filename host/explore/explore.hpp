// The commands that look at a model's behaviour without checking all of it.
#pragma once

#include "host/cli/program.hpp"

namespace statewave {

// Each takes the arguments with the program's name and the command's, and returns the exit status.
int run_compare(std::span<const char* const> arguments, const Console& console);
int run_replay(std::span<const char* const> arguments, const Console& console);
int run_scenarios(std::span<const char* const> arguments, const Console& console);
int run_simulate(std::span<const char* const> arguments, const Console& console);

}  // namespace statewave
