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

#include "kernels/cpu/buckets-inl.hpp"
#include "kernels/cpu/routing-inl.hpp"
#include "kernels/cpu/tree-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace statewave::HWY_NAMESPACE {

// Logs the keys that are new. A key's bucket is requested when its batch arrives and read when the
// next one does, so memory works while the processor generates. The loops that see every key have
// no branch that depends on it.
class Admission {
 public:
  Admission(const Store& store, Worker& worker) : store_(store), worker_(worker) {}

  // Takes the successors in the worker's columns. False when the store is full. A key tells its
  // rank only if it is the whole state, so wide states are sent on before the filter sees them.
  bool take_batch(u32 words, u64 count) {
    const bool is_shared = store_.outbox.rank.count > 1;
    if (is_shared && words > 1) {
      count = route_batch(store_, worker_, worker_.columns.data(), words, count);
    }
    const u64* keys = fold_batch(store_, worker_, words, count);
    if (keys == nullptr) return false;
    u64* const queue = make_room();
    count = drop_recent(keys, count, queue);
    if (is_shared && words == 1) count = route_batch(store_, worker_, queue, 1, count);
    request(count);
    return load_relaxed(store_.counters->full) == 0;
  }

  // Takes up to a batch of states that another rank has sent.
  void take_states(u32 words, const u64* states, u64 count) {
    for (u32 word = 0; words > 1 && word < words; ++word) {
      u64* const column = &worker_.columns[word * worker_.stride];
      for (u64 i = 0; i < count; ++i) column[i] = states[i * words + word];
    }
    const u64* keys = words == 1 ? states : fold_batch(store_, worker_, words, count);
    if (keys == nullptr) return;
    std::copy_n(keys, count, make_room());
    request(count);
  }

  void finish() {
    while (waiting_ != 0) settle();
    write_log();
  }

 private:
  // Returns where the next batch of keys is to wait.
  u64* make_room() {
    do {
      settle();
    } while (waiting_ > worker_.batch);
    if (fresh_ >= Worker::kLogBlock) write_log();
    return &worker_.keys[waiting_];
  }

  u64 drop_recent(const u64* keys, u64 count, u64* unseen) {
    u64* const recent = worker_.recent.data();
    u64 size = 0;
#pragma GCC unroll 4
    for (u64 i = 0; i < count; ++i) {
      const u64 key = keys[i];
      u64& last = recent[Worker::recent_place(key)];
      unseen[size] = key;
      size += u64{last != key};
      last = key;
    }
    return size;
  }

  void request(u64 count) {
    const u32* const words = store_.set.words;
    u64* const buckets = &worker_.buckets[waiting_];
    locate_all(store_.set, &worker_.keys[waiting_], count, buckets, &worker_.codes[waiting_]);
#pragma GCC unroll 4
    for (u64 i = 0; i < count; ++i) __builtin_prefetch(words + buckets[i]);
    waiting_ += count;
  }

  // Lists the waiting keys that are not plainly in their bucket.
  u64 list_missing(const VisitedSet& set) {
    const u64* const codes = worker_.codes.data();
    const u64* const buckets = worker_.buckets.data();
    u64* const missing = worker_.missing.data();
    const u64 count = waiting_;
    u64 misses = 0;
    if (set.tail_bits == 0) {
#pragma GCC unroll 4
      for (u64 i = 0; i < count; ++i) {
        missing[misses] = i;
        misses += u64{words_equal(set.words + buckets[i], static_cast<u32>(codes[i])) == 0};
      }
      return misses;
    }
    for (u64 i = 0; i < count; ++i) {
      const Probe probe{buckets[i], codes[i]};
      const u32 heads = heads_equal(set, probe.place, probe.head());
      const auto cell = static_cast<u32>(std::countr_zero(heads | 1U << (set.cells - 1)));
      missing[misses] = i;
      misses += u64{heads == 0} | u64{set.read_tail(probe.place, cell) != probe.tail()};
    }
    return misses;
  }

  // Keys whose bucket is full wait on, for the next bucket.
  void settle() {
    const VisitedSet set = store_.set;
    u64* const keys = worker_.keys.data();
    u64* const codes = worker_.codes.data();
    u64* const buckets = worker_.buckets.data();
    const u64* const missing = worker_.missing.data();
    u64* const fresh = worker_.fresh.data();
    const u64 misses = list_missing(set);
    u64 waiting = 0;
    u64 added = fresh_;
    for (u64 j = 0; j < misses; ++j) {
      const u64 key = keys[missing[j]];
      Probe probe{buckets[missing[j]], codes[missing[j]]};
      const Insertion insertion = try_bucket(set, probe);
      if (insertion == Insertion::kAdded) fresh[added++] = key;
      if (insertion != Insertion::kFull) continue;
      if (!set.advance(probe)) {
        store_.report(kStatesFull);
        continue;
      }
      __builtin_prefetch(set.words + probe.place);
      keys[waiting] = key;
      codes[waiting] = probe.code;
      buckets[waiting++] = probe.place;
    }
    waiting_ = waiting;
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
  u64 waiting_ = 0;  // In the worker's probes.
  u64 fresh_ = 0;    // New keys that are not yet in the log.
};

}  // namespace statewave::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
