#include "kernels/set_shape.hpp"

#include <algorithm>

namespace statewave {

SetShape SetShape::fitting(u64 keys, u32 bits, bool are_pairs) {
  constexpr u64 kLoadPercent = 85;
  SetShape best;
  for (const u32 tail : {0U, 8U, 16U, 32U}) {
    const u32 count = kBucketWords * 32 / (32 + tail);
    // One bit of a tail says that it has been written.
    const u32 kept = kHeadBits + std::max(tail, 1U) - 1;
    const u64 needed = std::max({keys * 100 / (kLoadPercent * count) + 1, kLeastBuckets,
                                 u64{1} << (std::max(bits, kept) - kept)});
    if (best.buckets != 0 && best.buckets <= needed) continue;
    const u32 most =
        std::min(kept + static_cast<u32>(std::countr_zero(std::bit_floor(needed))), 64U);
    best = {needed, count, tail, most, are_pairs ? most / 2 : 32};
  }
  return best;
}

}  // namespace statewave
