// Divides a batch of successors between the ranks.
// Included once for each instruction set, hence Highway's toggling guard.
#if defined(STATEWAVE_ROUTING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef STATEWAVE_ROUTING_INL
#undef STATEWAVE_ROUTING_INL
#else
#define STATEWAVE_ROUTING_INL
#endif

#include <hwy/highway.h>

#include <algorithm>

#include "kernels/cpu/vectors-inl.hpp"
#include "kernels/cpu/wave.hpp"

HWY_BEFORE_NAMESPACE();
namespace statewave::HWY_NAMESPACE {

// Moves the states that are one rank's from a column to `kept`, and returns how many. It writes up
// to a vector more.
HWY_INLINE u64 select_owned(const u64* column, const u64* owners, u64 count, u64 owner, u64* kept) {
  const Lanes lanes;
  u64 size = 0;
  for (u64 i = 0; i < count; i += hn::Lanes(lanes)) {
    const auto match = hn::Eq(hn::LoadU(lanes, owners + i), hn::Set(lanes, owner));
    hn::StoreU(compress(hn::LoadU(lanes, column + i), match), lanes, kept + size);
    size += count_bits(mask_bits(match));
  }
  return size;
}

// Puts the states of other ranks into the outbox, and leaves this rank's at the front of the
// columns. Returns how many those are.
HWY_INLINE u64 route_batch(const Store& store, Worker& worker, u64* columns, u32 words, u64 count) {
  const Rank rank = store.outbox.rank;
  const u64 stride = worker.stride;
  u64* const owners = worker.places.data();
  u64* const share = worker.missing_values.data();
  for (u64 i = 0; i < count; ++i) owners[i] = Rank::mix(0, columns[i]);
  for (u32 word = 1; word < words; ++word) {
    for (u64 i = 0; i < count; ++i) owners[i] = Rank::mix(owners[i], columns[word * stride + i]);
  }
  for (u64 i = 0; i < count; ++i) owners[i] = rank.owner(owners[i]);
  std::fill_n(owners + count, kRowPadding, rank.count);

  for (u32 owner = 0; owner < rank.count; ++owner) {
    const u64 size = owner == rank.number ? 0 : select_owned(columns, owners, count, owner, share);
    if (size == 0) continue;
    u64* const sent = store.outbox.draw(owner, size * words);
    if (sent == nullptr) {
      store.report(kOutboxFull);
    } else if (words == 1) {
      std::copy_n(share, size, sent);
    } else {
      for (u32 word = 0; word < words; ++word) {
        if (word != 0) select_owned(columns + word * stride, owners, count, owner, share);
        for (u64 i = 0; i < size; ++i) sent[i * words + word] = share[i];
      }
    }
  }
  u64 size = 0;
  for (u32 word = 0; word < words; ++word) {
    u64* const column = columns + word * stride;
    size = select_owned(column, owners, count, rank.number, column);
  }
  return size;
}

}  // namespace statewave::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
