// A process that the batch starts, and that cannot outlive it.
#pragma once

#include <sys/types.h>

#include <optional>
#include <vector>

#include "host/batch/files.hpp"
#include "kernels/portable.hpp"

namespace statewave::batch {

struct Launch {
  std::filesystem::path program;
  std::vector<std::string> arguments;  // With the program's name.
  std::vector<std::string> environment;
  std::filesystem::path folder;
  std::filesystem::path log;  // Gets its standard error.
};

class Child {
 public:
  explicit Child(Launch launch);  // Throws std::system_error.
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // Its status, as waitpid gives it, once it has ended.
  [[nodiscard]] std::optional<int> poll();

  void send(int signal) const;

  // Mapped files are left out, since the system can take their pages back.
  [[nodiscard]] u64 resident_bytes() const;

  [[nodiscard]] std::string output() const;

 private:
  File output_ = File::in_memory();
  pid_t id_ = 0;
  std::optional<int> status_;
};

}  // namespace statewave::batch
