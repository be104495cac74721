// The kernels: strided loops around the logic that the CPU shares.
#pragma once

#include "kernels/cuda/block.cuh"
#include "kernels/reverse_graph.hpp"
#include "kernels/selection.hpp"

namespace statewave {

// Gathers the successors of a warp's 32 states. Lanes diverge while they generate, but they probe
// the set together, so that a warp has 32 memory requests in flight, and they log with one atomic
// addition.
class WarpQueue {
 public:
  // Every thread of the block must call this, with a key that is in the set.
  __device__ WarpQueue(const KernelContext& context, const Block& block, u64 visited)
      : context_(context), block_(block), size_(block.header->queued[warp()]) {
    for (u32 i = threadIdx.x; i < context.filter_keys; i += blockDim.x) {
      block.filter[i] = visited;
    }
    for (u32 i = threadIdx.x; i < BlockHeader::kLabelCells; i += blockDim.x) {
      block.header->labels[i] = 0;
    }
    if (lane() == 0) size_ = 0;
    __syncthreads();
  }

  __device__ void note_label(u32 label) const {
    u32* recent = &block_.header->labels[label % BlockHeader::kLabelCells];
    if (atomicExch(recent, label + 1) != label + 1) store_relaxed(context_.fired[label], u32{1});
  }

  // Whoever puts a key into the filter also sees it into the set, or sends it on.
  [[nodiscard]] __device__ bool is_recent(u64 key) const {
    SharedKey* recent = &block_.filter[hash_to_range(key, context_.filter_keys)];
    return atomicExch(recent, SharedKey{key}) == key;
  }

  // False when the store is full.
  [[nodiscard]] __device__ bool push(u64 key) {
    if (!overflowed_) {
      const u32 place = atomicAdd(&size_, 1U);
      overflowed_ = place >= context_.queue_keys;
      if (!overflowed_) {
        block_.queue[place] = key;
        return true;
      }
    }
    const Store& store = context_.store;
    if (store.admit(key)) store.write_entry(store.draw_entries(1), key);
    return load_relaxed(store.counters->full) == 0;
  }

  // Every lane of the warp must call this.
  __device__ void drain() {
    const Store& store = context_.store;
    SharedKey* keys = block_.queue;
    __syncwarp();
    const u32 size = size_ < context_.queue_keys ? size_ : context_.queue_keys;
    u32 added = 0;  // The new keys are compacted to the front of the queue.
    for (u32 first = 0; first < size; first += kWarpSize) {
      const bool busy = first + lane() < size;
      const u64 key = busy ? keys[first + lane()] : 0;
      const bool is_new = busy && store.admit(key);
      __syncwarp();
      const u32 new_lanes = __ballot_sync(kWholeWarp, is_new);
      if (is_new) keys[added + count_bits(new_lanes & ((1U << lane()) - 1))] = key;
      added += count_bits(new_lanes);
    }
    __syncwarp();
    u64 entry = 0;
    if (lane() == 0) {
      size_ = 0;
      if (added != 0) entry = store.draw_entries(added);
    }
    entry = __shfl_sync(kWholeWarp, entry, 0);
    for (u32 i = lane(); i < added; i += kWarpSize) store.write_entry(entry + i, keys[i]);
    overflowed_ = false;
    __syncwarp();
  }

