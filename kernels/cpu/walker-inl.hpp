// A wave over tables on demand: a tile of states goes down each tree together.
// Included once for each instruction set, hence Highway's toggling guard.
#if defined(STATEWAVE_WALKER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef STATEWAVE_WALKER_INL
#undef STATEWAVE_WALKER_INL
#else
#define STATEWAVE_WALKER_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <utility>

#include "kernels/cpu/admission-inl.hpp"
#include "kernels/cpu/generator-inl.hpp"
#include "kernels/trees.hpp"

HWY_BEFORE_NAMESPACE();
namespace statewave::HWY_NAMESPACE {

// kWords is 1 for states of one word, and 0 for any other width.
template <u32 kWords>
class Walker {
 public:
  Walker(const TableView& tables, const Store& store, Worker& worker)
      : tables_(tables), store_(store), worker_(worker), admission_{store, worker} {}

  void run(Range range) {
    bool room = load_relaxed(store_.counters->full) == 0;
    for (u64 first = range.begin; room && first < range.end; first += kTile) {
      room = walk_tile(&store_.sources[first], std::min(kTile, range.end - first));
    }
    if (room && count_ != 0) flush();
    admission_.finish();
    fetch_add(store_.counters->transitions, transitions_);
    if (stuck_) fetch_or(store_.counters->failed_checks, tables_.stuck_checks);
  }

 private:
  static constexpr u64 kTile = Worker::kTile;
  static constexpr u32 kFewStates = 2;
  static_assert(kTile == BitPlanes::kSide, "a word has a bit for each state of a tile");

  struct Crowd {
    u64 link;
    u64 states;
  };

  // Where some states of the tile stand in a tree, with room for a vector past the end.
  struct Places {
    u64 links[kTile + kRowPadding];
    u64 states[kTile + kRowPadding];
  };

  [[nodiscard]] u32 words() const { return kWords != 0 ? kWords : tables_.words; }

  HWY_NOINLINE bool flush() { return admission_.take_batch(words(), std::exchange(count_, 0)); }

  bool walk_tile(const u64* keys, u64 size) {
    std::copy_n(keys, size, worker_.tile.data());
    unfold_tile(store_.nodes.values, worker_.tile.data(), words(), size);
    std::fill_n(moves_, size, 0);
    worker_.planes.forget();
    waiting_ = blocked_ = 0;
    const u64 all = size < kTile ? (u64{1} << size) - 1 : ~u64{0};
    for (const u64 root : tables_.roots()) {
      if (root != Link::kEmptyLeaf && !walk_tree({root}, all)) return false;
      if (waiting_ == all) break;
    }

    // The successors that a waiting state gave are real ones, and do no harm.
    u64 picked[kTile];
    u64 picks = 0;
    for (u64 state = 0; state < size; ++state) {
      if ((waiting_ >> state & 1) != 0) {
        picked[picks++] = keys[state];
        continue;
      }
      transitions_ += moves_[state];
      stuck_ |= moves_[state] == 0 && (blocked_ >> state & 1) == 0;
    }
    if (picks != 0) store_.pick(picked, picks);
    return true;
  }

  // Many states at a narrow branch go on as sets of bits. The others are left to `descend`.
  HWY_INLINE bool walk_tree(Link root, u64 all) {
    u64 open = 0;
    crowds_[0] = {root.bits, all};
    for (u64 crowds = 1; crowds != 0;) {
      const auto [bits, states] = crowds_[--crowds];
      const Link link{bits};
      if (!link.is_branch()) {
        if (!arrive(link, states)) return false;
      } else if (count_bits(states) > link.mask() + kFewStates) {
        crowds = divide(link, states, crowds);
      } else {
        for (u64 left = states; left != 0; left &= left - 1, ++open) {
          open_.links[open] = link.bits;
          open_.states[open] = static_cast<u64>(std::countr_zero(left));
        }
      }
    }
    const u64 ends = descend(open);
    for (u64 i = 0; i < ends; ++i) {
      if (!arrive({ends_.links[i]}, u64{1} << ends_.states[i])) return false;
    }
    return true;
  }

  // Neighbours with the same link stay together, as do those that pass a guard.
  HWY_INLINE u64 divide(Link branch, u64 states, u64 crowds) {
    const u64* planes =
        worker_.planes.of_word(branch.word(), &worker_.tile[branch.word() * kTile]) +
        branch.shift();
    u64 parts[kTile];
    parts[0] = states;
    for (u32 count = 1; count <= branch.mask(); count *= 2, ++planes) {
      for (u32 value = 0; value < count; ++value) {
        parts[count + value] = parts[value] & *planes;
        parts[value] &= ~*planes;
      }
    }
    u64 last = Link::kEmptyLeaf;
    for (u32 value = 0; value <= branch.mask(); ++value) {
      const u64 child = tables_.trees[branch.cell() + value];
      if (child == Link::kEmptyLeaf || parts[value] == 0) continue;
      if (std::exchange(last, child) != child) crowds_[crowds++] = {child, 0};
      crowds_[crowds - 1].states |= parts[value];
    }
    return crowds;
  }

  // Takes every open state one step further, until none is at a branch, and returns how many have
  // ended elsewhere than at the empty leaf. No jump depends on a single state.
  HWY_INLINE u64 descend(u64 open) {
    const u64* const trees = tables_.trees;
    const u64* const tile = worker_.tile.data();
    u64 ends = 0;
    while (open != 0) {
      const u64 before = std::exchange(open, 0);
      for (u64 i = 0; i < before; ++i) {
        const u64 state = open_.states[i];
        const Link branch{open_.links[i]};
        const Link link{
            trees[branch.child(tile[kWords == 1 ? state : branch.word() * kTile + state])]};
        open_.links[open] = ends_.links[ends] = link.bits;
        open_.states[open] = ends_.states[ends] = state;
        open += u64{link.is_branch()};
        ends += u64{!link.is_branch()} & u64{link.bits != Link::kEmptyLeaf};
      }
    }
    return ends;
  }

  HWY_INLINE bool arrive(Link link, u64 states) {
    const Leaf leaf{tables_.trees + link.cell()};  // That of a missing link is empty.
    const u32 moves = leaf.moves();
    if (link.bits == Link::kMissing) waiting_ |= states;
    if (leaf.blocks()) blocked_ |= states;
    if (moves == 0) return true;
    for (; states != 0; states &= states - 1) {
      const auto state = static_cast<u64>(std::countr_zero(states));
      moves_[state] += moves;
      if (!add_moves(leaf, state)) return false;
    }
    return true;
  }

  HWY_INLINE bool add_moves(Leaf leaf, u64 state) {
    TileWorkspace<kWords> space(worker_, tables_.words, state);
    const auto add = [&](u32 /*label*/) {
      for (u32 word = 0; word < words(); ++word) {
        worker_.columns[word * worker_.stride + count_] = space.target(word);
      }
      return ++count_ < worker_.batch || flush();
    };
    return leaf.for_each_move(space, add);
  }

  const TableView& tables_;
  const Store& store_;
  Worker& worker_;
  Admission admission_;
  u64 count_ = 0;  // Successors in the batch.
  u64 transitions_ = 0;
  bool stuck_ = false;
  u64 waiting_ = 0;  // These two have a bit for each state of the tile.
  u64 blocked_ = 0;
  // NOLINTBEGIN(*.UninitializedObject): written before they are read, and a level may be one state.
  u64 moves_[kTile];
  Crowd crowds_[kTile];
  Places open_;
  Places ends_;
  // NOLINTEND(*.UninitializedObject)
};

}  // namespace statewave::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
