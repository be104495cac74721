// Operations on vectors of 64-bit words.
// Included once for each instruction set, hence Highway's toggling guard.
#if defined(STATEWAVE_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef STATEWAVE_VECTORS_INL
#undef STATEWAVE_VECTORS_INL
#else
#define STATEWAVE_VECTORS_INL
#endif

#include <hwy/highway.h>

#include <array>

#include "kernels/tables.hpp"

HWY_BEFORE_NAMESPACE();
namespace statewave::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Lanes = hn::CappedTag<u64, kRowPadding>;

// GCC 12 may spill a mask at its own width and load it back at the width that it was extended to,
// with garbage on top. It cannot merge the comparison with the extension across this.
template <class Bits>
HWY_INLINE Bits in_register(Bits bits) {
  asm("" : "+r"(bits));
  return bits;
}

HWY_INLINE u8 mask_bits(hn::Mask<Lanes> mask) {
  u8 bits[8];
  hn::StoreMaskBits(Lanes(), mask, bits);
  return in_register(bits[0]);
}

// Moves the matching lanes to the front. GCC copies the table of Highway's Compress to the stack at
// every call, which would double the time of a search.
HWY_INLINE hn::Vec<Lanes> compress(hn::Vec<Lanes> values, hn::Mask<Lanes> match) {
#if HWY_TARGET == HWY_AVX3
  return {_mm512_maskz_compress_epi64(match.raw, values.raw)};
#elif HWY_TARGET == HWY_AVX2
  static constexpr auto kOrders = [] {
    std::array<std::array<int, 8>, 16> orders{};
    for (u32 bits = 0; bits < orders.size(); ++bits) {
      u32 next = 0;
      for (int half = 0; half < 8; ++half) {
        if ((bits >> (half / 2) & 1) != 0) orders[bits][next++] = half;
      }
    }
    return orders;
  }();
  const auto order = hn::LoadU(hn::Repartition<int, Lanes>(), kOrders[mask_bits(match)].data());
  return {_mm256_permutevar8x32_epi32(values.raw, order.raw)};
#else
  return hn::Compress(values, match);
#endif
}

#if HWY_TARGET == HWY_AVX3
// `scale` for a range below 2^32.
HWY_INLINE hn::Vec<Lanes> scale_lanes(hn::Vec<Lanes> fraction, hn::Vec<Lanes> range) {
  const auto times_range = [&](hn::Vec<Lanes> low_half) HWY_ATTR {
    const hn::Repartition<u32, Lanes> halves;
    return hn::MulEven(hn::BitCast(halves, low_half), hn::BitCast(halves, range));
  };
  return hn::ShiftRight<32>(times_range(hn::ShiftRight<32>(fraction)) +
                            hn::ShiftRight<32>(times_range(fraction)));
}
#endif

// hash_to_range of many words. The arrays are padded to whole vectors.
HWY_INLINE void hash_all(const u64* words, u64 count, u64 range, u64* places) {
#if HWY_TARGET == HWY_AVX3
  const Lanes lanes;
  if (range >> 32 == 0) {
    const auto size = hn::Set(lanes, range);
    for (u64 i = 0; i < count; i += hn::Lanes(lanes)) {
      auto hash = hn::LoadU(lanes, words + i) * hn::Set(lanes, kFirstHashFactor);
      hash = hn::Xor(hash, hn::ShiftRight<32>(hash)) * hn::Set(lanes, kSecondHashFactor);
      hn::StoreU(scale_lanes(hash, size), lanes, places + i);
    }
    return;
  }
#endif
  for (u64 i = 0; i < count; ++i) places[i] = hash_to_range(words[i], range);
}

}  // namespace statewave::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
