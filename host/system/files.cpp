#include "host/system/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace statewave {
namespace {

template <class Result>
Result checked(Result result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

}  // namespace

File::File(const std::filesystem::path& path, int flags)
    : descriptor_(checked(open(path.c_str(), flags | O_CLOEXEC, 0666))) {}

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

}  // namespace statewave
