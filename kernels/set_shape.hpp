// Where a key belongs in the visited set, and the part of it that the set must keep.
//
// A key goes through a hash that is a bijection on its bits. The upper bits of the hash choose a
// bucket, so a cell needs only the lower ones, and the number of buckets that the key has passed
// over. No two keys have the same cell in the same bucket. (Quotienting: Cleary, 1984.)
#pragma once

#include "kernels/portable.hpp"

namespace statewave {

// A bucket is a cache line. Each of its cells has a head of 32 bits. Where that is too little,
// there are fewer cells, and their tails follow the heads.
inline constexpr u32 kBucketWords = 16;

// A key on its way through the buckets.
struct Probe {
  u64 place = 0;  // The bucket's first word.
  u64 code = 0;   // The tail, above the head. Neither is zero, unless cells have no tail.

  [[nodiscard]] SW_SHARED u32 head() const { return static_cast<u32>(code); }
  [[nodiscard]] SW_SHARED u32 tail() const { return static_cast<u32>(code >> 32); }
};

struct SetShape {
  static constexpr u32 kCountBits = 5;  // The lowest of a head, which count its buckets from 1.
  static constexpr u32 kHeadBits = 32 - kCountBits;
  static constexpr u32 kMostProbes = (1U << kCountBits) - 1;
  static constexpr u64 kLeastBuckets = 64;

  u64 buckets = 0;
  u32 cells = 0;  // In a bucket.
  u32 tail_bits = 0;
  u32 key_bits = 0;  // The most that this shape can tell apart.
  u32 low_bits = 0;  // Of the lower half of a key, the others being zero.

  // The smallest set for this many keys of this width. A pair's halves each have half of the bits.
  static SetShape fitting(u64 keys, u32 bits, bool are_pairs);

  bool operator==(const SetShape&) const = default;

  [[nodiscard]] SW_SHARED u64 word_count() const { return buckets * kBucketWords; }
  [[nodiscard]] SW_SHARED u64 cell_count() const { return buckets * cells; }
  [[nodiscard]] SW_SHARED u32 unused_bits() const { return 64 - key_bits; }
  [[nodiscard]] SW_SHARED u64 tail_mask() const { return (u64{1} << tail_bits) - 1; }

  // In the upper `key_bits` of a word.
  [[nodiscard]] SW_SHARED u64 hash(u64 key) const {
    u64 bits = (key >> 32 << low_bits | (key & 0xFFFFFFFF)) * (kFirstHashFactor << unused_bits());
    bits ^= bits >> key_bits / 2 & ~u64{0} << unused_bits();
    return bits * kSecondHashFactor;
  }

  [[nodiscard]] SW_SHARED Probe locate(u64 key) const {
    const u64 bits = hash(key);
    const u64 rest = bits >> unused_bits();
    const u64 tail = (rest >> (kHeadBits - 1) | 1) & tail_mask();
    return {scale(bits, buckets) * kBucketWords,
            tail << 32 | (rest << kCountBits & 0xFFFFFFFF) | 1};
  }

  // Each stride is one longer than the last, which keeps runs of full buckets from merging. False
  // when the count is used up, which takes a set that is nearly full.
  SW_SHARED bool advance(Probe& probe) const {
    const u64 count = probe.code & kMostProbes;
    if (count == kMostProbes) return false;
    ++probe.code;
    probe.place += count * kBucketWords;
    if (probe.place >= word_count()) probe.place -= word_count();
    return true;
  }
};

}  // namespace statewave
