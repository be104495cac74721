#include "kernels/cpu/wave.hpp"

#include <algorithm>

#include "kernels/successors.hpp"
#include "kernels/workspace.hpp"

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/wave.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/cpu/admission-inl.hpp"
#include "kernels/cpu/generator-inl.hpp"
#include "kernels/cpu/walker-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace statewave::HWY_NAMESPACE {

// Checks states and logs their new successors.
struct Expansion {
  static constexpr bool kTracksSources = false;

  const TableView& tables;
  const Store& store;
  Admission admission;
  u64 transitions = 0;
  u64 failed = 0;

  [[nodiscard]] bool inspects_moving_states() const {
    return tables.fault_groups.size != 0 || tables.refusal_checks != 0;
  }

  template <class Workspace>
  void finish_state(u64 /*index*/, Workspace& space, bool moves) {
    if (!moves || inspects_moving_states()) failed |= failed_checks(tables, space, moves);
  }

  Requests& requests() { return admission.requests(); }

  bool take_batch(u32 words, u64 count) {
    transitions += count;
    return admission.take_batch(words, count);
  }
};

// Marks the states that are ends or have a marked successor.
struct Marking {
  static constexpr bool kTracksSources = true;

  const TableView& tables;
  const Store& store;
  Worker& worker;
  bool with_ends;
  u64 marked = 0;
  Requests none{store.set.words};

  Requests& requests() { return none; }
  [[nodiscard]] bool inspects_moving_states() const { return with_ends; }

  [[nodiscard]] bool wants(u64 index) const {
    if (store.marked_entries.test(index)) return false;
    __builtin_prefetch(store.set.words + store.set.locate(store.sources[index]).place);
    return true;
  }

  template <class Workspace>
  void finish_state(u64 index, Workspace& space, bool moves) {
    if (with_ends && is_end(tables, space, moves) && store.mark(index)) ++marked;
  }

  bool take_batch(u32 words, u64 count) {
    const u64* keys = fold_batch(store, worker, words, count);
    if (keys == nullptr) return false;
    u64* const places = worker.probes[0].places.data();
    u64* const codes = worker.probes[0].codes.data();
    for_each_prefetched(store.set, keys, count, places, codes, [&](u64 i) HWY_ATTR {
      const u64 source = worker.sources[i];
      if (store.marked_entries.test(source)) return;
      if (!store.marked_positions.test(find_position(store.set, {places[i], codes[i]}))) return;
      if (store.mark(source)) ++marked;
    });
    return true;
  }
};

HWY_FLATTEN void expand_piece(const TableView& tables, const Store& store, Worker& worker,
                              Range range) {
  Expansion expansion{tables, store, {store, worker}};
  generate(tables, store, worker, range, expansion);
  expansion.admission.finish();
  fetch_add(store.counters->transitions, expansion.transitions);
  fetch_or(store.counters->failed_checks, expansion.failed);
}

HWY_FLATTEN void walk_piece(const TableView& tables, const Store& store, Worker& worker,
                            Range range) {
  if (tables.words == 1) {
    Walker<1>(tables, store, worker).run(range);
  } else {
    Walker<0>(tables, store, worker).run(range);
  }
}

HWY_FLATTEN void mark_piece(const TableView& tables, const Store& store, Worker& worker,
                            Range range, bool with_ends) {
  Marking marking{tables, store, worker, with_ends};
  generate(tables, store, worker, range, marking);
  fetch_add(store.counters->marked, marking.marked);
}

HWY_FLATTEN void admit_piece(const Store& store, Worker& worker, u32 words, const u64* states,
                             u64 count) {
  Admission admission(store, worker);
  for (bool room = load_relaxed(store.counters->full) == 0; room && count != 0;) {
    const u64 size = std::min<u64>(worker.batch, count);
    if (words == 1) std::copy_n(states, size, worker.columns.data());
    for (u32 word = 0; words > 1 && word < words; ++word) {
      u64* const column = &worker.columns[word * worker.stride];
      for (u64 i = 0; i < size; ++i) column[i] = states[i * words + word];
    }
    room = admission.take_own(words, size);
    states += size * words;
    count -= size;
  }
  admission.finish();
}

