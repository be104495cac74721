// The keys of a search in level order, in host memory and, past a limit, on disk.
#pragma once

#include <algorithm>
#include <memory>
#include <new>
#include <span>
#include <string>

#include "kernels/cpu/pages.hpp"
#include "kernels/store.hpp"

namespace statewave {

// The disk has no room either.
class SpillError : public std::bad_alloc {
 public:
  explicit SpillError(std::string message)
      : message_(std::make_shared<std::string>(std::move(message))) {}

  [[nodiscard]] const char* what() const noexcept override { return message_->c_str(); }

 private:
  std::shared_ptr<const std::string> message_;
};

// One array, whose front is a mapping of a nameless file. Whatever throws std::bad_alloc or
// SpillError leaves the entries whole.
class Log {
 public:
  explicit Log(std::string folder) : folder_(std::move(folder)) {}
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;
  ~Log();

  // It changes with `reserve`.
  [[nodiscard]] u64* data() const { return pages_.as<u64>(); }
  [[nodiscard]] u64 size() const { return size_; }
  [[nodiscard]] u64 on_disk() const { return on_disk_; }

  [[nodiscard]] bool reserve(u64 entries);

  // Room for more entries, which are then written in place. Throws std::bad_alloc.
  [[nodiscard]] u64* make_room(u64 count);

  // Takes in the entries that have been written in place, up to this many in all.
  void extend_to(u64 size) { size_ = size; }

  // If more entries than these are in memory, the oldest go to disk.
  void keep_within(u64 entries);

  // Calls `work` with the parts of the range in turn. What it reads from disk does not stay.
  template <class Work>
  void in_parts(Range range, Work work) const {
    while (range.begin < std::min(range.end, on_disk_)) {
      const Range part{range.begin, std::min(range.end, range.begin + kPart)};
      work(part);
      forget(part);
      range.begin = part.end;
    }
    if (range.size() != 0) work(range);
  }

 private:
  static constexpr u64 kPart = u64{1} << 18;

  void map_file() const;
  void forget(Range part) const;
  [[noreturn]] void fail() const;

  std::string folder_;
  Pages pages_;
  u64 capacity_ = 0;
  u64 size_ = 0;
  u64 on_disk_ = 0;  // A whole number of pages.
  int file_ = -1;
};

}  // namespace statewave
