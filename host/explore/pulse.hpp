#pragma once

#include <functional>

#include "kernels/portable.hpp"

namespace statewave::explore {

// Counts work, and now and then calls a function that throws to stop it.
class Pulse {
 public:
  explicit Pulse(std::function<void()> poll) : poll_(std::move(poll)) {}

  void beat(u64 work = 1) {
    work_ += work;
    if (work_ < due_) return;
    due_ = work_ + kInterval;
    poll_();
  }

  [[nodiscard]] u64 work() const { return work_; }

 private:
  static constexpr u64 kInterval = 256;

  std::function<void()> poll_;
  u64 work_ = 0;
  u64 due_ = 0;
};

}  // namespace statewave::explore
