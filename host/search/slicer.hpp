// Cuts work into slices of a few milliseconds. That bounds the wait for Ctrl-C or a limit, and the
// work that is done again when the store turns out to be full.
#pragma once

#include <algorithm>

#include "kernels/store.hpp"

namespace statewave {

class Slicer {
 public:
  static constexpr double kSeconds = 0.004;

  explicit Slicer(double seconds = kSeconds) : seconds_(seconds) {}

  [[nodiscard]] Range front(Range range) const {
    return {range.begin, std::min(range.end, range.begin + length_)};
  }

  void adapt(Range slice, double seconds) {
    if (seconds < seconds_ && slice.size() == length_) length_ *= 2;
    if (seconds > 4 * seconds_) length_ = std::max(length_ / 2, kShortest);
  }

 private:
  static constexpr u64 kShortest = 256;

  double seconds_;
  u64 length_ = kShortest;
};

}  // namespace statewave
