// The exact, lock-free set of visited keys: open addressing over buckets of one cache line.
#pragma once

#include "kernels/set_shape.hpp"

namespace statewave {

enum class Insertion : u8 { kAdded, kPresent, kFull };

// A cell is claimed by its head, which is written once, so a stale read costs at worst a failed
// compare-and-swap. Its tail follows a few instructions later, and only a thread with the same head
// waits for that.
struct VisitedSet : SetShape {
  u32* words = nullptr;

  [[nodiscard]] SW_SHARED Insertion insert(u64 key) const {
    Probe probe = locate(key);
    do {
      SW_FOR (u32 first = 0; first < cells; first += kSectorWords) {
        u32 sector[kSectorWords];
        read_sector(probe.place + first, sector);
        for (u32 i = 0; i < kSectorWords; ++i) {
          if (first + i == cells) break;
          const u32 held = sector[i] != 0 ? sector[i] : claim_cell(probe, first + i);
          if (held == 0) return Insertion::kAdded;
          if (held == probe.head() && has_tail(probe, first + i)) return Insertion::kPresent;
        }
      }
    } while (advance(probe));
    return Insertion::kFull;
  }

  // A number below cell_count() that only this key has. The key must be in the set, and no thread
  // may be inserting.
  [[nodiscard]] SW_SHARED u64 position(u64 key) const {
    for (Probe probe = locate(key);; advance(probe)) {
      SW_FOR (u32 cell = 0; cell < cells; ++cell) {
        if (words[probe.place + cell] == probe.head() && has_tail(probe, cell)) {
          return probe.place / kBucketWords * cells + cell;
        }
      }
    }
  }

  // Returns the head that the cell had before, which is zero if the probe has got it.
  [[nodiscard]] SW_SHARED u32 claim_cell(const Probe& probe, u32 cell) const {
    const u32 held = claim(words[probe.place + cell], probe.head());
    if (held == 0 && tail_bits != 0) {
      fetch_or(tail_word(probe.place, cell), probe.tail() << cell * tail_bits % 32);
    }
    return held;
  }

  // Zero until it is written. Only for cells that have one.
  [[nodiscard]] SW_SHARED u32 read_tail(u64 place, u32 cell) const {
    return static_cast<u32>(load_relaxed(tail_word(place, cell)) >> cell * tail_bits % 32 &
                            tail_mask());
  }

  // The cell must have been claimed.
  [[nodiscard]] SW_SHARED bool has_tail(const Probe& probe, u32 cell) const {
    u32 tail = 0;
    while (tail_bits != 0 && tail == 0) tail = read_tail(probe.place, cell);
    return tail == probe.tail();
  }

 private:
  // A GPU fetches memory in sectors of 32 bytes.
  static constexpr u32 kSectorWords = 8;

  [[nodiscard]] SW_SHARED u32& tail_word(u64 place, u32 cell) const {
    return words[place + cells + cell * tail_bits / 32];
  }

  SW_SHARED void read_sector(u64 place, u32 (&sector)[kSectorWords]) const {
#ifdef __CUDA_ARCH__
    // Two 16-byte loads that bypass L1, which is left to the tables.
    for (u32 i = 0; i < kSectorWords; i += 4) {
      const uint4 four = __ldcg(reinterpret_cast<const uint4*>(words + place + i));
      sector[i] = four.x;
      sector[i + 1] = four.y;
      sector[i + 2] = four.z;
      sector[i + 3] = four.w;
    }
#else
    for (u32 i = 0; i < kSectorWords; ++i) sector[i] = load_relaxed(words[place + i]);
#endif
  }
};

}  // namespace statewave