 private:
  const KernelContext& context_;
  const Block& block_;
  u32& size_;
  bool overflowed_ = false;
};

// Puts the target into the outbox if it belongs to another rank.
template <class Workspace>
__device__ bool send_if_foreign(const Store& store, Workspace& space) {
  const u32 owner =
      store.outbox.rank.owner_of(space.words(), [&](u32 word) { return space.target(word); });
  if (owner == store.outbox.rank.number) return false;
  if (u64* const sent = store.outbox.draw(owner, space.words())) {
    SW_FOR (u32 word = 0; word < space.words(); ++word) sent[word] = space.target(word);
  } else {
    store.report(kOutboxFull);
  }
  return true;
}

struct Expanded {
  u64 transitions = 0;
  u64 failed_checks = 0;
};

// One thread's part of a wave. `expand(key, tables, space, emit)` gives the successors of one state
// to `emit`.
template <class Workspace, class Expand>
__device__ void run_wave(const KernelContext& context, Range range, Expand expand) {
  const Store& store = context.store;
  const Block block(context);
  WarpQueue queue(context, block, store.sources[range.begin]);
  auto space = make_workspace<Workspace>(context);
  const auto emit = [&](u32 label) {
    if (label < context.tables.labels) queue.note_label(label);
    const bool is_narrow = space.words() == 1;
    if (is_narrow && queue.is_recent(space.target(0))) return true;
    if (store.outbox.rank.count > 1 && send_if_foreign(store, space)) {
      return load_relaxed(store.counters->full) == 0;
    }
    u64 key = 0;
    if (space.fold_target(key)) return (!is_narrow && queue.is_recent(key)) || queue.push(key);
    store.report(kNodesFull);
    return false;
  };
  u64 transitions = 0;
  u64 failed = 0;

  // The loop's conditions are the same for all lanes of a warp.
  for (u64 first = range.begin + grid_thread() - lane(); first < range.end;
       first += grid_threads()) {
    const bool full = lane() == 0 && load_relaxed(store.counters->full) != 0;
    if (__ballot_sync(kWholeWarp, full) != 0) break;
    if (first + lane() < range.end) {
      const Expanded result = expand(&store.sources[first + lane()], block.tables, space, emit);
      transitions += result.transitions;
      failed |= result.failed_checks;
    }
    queue.drain();
  }
  block.add_to(store.counters->transitions, transitions);
  if (failed != 0) fetch_or(store.counters->failed_checks, failed);
}

template <class Workspace>
__global__ void __launch_bounds__(kMaxBlockThreads)
    expand_kernel(const __grid_constant__ KernelContext context, Range range) {
  run_wave<Workspace>(context, range,
                      [](const u64* key, const TableView& tables, Workspace& space, auto& emit) {
                        u64 count = 0;
                        space.load(*key);
                        for_each_successor(tables, space, [&](u32 label) {
                          ++count;
                          return emit(label);
                        });
                        return Expanded{count, failed_checks(tables, space, count != 0)};
                      });
}

// The wave over tables on demand. A state that meets a missing row is picked and not counted; the
// successors that it gave until then are real ones, and do no harm.
template <class Workspace>
__global__ void __launch_bounds__(kMaxBlockThreads)
    walk_kernel(const __grid_constant__ KernelContext context, Range range) {
  run_wave<Workspace>(context, range,
                      [&](const u64* key, const TableView& tables, Workspace& space, auto& emit) {
                        u64 count = 0;
                        bool blocked = false;
                        bool room = true;
                        space.load(*key);
                        const bool whole = for_each_leaf(tables, space, [&](Leaf leaf) {
                          count += leaf.moves();
                          blocked = blocked || leaf.blocks();
                          return room = leaf.for_each_move(space, emit);
                        });
                        if (!whole && room) context.store.pick(key, 1);
                        if (!whole) return Expanded{};
                        return Expanded{count, count != 0 || blocked ? 0 : tables.stuck_checks};
                      });
}

// Logs the new ones among the states that another rank has sent.
template <class Workspace>
__global__ void __launch_bounds__(kMaxBlockThreads)
    admit_kernel(const __grid_constant__ KernelContext context, Range range, const u64* states) {
  const Store& store = context.store;
  auto space = make_workspace<Workspace>(context);
  for (u64 index = range.begin + grid_thread(); index < range.end; index += grid_threads()) {
    if (load_relaxed(store.counters->full) != 0) break;
    SW_FOR (u32 word = 0; word < space.words(); ++word) {
      space.target(word) = states[index * space.words() + word];
    }
    u64 key = 0;
    if (!space.fold_alone(key)) {
      store.report(kNodesFull);
    } else if (store.admit(key)) {
      store.write_entry(store.draw_entries(1), key);
    }
  }
}

template <class Workspace>
__global__ void __launch_bounds__(kMaxBlockThreads)
    pick_kernel(const __grid_constant__ KernelContext context, Range range, Query query) {
  const Store& store = context.store;
  auto space = make_workspace<Workspace>(context);
  for (u64 index = range.begin + grid_thread(); index < range.end; index += grid_threads()) {
    space.load(store.sources[index]);
    if (may_satisfy(context.tables, space, query)) store.pick(&store.sources[index], 1);
  }
}

template <class Workspace>
__global__ void __launch_bounds__(kMaxBlockThreads)
    mark_kernel(const __grid_constant__ KernelContext context, Range range, bool with_ends) {
  const Store& store = context.store;
  const Block block(context);
  auto space = make_workspace<Workspace>(context);
  u64 marked = 0;
  for (u64 index = range.begin + grid_thread(); index < range.end; index += grid_threads()) {
    if (store.marked_entries.test(index)) continue;
    space.load(store.sources[index]);
    bool moves = false;
    const bool reaches_mark = !for_each_successor(block.tables, space, [&](u32 /*label*/) {
      moves = true;
      u64 key = 0;
      return !(space.fold_target(key) && store.is_marked(key));
    });
    const bool can_end = reaches_mark || (with_ends && is_end(block.tables, space, moves));
    if (can_end && store.mark(index)) ++marked;
  }
  block.add_to(store.counters->marked, marked);
}

template <class Workspace>
__global__ void __launch_bounds__(kMaxBlockThreads)
    link_kernel(const __grid_constant__ KernelContext context, Range range, ReverseGraph graph) {
  const Block block(context);
  auto space = make_workspace<Workspace>(context);
  for (u64 index = range.begin + grid_thread(); index < range.end; index += grid_threads()) {
    graph.link(block.tables, context.store, space, index);
  }
}

static __global__ void __launch_bounds__(kMaxBlockThreads)
    spread_kernel(const __grid_constant__ KernelContext context, Range queue, ReverseGraph graph) {
  for (u64 place = queue.begin + grid_thread(); place < queue.end; place += grid_threads()) {
    graph.spread(context.store, place);
  }
}

// Writes each warp's least entry that satisfies the query, or kNoEntry.
template <class Workspace>
__global__ void __launch_bounds__(kMaxBlockThreads)
    select_kernel(const __grid_constant__ KernelContext context, Range range, Query query,
                  u64* least_of_warp) {
  const Store& store = context.store;
  const Block block(context);
  auto space = make_workspace<Workspace>(context);
  const LesserEntry lesser{store.sources, store.nodes.values, space.words()};
  u64 best = kNoEntry;
  for (u64 index = range.begin + grid_thread(); index < range.end; index += grid_threads()) {
    if (satisfies(block.tables, store, space, query, index)) best = lesser(best, index);
  }
  best = block.reduce_warp(best, lesser);
  if (lane() == 0) least_of_warp[grid_thread() / kWarpSize] = best;
}

// The functions below are applied by Thrust to a range of numbers.

struct RestoreEntry {
  Store store;
  u64 first;

  __device__ void operator()(u64 index) const {
    static_cast<void>(store.admit(store.sources[first + index]));
  }
};

struct RestoreNode {
  NodeStore nodes;
  __device__ void operator()(u64 index) const { nodes.restore(static_cast<u32>(index + 1)); }
};

struct UnfoldWord {
  const u64* keys;
  const u64* node_values;
  u32 width;
  u64* words;

  __device__ void operator()(u64 place) const {
    words[place] =
        state_word(node_values, width, keys[place / width], static_cast<u32>(place % width));
  }
};

struct PatchCell {
  const u64* patches;  // Pairs of a cell and its value. Two for one cell would race.
  u64* cells;

  __device__ void operator()(u64 patch) const {
    cells[patches[2 * patch]] = patches[2 * patch + 1];
  }
};

}  // namespace statewave
