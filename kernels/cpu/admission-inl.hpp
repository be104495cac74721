// Takes batches of successors into the store.
// Included once for each instruction set, hence Highway's toggling guard.
#if defined(STATEWAVE_ADMISSION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef STATEWAVE_ADMISSION_INL
#undef STATEWAVE_ADMISSION_INL
#else
#define STATEWAVE_ADMISSION_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <utility>

#include "kernels/cpu/buckets-inl.hpp"
#include "kernels/cpu/routing-inl.hpp"
#include "kernels/cpu/tree-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace statewave::HWY_NAMESPACE {

// Buckets that are yet to be asked of the memory. A core can await only a dozen at once, and stalls
// at any further request. So every loop of a wave makes one now and then.
struct Requests {
  static constexpr u64 kNone = 0;

  const u32* words = nullptr;
  const u64* next = &kNone;
  const u64* end = &kNone;  // It can be read.

  HWY_INLINE void issue() {
    __builtin_prefetch(words + *next, 0, 2);  // To the second cache, which can await more.
    next += u64{next != end};
  }
};

// Logs the states that are new. The buckets of one batch are requested while the batch before it is
// settled and the one after it is generated. The loops that see every state have no branch that
// depends on it.
class Admission {
 public:
  Admission(const Store& store, Worker& worker)
      : store_(store),
        worker_(worker),
        coming_(&worker.probes[0]),
        ready_(&worker.probes[1]),
        requests_{store.set.words} {}

  Requests& requests() { return requests_; }

  // Takes the successors in the worker's columns. False when the store is full.
  bool take_batch(u32 words, u64 count) {
    count = words == 1 ? drop_recent_keys(count) : drop_recent_states(words, count);
    if (store_.outbox.rank.count > 1) count = route_batch(store_, worker_, words, count);
    return take_own(words, count);
  }

  // The same for states that are all this rank's.
  bool take_own(u32 words, u64 count) {
    const u64* keys = fold_batch(store_, worker_, words, count);
    if (keys == nullptr) return false;
    take_keys(keys, count);
    while (coming_->size > worker_.stride) take_keys(keys, 0);
    return load_relaxed(store_.counters->full) == 0;
  }

  void finish() {
    while (coming_->size != 0) take_keys(coming_->keys.data(), 0);
    write_log();
  }

 private:
  static constexpr u64 kStepsToRequest = 4;

  // Calls step(i) for each i below `count`.
  template <class Step>
  HWY_INLINE void while_requesting(u64 count, Step step) {
    Requests requests = requests_;
    u64 i = 0;
    for (; i + kStepsToRequest <= count; i += kStepsToRequest) {
      requests.issue();
#pragma GCC unroll 8
      for (u64 j = 0; j < kStepsToRequest; ++j) step(i + j);
    }
    for (; i < count; ++i) step(i);
    requests_ = requests;
  }

  u64 drop_recent_keys(u64 count) {
    u64* const keys = worker_.columns.data();
    u64* const recent = worker_.recent.data();
    const u32 shift = worker_.recent_shift;
    u64 size = 0;
    while_requesting(count, [&](u64 i) HWY_ATTR {
      const u64 key = keys[i];
      u64& last = recent[Rank::mix(0, key) >> shift];
      keys[size] = key;
      size += u64{last != key};
      last = key;
    });
    return size;
  }

  // A word at a time, which comes to the same as a state at a time.
  u64 drop_recent_states(u32 words, u64 count) {
    u64* const places = worker_.places.data();
    u64* const differs = worker_.missing.data();
    const u32 shift = worker_.recent_shift;
    mix_columns(worker_, words, count, places);
    for (u64 i = 0; i < count; ++i) places[i] = (places[i] >> shift) * words;
    std::fill_n(differs, count + kRowPadding, 0);
    for (u32 word = 0; word < words; ++word) {
      const u64* const column = &worker_.columns[word * worker_.stride];
      u64* const recent = &worker_.recent[word];
      while_requesting(count, [&](u64 i) HWY_ATTR {
        differs[i] |= u64{std::exchange(recent[places[i]], column[i]) != column[i]};
      });
    }
    return keep_tagged(worker_, words, count, differs, 1);
  }

  HWY_NOINLINE void take_keys(const u64* keys, u64 count) {
    while (requests_.next != requests_.end) requests_.issue();
    std::swap(coming_, ready_);
    std::copy_n(keys, count, coming_->keys.data());
    locate_all(store_.set, keys, count, coming_->places.data(), coming_->codes.data());
    coming_->size = count;
    requests_.next = coming_->places.data();
    requests_.end = requests_.next + count;
    settle();
    requests_.end = &coming_->places[coming_->size];
    if (fresh_ >= Worker::kLogBlock) write_log();
  }

  // Lists the ready keys that are not plainly in their bucket.
  u64 list_missing(const VisitedSet& set) {
    const u64* const codes = ready_->codes.data();
    const u64* const places = ready_->places.data();
    u64* const missing = worker_.missing.data();
    u64 misses = 0;
    if (set.tail_bits == 0) {
      while_requesting(ready_->size, [&](u64 i) HWY_ATTR {
        missing[misses] = i;
        misses += u64{words_equal(set.words + places[i], static_cast<u32>(codes[i])) == 0};
      });
      return misses;
    }
    while_requesting(ready_->size, [&](u64 i) HWY_ATTR {
      const Probe probe{places[i], codes[i]};
      const u32 heads = heads_equal(set, probe.place, probe.head());
      const auto cell = static_cast<u32>(std::countr_zero(heads | 1U << (set.cells - 1)));
      missing[misses] = i;
      misses += u64{heads == 0} | u64{set.read_tail(probe.place, cell) != probe.tail()};
    });
    return misses;
  }

  // Keys whose bucket is full join the coming ones, for their next bucket.
  void settle() {
    const VisitedSet set = store_.set;
    const u64* const keys = ready_->keys.data();
    const u64* const codes = ready_->codes.data();
    const u64* const places = ready_->places.data();
    const u64* const missing = worker_.missing.data();
    u64* const fresh = worker_.fresh.data();
    const u64 misses = list_missing(set);
    Requests requests = requests_;
    u64 added = fresh_;
    for (u64 j = 0; j < misses; ++j) {
      requests.issue();
      const u64 key = keys[missing[j]];
      Probe probe{places[missing[j]], codes[missing[j]]};
      const Insertion insertion = try_bucket(set, probe);
      fresh[added] = key;
      added += u64{insertion == Insertion::kAdded};
      if (HWY_LIKELY(insertion != Insertion::kFull)) continue;
      if (set.advance(probe)) {
        coming_->add(key, probe);
      } else {
        store_.report(kStatesFull);
      }
    }
    requests_ = requests;
    ready_->size = 0;
    fresh_ = added;
  }

  void write_log() {
    if (fresh_ == 0) return;
    const u64 first = store_.draw_entries(fresh_);
    if (first < store_.log_end) {
      std::copy_n(worker_.fresh.data(), std::min(fresh_, store_.log_end - first),
                  &store_.log[first]);
    }
    fresh_ = 0;
  }

  const Store& store_;
  Worker& worker_;
  Worker::Probes* coming_;  // Their buckets are being requested.
  Worker::Probes* ready_;
  Requests requests_;
  u64 fresh_ = 0;  // New keys that are not yet in the log.
};

}  // namespace statewave::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
