// A set of states.
#pragma once

#include <vector>

#include "kernels/portable.hpp"

namespace statewave::logic {

struct Bits {
  std::vector<u64> words;  // The bits past the last state may have any value.

  Bits() = default;
  Bits(u64 size, bool value) : words((size + 63) / 64, value ? ~u64{0} : 0) {}

  [[nodiscard]] bool operator[](u32 index) const {
    return (words[index / 64] >> index % 64 & 1) != 0;
  }
  void set(u32 index) { words[index / 64] |= u64{1} << index % 64; }
  void flip(u32 index) { words[index / 64] ^= u64{1} << index % 64; }
  void flip_all() {
    for (u64& word : words) word = ~word;
  }
};

}  // namespace statewave::logic
