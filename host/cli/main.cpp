#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <ctime>
#include <iostream>

#include "host/batch/batch.hpp"
#include "host/bench/bench.hpp"
#include "host/cli/program.hpp"
#include "host/explore/explore.hpp"
#include "host/generate/generate.hpp"
#include "host/safety/contracts.hpp"

namespace {

std::atomic<bool> interrupted;

// A signal asks for the totals so far, and a later one ends the process. Some tools, such as
// timeout, send two at once, and those count as one.
void on_signal(int number) {
  constexpr long kSameMilliseconds = 500;
  static std::atomic<long> first;
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const long milliseconds = now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
  long earlier = 0;
  interrupted = true;
  if (first.compare_exchange_strong(earlier, milliseconds) ||
      milliseconds - earlier < kSameMilliseconds) {
    return;
  }
  std::signal(number, SIG_DFL);
  std::raise(number);
}

unsigned terminal_columns() {
  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return 0;
  return size.ws_col != 0 ? size.ws_col : 80;
}

}  // namespace

int main(int argc, char** argv) {
  std::signal(SIGINT, on_signal);
  std::signal(SIGTERM, on_signal);
  std::signal(SIGXFSZ, SIG_IGN);    // A limit on the size of files is then like a full disk.
  prctl(PR_SET_NAME, "statewave");  // Or 'top' would show a job of a batch as "exe".
  const std::span<const char* const> arguments(argv, static_cast<std::size_t>(argc));
  const statewave::Console console{std::cout, std::cerr, terminal_columns(), &interrupted};
  const std::string_view command = argc > 1 ? argv[1] : "";
  if (command == "contracts") return statewave::run_contracts(arguments, console);
  if (command == "batch") return statewave::run_batch(arguments, console);
  if (command == "bench") return statewave::run_bench(arguments, console);
  if (command == "generate") return statewave::run_generate(arguments, console);
  if (const auto run = statewave::explore_command(command)) return run(arguments, console);
  return statewave::run_program(arguments, console);
}
