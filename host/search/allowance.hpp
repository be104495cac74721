// The memory that is left for work on a whole state graph.
#pragma once

#include <new>

#include "kernels/portable.hpp"

namespace statewave {

class Allowance {
 public:
  explicit Allowance(u64 bytes) : left_(bytes) {}

  // Throws std::bad_alloc.
  void take(u64 bytes) {
    if (bytes > left_) throw std::bad_alloc();
    left_ -= bytes;
  }

  void give_back(u64 bytes) { left_ += bytes; }

 private:
  u64 left_;
};

// A part of an allowance, which goes back when its owner ends.
class Loan {
 public:
  explicit Loan(Allowance& allowance, u64 bytes = 0) : allowance_(allowance) { add(bytes); }
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan() { allowance_.give_back(bytes_); }

  void add(u64 bytes) {
    allowance_.take(bytes);
    bytes_ += bytes;
  }

  // For something that grows, and is all that this loan is for.
  void raise_to(u64 bytes) {
    if (bytes > bytes_) add(bytes - bytes_);
  }

 private:
  Allowance& allowance_;
  u64 bytes_ = 0;
};

}  // namespace statewave
