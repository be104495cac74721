// Files that must be whole on disk, whenever the process or the machine stops.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "kernels/portable.hpp"

namespace statewave {

// It is closed in any program that this one starts. Every call throws std::system_error.
class File {
 public:
  // The flags are those of open(2).
  File(const std::filesystem::path& path, int flags);
  static File in_memory();

  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  [[nodiscard]] int get() const { return descriptor_; }

  void write(u64 offset, std::string_view bytes) const;

  // False if the file ends first.
  [[nodiscard]] bool read(u64 offset, std::span<char> bytes) const;

  void sync() const;

  // False if another process has the lock. It lasts as long as this object.
  [[nodiscard]] bool try_lock() const;

 private:
  File(int descriptor, std::string name);

  template <class Result>
  Result checked(Result result) const;

  std::string name_;
  int descriptor_;
};

// A reader sees the old file or the new one, whole, even after a crash. Throws std::system_error.
// Until then the text is in a file whose name starts with the path's, and ends in ".partial".
void write_atomically(const std::filesystem::path& path, std::string_view text);

// The same for a text that comes in pieces. If `produce` throws, the old file stays.
using TextSink = std::function<void(std::string_view)>;
void write_atomically(const std::filesystem::path& path,
                      const std::function<void(const TextSink&)>& produce);

// Throws what write_atomically would, if it could not even start. It leaves no file.
void try_writing(const std::filesystem::path& path);

}  // namespace statewave
