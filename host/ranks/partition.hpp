// Lets the logs of all ranks pass for one.
//
// The one log is cut into stretches, at least at the end of each level, and each rank knows where
// its own part of every stretch ends. Within a stretch the ranks' entries are dealt out evenly, so
// that any range gives every rank its share of the work.
#pragma once

#include <vector>

#include "kernels/store.hpp"

namespace statewave {

class Partition {
 public:
  using Places = std::vector<u64>;  // An index of each rank's log.

  explicit Partition(u32 ranks) : sizes_(ranks), cuts_{0}, places_(ranks) {}

  // The length of each rank's log. What follows the last cut is in no lasting order.
  [[nodiscard]] Places& sizes() { return sizes_; }
  [[nodiscard]] u64 size() const;

  // How many entries of each rank come before this index.
  [[nodiscard]] Places split(u64 index) const;

  void cut(u64 index);
  [[nodiscard]] const std::vector<u64>& cuts() const { return cuts_; }

 private:
  Places sizes_;
  std::vector<u64> cuts_;
  Places places_;  // For each cut in turn.
};

}  // namespace statewave
