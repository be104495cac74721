#include "host/batch/child.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <system_error>

namespace statewave::batch {
namespace {

constexpr int kCannotStart = 127;

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  return pointers;
}

}  // namespace

// posix_spawn cannot ask for a signal at the parent's death. Between fork and exec there are only
// system calls, since the CUDA runtime may have threads.
Child::Child(Launch launch) {
  const File input("/dev/null", O_RDONLY);
  const File log(launch.log, O_WRONLY | O_CREAT | O_TRUNC);
  const std::vector<char*> arguments = pointers_to(launch.arguments);
  const std::vector<char*> environment = pointers_to(launch.environment);
  const pid_t parent = getpid();
  std::signal(SIGCHLD, SIG_DFL);  // If it was inherited as ignored, no status would come back.
  id_ = fork();
  if (id_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a job");
  // In a group of its own it gets Ctrl-C once, from the batch; a second one would end it unsaved.
  if (id_ > 0) {
    setpgid(id_, id_);
    return;
  }
  if (setpgid(0, 0) == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent &&
      dup2(input.get(), STDIN_FILENO) >= 0 && dup2(output_.get(), STDOUT_FILENO) >= 0 &&
      dup2(log.get(), STDERR_FILENO) >= 0 && chdir(launch.folder.c_str()) == 0) {
    execve(launch.program.c_str(), arguments.data(), environment.data());
  }
  _exit(kCannotStart);
}

Child::~Child() {
  if (status_) return;
  send(SIGKILL);
  waitpid(id_, nullptr, 0);
}

std::optional<int> Child::poll() {
  int status = 0;
  if (!status_ && waitpid(id_, &status, WNOHANG) == id_) status_ = status;
  return status_;
}

void Child::send(int signal) const {
  if (!status_) kill(-id_, signal);
}

u64 Child::resident_bytes() const {
  u64 size = 0;
  u64 resident = 0;
  u64 shared = 0;
  std::ifstream(fmt::format("/proc/{}/statm", id_)) >> size >> resident >> shared;
  return (resident - std::min(resident, shared)) * static_cast<u64>(getpagesize());
}

std::string Child::output() const {
  return contents_of(fmt::format("/proc/self/fd/{}", output_.get()));
}

}  // namespace statewave::batch
