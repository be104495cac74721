#include "host/system/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>

namespace statewave {
namespace {

// Processes on two machines may have one number, so the name is drawn at random.
std::string partial_name(const std::filesystem::path& path) {
  return fmt::format("{}.{:08x}.partial", path.string(), std::random_device()());
}

}  // namespace

template <class Result>
Result File::checked(Result result) const {
  const int error = errno;
  if (result >= 0) return result;
  throw std::system_error(error, std::generic_category(), fmt::format("cannot use '{}'", name_));
}

File::File(int descriptor, std::string name)
    : name_(std::move(name)), descriptor_(checked(descriptor)) {}

File::File(const std::filesystem::path& path, int flags)
    : name_(path), descriptor_(checked(open(path.c_str(), flags | O_CLOEXEC, 0666))) {}

File File::in_memory() {
  return {memfd_create("statewave", MFD_CLOEXEC), std::string("a file in memory")};
}

File::~File() {
  close(descriptor_);
}

void File::write(u64 offset, std::string_view bytes) const {
  for (u64 done = 0; done < bytes.size();) {
    done += static_cast<u64>(checked(
        pwrite(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done))));
  }
}

bool File::read(u64 offset, std::span<char> bytes) const {
  for (u64 done = 0; done < bytes.size();) {
    const ssize_t count = checked(
        pread(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done)));
    if (count == 0) return false;
    done += static_cast<u64>(count);
  }
  return true;
}

void File::sync() const {
  checked(fsync(descriptor_));
}

// Some cluster file systems have no locks, and are used without.
bool File::try_lock() const {
  return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void try_writing(const std::filesystem::path& path) {
  const std::string partial = partial_name(path);
  const File file(partial, O_WRONLY | O_CREAT | O_EXCL);
  unlink(partial.c_str());
}

void write_atomically(const std::filesystem::path& path, std::string_view text) {
  write_atomically(path, [&](const TextSink& sink) { sink(text); });
}

void write_atomically(const std::filesystem::path& path,
                      const std::function<void(const TextSink&)>& produce) {
  constexpr std::size_t kBufferBytes = 1 << 16;
  const std::string partial = partial_name(path);
  const File file(partial, O_WRONLY | O_CREAT | O_EXCL);
  try {
    std::string buffer;
    u64 written = 0;
    produce([&](std::string_view piece) {
      buffer += piece;
      if (buffer.size() < kBufferBytes) return;
      file.write(written, buffer);
      written += buffer.size();
      buffer.clear();
    });
    file.write(written, buffer);
    file.sync();
    std::filesystem::rename(partial, path);
  } catch (...) {
    unlink(partial.c_str());
    throw;
  }
}

}  // namespace statewave
