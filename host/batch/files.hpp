// Files that several processes, on several machines, may read and write at once.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace statewave::batch {

// An open file. It is closed in any program that this one starts.
class Descriptor {
 public:
  // Both throw std::system_error.
  Descriptor(const std::filesystem::path& path, int flags);
  static Descriptor in_memory();

  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }

 private:
  Descriptor(int number, const std::string& name);

  int number_;
};

// Empty if the file cannot be read.
std::string contents_of(const std::filesystem::path& path);

// A reader sees the old file or the new one, whole, even after a crash. Throws std::system_error.
void write_atomically(const std::filesystem::path& path, std::string_view text);

// A plain name stays as it is. Any other loses what a shell or a path would read, and gains a
// digest that keeps it apart.
std::string file_name_for(std::string_view name);

}  // namespace statewave::batch
