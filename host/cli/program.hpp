// One run of the program, apart from the process that it runs in.
#pragma once

#include <atomic>
#include <ostream>
#include <span>

namespace statewave {

class Transport;

struct Console {
  std::ostream& out;
  std::ostream& err;
  unsigned columns = 0;  // Of the terminal on `err`, or 0 if it is none.
  const std::atomic<bool>* interrupt = nullptr;
};

// Takes the arguments with the program's name, and returns the exit status.
int run_program(std::span<const char* const> arguments, const Console& console);

// The same for one of several ranks, which run_program finds by itself under mpirun.
int run_as_rank(std::span<const char* const> arguments, const Console& console, Transport& ranks);

}  // namespace statewave
