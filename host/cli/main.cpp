#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "host/batch/batch.hpp"
#include "host/bench/bench.hpp"
#include "host/cli/program.hpp"

namespace {

std::atomic<bool> interrupted;

// The first signal asks for the totals so far, and a second one ends the process.
void catch_once(int signal) {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(signal, &action, nullptr);
}

unsigned terminal_columns() {
  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return 0;
  return size.ws_col != 0 ? size.ws_col : 80;
}

}  // namespace

int main(int argc, char** argv) {
  catch_once(SIGINT);
  catch_once(SIGTERM);
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on the size of files is then like a full disk.
  prctl(PR_SET_NAME, "statewave");  // Or 'top' would show a job of a batch as "exe".
  const std::span<const char* const> arguments(argv, static_cast<std::size_t>(argc));
  const statewave::Console console{std::cout, std::cerr, terminal_columns(), &interrupted};
  const std::string_view command = argc > 1 ? argv[1] : "";
  if (command == "batch") return statewave::run_batch(arguments, console);
  if (command == "bench") return statewave::run_bench(arguments, console);
  return statewave::run_program(arguments, console);
}
