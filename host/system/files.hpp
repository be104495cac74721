// Files that must be whole on disk, whenever the process or the machine stops.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "kernels/portable.hpp"

namespace statewave {

// Every call throws std::system_error.
class File {
 public:
  // The flags are those of open(2).
  File(const std::filesystem::path& path, int flags);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  void write(u64 offset, std::string_view bytes) const;

  // False if the file ends first.
  [[nodiscard]] bool read(u64 offset, std::span<char> bytes) const;

  void sync() const;

  // False if another process has the lock. It lasts as long as this object.
  [[nodiscard]] bool try_lock() const;

 private:
  int descriptor_;
};

}  // namespace statewave
