#include "host/batch/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cctype>
#include <fstream>
#include <random>
#include <sstream>
#include <system_error>

#include "compiler/syntax/source.hpp"

namespace statewave::batch {
namespace {

[[noreturn]] void fail_to_write(const std::string& name) {
  const int error = errno;
  throw std::system_error(error, std::generic_category(), fmt::format("cannot write '{}'", name));
}

}  // namespace

Descriptor::Descriptor(int number, const std::string& name) : number_(number) {
  if (number < 0) fail_to_write(name);
}

Descriptor::Descriptor(const std::filesystem::path& path, int flags)
    : Descriptor(open(path.c_str(), flags | O_CLOEXEC, 0666), path.native()) {}

Descriptor Descriptor::in_memory() {
  return {memfd_create("output", MFD_CLOEXEC), std::string("the output of a job")};
}

Descriptor::~Descriptor() {
  close(number_);
}

std::string contents_of(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(text).str();
}

void write_atomically(const std::filesystem::path& path, std::string_view text) {
  // Processes on two machines may have one number, so the name is drawn at random.
  const std::string partial =
      fmt::format("{}.{:08x}.partial", path.string(), std::random_device()());
  const Descriptor file(partial, O_WRONLY | O_CREAT | O_EXCL);
  try {
    while (!text.empty()) {
      const ssize_t written = write(file.get(), text.data(), text.size());
      if (written < 0) fail_to_write(path.native());
      text.remove_prefix(static_cast<std::size_t>(written));
    }
    if (fsync(file.get()) != 0 || ::rename(partial.c_str(), path.c_str()) != 0) {
      fail_to_write(path.native());
    }
  } catch (...) {
    unlink(partial.c_str());
    throw;
  }
}

std::string file_name_for(std::string_view name) {
  constexpr std::size_t kMostBytes = 120;
  std::string plain(name.substr(0, kMostBytes));
  for (char& letter : plain) {
    const bool is_mark =
        &letter != plain.data() && std::string_view(".,=+-").find(letter) != std::string_view::npos;
    if (!is_mark && std::isalnum(static_cast<unsigned char>(letter)) == 0) letter = '_';
  }
  return plain == name ? plain : fmt::format("{}-{:.12}", plain, digest_of(name));
}

}  // namespace statewave::batch
