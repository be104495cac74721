// The commands that look at a model's behaviour without checking all of it.
#pragma once

#include <string_view>

#include "host/cli/program.hpp"

namespace statewave {

// Each takes the arguments with the program's name and the command's, and returns the exit status.
int run_compare(std::span<const char* const> arguments, const Console& console);
int run_replay(std::span<const char* const> arguments, const Console& console);
int run_scenarios(std::span<const char* const> arguments, const Console& console);
int run_simulate(std::span<const char* const> arguments, const Console& console);

using Runner = int (*)(std::span<const char* const>, const Console&);

// The one of those with this name, or null.
inline Runner explore_command(std::string_view name) {
  if (name == "compare") return run_compare;
  if (name == "replay") return run_replay;
  if (name == "scenarios") return run_scenarios;
  return name == "simulate" ? run_simulate : nullptr;
}

}  // namespace statewave
