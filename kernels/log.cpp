#include "kernels/log.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace statewave {

Log::~Log() {
  if (file_ >= 0) close(file_);
}

bool Log::reserve(u64 entries) {
  if (entries <= capacity_) return true;
  if (!pages_.resize(entries * sizeof(u64), on_disk_ * sizeof(u64))) return false;
  capacity_ = entries;
  map_file();
  return true;
}

u64* Log::make_room(u64 count) {
  if (size_ + count > capacity_ && !reserve(size_ + std::max(count, size_ / 2))) {
    throw std::bad_alloc();
  }
  return data() + size_;
}

void Log::keep_within(u64 entries) {
  if (size_ - on_disk_ <= entries) return;
  const u64 page = static_cast<u64>(getpagesize()) / sizeof(u64);
  const u64 end = (size_ - entries / 2) / page * page;
  if (end <= on_disk_) return;
  if (file_ < 0) {
    std::string name = folder_ + "/statewave-log-XXXXXX";
    file_ = mkostemp(name.data(), O_CLOEXEC);
    if (file_ < 0) fail();
    unlink(name.c_str());
  }
  for (u64 byte = on_disk_ * sizeof(u64); byte < end * sizeof(u64);) {
    const ssize_t written =
        pwrite(file_, pages_.as<char>() + byte, end * sizeof(u64) - byte, static_cast<off_t>(byte));
    if (written < 0) fail();
    byte += static_cast<u64>(written);
  }
  on_disk_ = end;
  map_file();
}

// Without the mapping the entries would read as zeros, so nothing may go on.
void Log::map_file() const {
  if (on_disk_ != 0 && mmap(data(), on_disk_ * sizeof(u64), PROT_READ, MAP_SHARED | MAP_FIXED,
                            file_, 0) == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "cannot map the log in " + folder_);
  }
}

// The system maps the pages around those that are read, too.
void Log::forget(Range part) const {
  const u64 begin = part.begin / kPart * kPart;
  const u64 end = std::min(on_disk_, (part.end / kPart + 1) * kPart);
  madvise(data() + begin, (end - begin) * sizeof(u64), MADV_DONTNEED);
}

void Log::fail() const {
  const std::string reason = std::generic_category().message(errno);
  throw SpillError("states cannot be moved to '" + folder_ + "': " + reason);
}

}  // namespace statewave
