// Sifts a batch of successors, and divides it between the ranks.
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

// The hash of each state in the worker's columns.
HWY_INLINE void mix_columns(const Worker& worker, u32 words, u64 count, u64* hashes) {
  const u64* column = worker.columns.data();
  for (u64 i = 0; i < count; ++i) hashes[i] = Rank::mix(0, column[i]);
  for (u32 word = 1; word < words; ++word) {
    column += worker.stride;
    for (u64 i = 0; i < count; ++i) hashes[i] = Rank::mix(hashes[i], column[i]);
  }
}

// Copies the words of a column whose tag is `tag`, and up to a vector more, and returns how many.
// The tags are padded with others to a whole vector.
HWY_INLINE u64 copy_tagged(const u64* column, u64 count, const u64* tags, u64 tag, u64* kept) {
  const Lanes lanes;
  u64 size = 0;
  for (u64 i = 0; i < count; i += hn::Lanes(lanes)) {
    const auto match = hn::Eq(hn::LoadU(lanes, tags + i), hn::Set(lanes, tag));
    hn::StoreU(compress(hn::LoadU(lanes, column + i), match), lanes, kept + size);
    size += count_bits(mask_bits(match));
  }
  return size;
}

// Leaves only such states in the worker's columns.
HWY_INLINE u64 keep_tagged(Worker& worker, u32 words, u64 count, const u64* tags, u64 tag) {
  u64 size = 0;
  for (u32 word = 0; word < words; ++word) {
    u64* const column = &worker.columns[word * worker.stride];
    size = copy_tagged(column, count, tags, tag, column);
  }
  return size;
}

// Moves the states of other ranks from the columns to the outbox, and returns how many are left.
HWY_INLINE u64 route_batch(const Store& store, Worker& worker, u32 words, u64 count) {
  const Rank rank = store.outbox.rank;
  const u64* const columns = worker.columns.data();
  u64* const owners = worker.places.data();
  u64* const share = worker.missing_values.data();
  if (rank.bits.mask == 0) {
    mix_columns(worker, words, count, owners);
  } else {
    const u64* const column = columns + rank.bits.word * worker.stride;
    for (u64 i = 0; i < count; ++i) owners[i] = Rank::mix(0, column[i] & rank.bits.mask);
  }
  for (u64 i = 0; i < count; ++i) owners[i] = rank.owner(owners[i]);
  std::fill_n(owners + count, kRowPadding, rank.count);

  for (u32 owner = 0; owner < rank.count; ++owner) {
    const u64 size = owner == rank.number ? 0 : copy_tagged(columns, count, owners, owner, share);
    if (size == 0) continue;
    u64* const sent = store.outbox.draw(owner, size * words);
    if (sent == nullptr) {
      store.report(kOutboxFull);
    } else if (words == 1) {
      std::copy_n(share, size, sent);
    } else {
      for (u32 word = 0; word < words; ++word) {
        if (word != 0) copy_tagged(columns + word * worker.stride, count, owners, owner, share);
        for (u64 i = 0; i < size; ++i) sent[i * words + word] = share[i];
      }
    }
  }
  return keep_tagged(worker, words, count, owners, rank.number);
}

}  // namespace statewave::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
