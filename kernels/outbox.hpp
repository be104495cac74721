// Successors that belong to other ranks. They travel as words, since each rank numbers its own
// nodes.
#pragma once

#include "kernels/portable.hpp"

namespace statewave {

// The part of a state whose hash decides its rank.
struct OwnerBits {
  u32 word = 0;
  u64 mask = 0;  // Zero for the whole state.
};

// One of the processes that share a search.
struct Rank {
  // Not a factor of the set's hash, or each rank would use only a part of its buckets.
  static constexpr u64 kFactor = 0xA3B195354A39B70D;

  u32 number = 0;
  u32 count = 1;
  OwnerBits bits;

  // The hash of a state is that of its words in turn, from zero.
  [[nodiscard]] SW_SHARED static u64 mix(u64 hash, u64 word) {
    return ((hash << 32 | hash >> 32) ^ word) * kFactor;
  }

  [[nodiscard]] SW_SHARED u32 owner(u64 hash) const {
    return static_cast<u32>((hash >> 32) * count >> 32);
  }

  template <class WordAt>
  [[nodiscard]] SW_SHARED u32 owner_of(u32 words, WordAt word_at) const {
    if (bits.mask != 0) return owner(mix(0, word_at(bits.word) & bits.mask));
    u64 hash = 0;
    SW_FOR (u32 word = 0; word < words; ++word) hash = mix(hash, word_at(word));
    return owner(hash);
  }
};

struct Outbox {
  Rank rank;
  u64* words = nullptr;  // A section for each rank.
  u64 section = 0;       // The words of one.
  u64* sizes = nullptr;  // The words drawn from each. They run past a section that is full.

  // Null when there is no room.
  [[nodiscard]] SW_SHARED u64* draw(u32 owner, u64 count) const {
    const u64 first = fetch_add(sizes[owner], count);
    return first + count <= section ? words + owner * section + first : nullptr;
  }
};

}  // namespace statewave
