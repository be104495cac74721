// Union and find.
#pragma once

#include <numeric>
#include <vector>

#include "kernels/portable.hpp"

namespace statewave {

class DisjointSets {
 public:
  explicit DisjointSets(std::size_t size) : parents_(size) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  u32 find(u32 member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  void join(u32 left, u32 right) {
    const u32 root = find(right);
    parents_[find(left)] = root;
  }

 private:
  std::vector<u32> parents_;
};

}  // namespace statewave
