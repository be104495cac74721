// The command 'statewave batch'.
#pragma once

#include <filesystem>

#include "host/cli/program.hpp"

namespace statewave {

// Takes the arguments with the program's name and the command's, and returns the exit status. Each
// job is a process of `program`: by default this very one, even if an upgrade replaces its file.
int run_batch(std::span<const char* const> arguments, const Console& console,
              const std::filesystem::path& program = "/proc/self/exe");

}  // namespace statewave