HWY_FLATTEN void restore_piece(const Store& store, Range range) {
  constexpr u64 kBlock = 1024;
  u64 places[kBlock];
  u64 codes[kBlock];
  const VisitedSet set = store.set;
  for (u64 first = range.begin; first < range.end; first += kBlock) {
    const u64 count = std::min(kBlock, range.end - first);
    for_each_prefetched(set, &store.sources[first], count, places, codes, [&](u64 i) HWY_ATTR {
      Probe probe{places[i], codes[i]};
      while (try_bucket(set, probe) == Insertion::kFull) {
        if (!set.advance(probe)) return store.report(kStatesFull);
      }
    });
  }
}

const char* target_name() {
  return hwy::TargetName(HWY_TARGET);
}

}  // namespace statewave::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace statewave {

HWY_EXPORT(expand_piece);
HWY_EXPORT(walk_piece);
HWY_EXPORT(mark_piece);
HWY_EXPORT(admit_piece);
HWY_EXPORT(restore_piece);
HWY_EXPORT(target_name);

Worker::Worker(const TableHeader& tables, u32 wanted_batch, u64 spare_bytes)
    // Very wide states get shorter batches, so that the columns stay in the cache.
    : batch(std::min(wanted_batch, std::max(16U, 32768 / tables.words))),
      recent_shift(64 - highest_bit(static_cast<u32>(std::max<u64>(
                            std::min(kRecentWords, spare_bytes / sizeof(u64)) / tables.words, 2)))),
      stride(u64{batch} + kTile + u64{kRowPadding} * 3),
      tile(kTile * tables.words),
      columns(stride * tables.words),
      sources(stride),
      scratch(scratch_words(tables.words)),
      places(2 * stride),
      missing(2 * stride),
      missing_values(stride),
      probes{Probes(2 * stride), Probes(2 * stride)},
      fresh(kLogBlock + 2 * stride),
      recent((u64{1} << (64 - recent_shift)) * tables.words),
      recent_nodes(tables.words == 1 ? 0 : kRecentNodes),
      fired_rows(tables.row_labels.size),
      fired_labels(tables.labels),
      planes(tables.on_demand ? tables.words : 0) {
  // An unused entry must hold a value that belongs elsewhere. Zero belongs first.
  if (!recent_nodes.empty()) recent_nodes.front().value = 1;
}

// The first place, where the zeros belong, gets a state that does not.
void Worker::forget_states() {
  std::ranges::fill(recent, 0);
  static_assert(Rank::kFactor >> 63 != 0, "it is the hash of a state whose last word alone is 1");
  const u64 words = recent.size() >> (64 - recent_shift);
  recent[words - 1] = 1;
}

u64 Worker::bytes() const {
  return (tile.size() + columns.size() + recent.size()) * sizeof(u64) +
         recent_nodes.size() * sizeof(Node) + fired_rows.size() * sizeof(u32) + fired_labels.size();
}

void expand_range(const TableView& tables, const Store& store, Worker& worker, Range range) {
  if (tables.on_demand) {
    HWY_DYNAMIC_DISPATCH(walk_piece)(tables, store, worker, range);
  } else {
    HWY_DYNAMIC_DISPATCH(expand_piece)(tables, store, worker, range);
  }
}

void mark_range(const TableView& tables, const Store& store, Worker& worker, Range range,
                bool with_ends) {
  HWY_DYNAMIC_DISPATCH(mark_piece)(tables, store, worker, range, with_ends);
}

void admit_states(const Store& store, Worker& worker, u32 words, const u64* states, u64 count) {
  HWY_DYNAMIC_DISPATCH(admit_piece)(store, worker, words, states, count);
}

void restore_range(const Store& store, Range range) {
  HWY_DYNAMIC_DISPATCH(restore_piece)(store, range);
}

const char* vector_instructions() {
  return HWY_DYNAMIC_DISPATCH(target_name)();
}

}  // namespace statewave
#endif
