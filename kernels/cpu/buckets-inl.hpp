// The visited set, a bucket at a time.
// Included once for each instruction set, hence Highway's toggling guard.
#if defined(STATEWAVE_BUCKETS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef STATEWAVE_BUCKETS_INL
#undef STATEWAVE_BUCKETS_INL
#else
#define STATEWAVE_BUCKETS_INL
#endif

#include <hwy/highway.h>

#include <algorithm>

#include "kernels/cpu/vectors-inl.hpp"
#include "kernels/visited_set.hpp"

HWY_BEFORE_NAMESPACE();
namespace statewave::HWY_NAMESPACE {

// SetShape::locate of many keys.
HWY_INLINE void locate_all(const SetShape shape, const u64* keys, u64 count, u64* places,
                           u64* codes) {
  u64 i = 0;
#if HWY_TARGET == HWY_AVX3
  const Lanes lanes;
  const auto all = [&](u64 value) HWY_ATTR { return hn::Set(lanes, value); };
  const u64 unused = shape.unused_bits();
  const auto half = all(0xFFFFFFFF);
  for (; shape.buckets >> 32 == 0 && i < count; i += hn::Lanes(lanes)) {
    const auto live = hn::FirstN(lanes, std::min<u64>(count - i, hn::Lanes(lanes)));
    const auto key = hn::MaskedLoad(live, lanes, keys + i);
    auto bits = (hn::ShiftRight<32>(key) << all(shape.low_bits) | (key & half)) *
                all(kFirstHashFactor << unused);
    bits = (bits ^ (bits >> all(shape.key_bits / 2) & all(~u64{0} << unused))) *
           all(kSecondHashFactor);
    const auto rest = bits >> all(unused);
    const auto tail =
        (hn::ShiftRight<SetShape::kHeadBits - 1>(rest) | all(1)) & all(shape.tail_mask());
    const auto head = (hn::ShiftLeft<SetShape::kCountBits>(rest) & half) | all(1);
    hn::StoreU(hn::ShiftLeft<std::countr_zero(kBucketWords)>(scale_lanes(bits, all(shape.buckets))),
               lanes, places + i);
    hn::StoreU(hn::ShiftLeft<32>(tail) | head, lanes, codes + i);
  }
#endif
  for (; i < count; ++i) {
    const Probe probe = shape.locate(keys[i]);
    places[i] = probe.place;
    codes[i] = probe.code;
  }
}

// Calls visit(i) for each key, with its probe in the two arrays, which are padded to whole vectors,
// and its bucket requested from memory well before.
template <class Visit>
HWY_INLINE void for_each_prefetched(const VisitedSet set, const u64* keys, u64 count, u64* places,
                                    u64* codes, Visit visit) {
  constexpr u64 kAhead = 64;
  locate_all(set, keys, count, places, codes);
  const u64 lead = std::min(kAhead, count);
  for (u64 i = 0; i < lead; ++i) __builtin_prefetch(set.words + places[i]);
  for (u64 i = 0; i < count; ++i) {
    __builtin_prefetch(set.words + places[std::min(i + lead, count - 1)]);
    visit(i);
  }
}

// A bit for each word of the bucket that is `value`.
HWY_INLINE u32 words_equal(u32* bucket, u32 value) {
  u32 bits = 0;
#ifdef __SANITIZE_THREAD__
  // ThreadSanitizer cannot know that an aligned vector load reads each word whole.
  for (u32 i = 0; i < kBucketWords; ++i) bits |= u32{load_acquire(bucket[i]) == value} << i;
#else
  const hn::CappedTag<u32, kBucketWords> lanes;
  for (u32 i = 0; i < kBucketWords; i += static_cast<u32>(hn::Lanes(lanes))) {
    u8 part[8] = {};
    hn::StoreMaskBits(lanes, hn::Eq(hn::Load(lanes, bucket + i), hn::Set(lanes, value)), part);
    bits |= u32{in_register(static_cast<std::uint16_t>(part[1] << 8 | part[0]))} << i;
  }
#endif
  return bits;
}

HWY_INLINE u32 heads_equal(const VisitedSet& set, u64 place, u32 head) {
  return words_equal(set.words + place, head) & ((1U << set.cells) - 1);
}

// The cell of the probe's bucket that holds its key, or kBucketWords.
HWY_INLINE u32 find_cell(const VisitedSet& set, const Probe& probe) {
  for (u32 cells = heads_equal(set, probe.place, probe.head()); cells != 0; cells &= cells - 1) {
    const auto cell = static_cast<u32>(std::countr_zero(cells));
    if (set.has_tail(probe, cell)) return cell;
  }
  return kBucketWords;
}

// Like VisitedSet::position.
HWY_INLINE u64 find_position(const VisitedSet& set, Probe probe) {
  for (;; set.advance(probe)) {
    const u32 cell = find_cell(set, probe);
    if (cell != kBucketWords) return probe.place / kBucketWords * set.cells + cell;
  }
}

HWY_INLINE void order_loads() {
#ifndef __SANITIZE_THREAD__  // Which knows no fences, and gets acquiring loads above.
  std::atomic_thread_fence(std::memory_order_acquire);
#endif
}

// Inserts into one bucket. Cells fill in order, and are compared with the probe after they were
// seen full, so no twin is missed.
HWY_INLINE Insertion try_bucket(const VisitedSet& set, const Probe& probe) {
  for (;;) {
    const u32 empty = heads_equal(set, probe.place, 0);
    order_loads();
    if (find_cell(set, probe) != kBucketWords) return Insertion::kPresent;
    if (empty == 0) return Insertion::kFull;
    if (set.claim_cell(probe, static_cast<u32>(std::countr_zero(empty))) == 0) {
      return Insertion::kAdded;
    }
  }
}

}  // namespace statewave::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
