// Generates the successors of a range of states into batches, a vector at a time.
// Included once for each instruction set, hence Highway's toggling guard.
#if defined(STATEWAVE_GENERATOR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef STATEWAVE_GENERATOR_INL
#undef STATEWAVE_GENERATOR_INL
#else
#define STATEWAVE_GENERATOR_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <utility>

#include "kernels/cpu/admission-inl.hpp"
#include "kernels/successors.hpp"

HWY_BEFORE_NAMESPACE();
namespace statewave::HWY_NAMESPACE {

// One state of the worker's tile, as a workspace.
template <u32 kWords>
class TileWorkspace {
 public:
  TileWorkspace(Worker& worker, u32 words, u64 state)
      : source_(worker.tile.data() + state), target_(worker.scratch.data()), words_(words) {}

  [[nodiscard]] u32 words() const { return kWords != 0 ? kWords : words_; }
  [[nodiscard]] u64 source(u32 word) const {
    return source_[kWords == 1 ? 0 : word * Worker::kTile];
  }
  u64& target(u32 word) { return kWords == 1 ? only_target_ : target_[word]; }

  void reset_target() {
    for (u32 word = 0; word < words(); ++word) target(word) = source(word);
  }

 private:
  const u64* source_;
  u64* target_;
  u64 only_target_ = 0;
  u32 words_;
};

// kWords is the width of a state where every row spans all of it, and 0 for any other width. The
// consumer picks the states to expand and takes each batch.
template <u32 kWords, class Consumer>
class Generator {
 public:
  Generator(const TableView& tables, const Store& store, Worker& worker, Consumer& consumer)
      : tables_(tables), store_(store), worker_(worker), consumer_(consumer) {}

  void run(Range range) {
    if (load_relaxed(store_.counters->full) != 0) return;
    while (range.size() != 0) {
      load_tile(range);
      if (!(suits_sweep() ? sweep_rows() : look_up_rows()) || !finish_tile()) return;
    }
    flush();
  }

 private:
  static constexpr u64 kLanes = hn::MaxLanes(Lanes());
  static constexpr u32 kMostSweptRows = 256;

  using RowTerms = std::array<std::array<u64, kTermCount>, kWholeRowWords>;

  [[nodiscard]] u32 words() const { return kWords != 0 ? kWords : tables_.words; }

  HWY_NOINLINE bool flush() { return consumer_.take_batch(words(), std::exchange(count_, 0)); }

  // Takes the next states off the range.
  void load_tile(Range& range) {
    u64* const tile = worker_.tile.data();
    u64 size = 0;
    if constexpr (Consumer::kTracksSources) {
      for (; range.begin < range.end && size < Worker::kTile; ++range.begin) {
        if (consumer_.wants(range.begin)) entries_[size++] = range.begin;
      }
      for (u64 i = 0; i < size; ++i) tile[i] = store_.sources[entries_[i]];
    } else {
      size = std::min(Worker::kTile, range.size());
      std::copy_n(&store_.sources[range.begin], size, tile);
      range.begin += size;
    }
    tile_size_ = size;
    unfold_tile(store_.nodes.values, tile, words(), size);
    moved_ = 0;
  }

  // Few rows are quicker tried on all states than looked up for each.
  [[nodiscard]] bool suits_sweep() const {
    return kWords != 0 && kLanes >= 4 && tile_size_ == Worker::kTile &&
           tables_.row_labels.size <= kMostSweptRows;
  }

  // Tries each row on the whole tile, with the row's terms in registers.
  HWY_NOINLINE bool sweep_rows() {
    for (u32 row = 0; row < tables_.row_labels.size; ++row) {
      RowTerms terms{};
      for (u32 word = 0; word < kWords; ++word) {
        for (const Term term : {kMask, kValue, kKeep, kFlip}) {
          terms[word][term] = tables_.term(word, term)[row];
        }
      }
      const bool is_padding = (terms[0][kValue] & ~terms[0][kMask]) != 0;
      const u64 states = is_padding ? 0 : match_tile(terms);
      if (states == 0) continue;
      moved_ |= states;
      worker_.fired_rows[row] |= 1;
      rewrite_tile(terms, states);
      if (count_ >= worker_.batch && !flush()) return false;
    }
    return true;
  }

  // One word of the tile's states from `first` on, under a mask.
  [[nodiscard]] HWY_INLINE static hn::Vec<Lanes> masked(const u64* tile, u32 word, u64 first,
                                                        u64 mask) {
    return hn::And(hn::LoadU(Lanes(), tile + word * Worker::kTile + first), hn::Set(Lanes(), mask));
  }

  // A bit for each state that the row applies to.
  [[nodiscard]] HWY_INLINE u64 match_tile(const RowTerms& terms) const {
    const u64* const tile = worker_.tile.data();
    u64 states = 0;
#pragma GCC unroll 8
    for (u64 first = 0; first < Worker::kTile; first += kLanes) {
      const auto matches = [&](u32 word) HWY_ATTR {
        return hn::Eq(masked(tile, word, first, terms[word][kMask]),
                      hn::Set(Lanes(), terms[word][kValue]));
      };
      auto match = matches(0);
      for (u32 word = 1; word < kWords; ++word) match = hn::And(match, matches(word));
      states |= u64{mask_bits(match)} << first;
    }
    return states;
  }

  HWY_INLINE void rewrite_tile(const RowTerms& terms, u64 states) {
    const Lanes lanes;
    const u64* const tile = worker_.tile.data();
    u64* const columns = worker_.columns.data();
    const u64 stride = worker_.stride;
    Requests requests = consumer_.requests();
    u64 count = count_;
#pragma GCC unroll 8
    for (u64 first = 0; first < Worker::kTile; first += kLanes) {
      const u8 bits[8] = {static_cast<u8>(states >> first & ((1U << kLanes) - 1))};
      const auto match = hn::LoadMaskBits(lanes, bits);
      requests.issue();
      for (u32 word = 0; word < kWords; ++word) {
        const auto target = hn::Xor(masked(tile, word, first, terms[word][kKeep]),
                                    hn::Set(lanes, terms[word][kFlip]));
        hn::StoreU(compress(target, match), lanes, columns + word * stride + count);
      }
      if constexpr (Consumer::kTracksSources) {
        hn::StoreU(compress(hn::LoadU(lanes, &entries_[first]), match), lanes,
                   worker_.sources.data() + count);
      }
      count += count_bits(bits[0]);
    }
    consumer_.requests() = requests;
    count_ = count;
  }

  bool look_up_rows() {
    for (const RowGroup& group : tables_[tables_.row_groups]) {
      if (!add_rows(group)) return false;
    }
    return true;
  }

  // A vector of rows against each state, with one group's constants in registers. No branch depends
  // on which rows match: the matching successors are moved to the front of a vector, which is
  // stored whole. Lanes past the candidates need no mask, since they hold rows for other values of
  // the lead, or padding.
  HWY_NOINLINE bool add_rows(const RowGroup& group) {
    const Lanes lanes;
    const u32 span = kWords != 0 ? kWords : group.span;
    const auto word_at = [&](u32 place) { return u64{kWords != 0 ? place : group.words[place]}; };
    const u32* const offsets = tables_[tables_.numbers].first + group.index;
    const u64* const terms = tables_.term(0, kMask);
    const u64 term_stride = tables_.term_stride();
    const u64* const tile = worker_.tile.data();
    const u64* const leads = tile + (kWords == 1 ? 0 : group.lead.word * Worker::kTile);
    u64* const columns = worker_.columns.data();
    u32* const fired = worker_.fired_rows.data();
    const u64 stride = worker_.stride;
    const u64 batch = worker_.batch;
    const u64 size = tile_size_;
    const u64 shift = group.lead.shift;
    const u64 mask = group.lead.mask;
    u64 count = count_;
    u64 moved = 0;
    Requests requests = consumer_.requests();

    for (u64 i = 0; i < size; ++i) {
      const u32* range = offsets + (leads[i] >> shift & mask);
      const auto source = [&](u64 word)
                              HWY_ATTR { return hn::Set(lanes, tile[word * Worker::kTile + i]); };
      u64 row = range[0];
      const u64 end = range[1];
      do {
        const auto term = [&](u64 place, Term which) HWY_ATTR {
          return hn::LoadU(lanes, terms + (place * kTermCount + which) * term_stride + row);
        };
        const auto matches = [&](u32 place) HWY_ATTR {
          return hn::Eq(hn::And(source(word_at(place)), term(place, kMask)), term(place, kValue));
        };
        requests.issue();
        auto match = matches(0);
        for (u32 place = 1; place < span; ++place) match = hn::And(match, matches(place));
        const u32 bits = mask_bits(match);
        if (kWords == 1 || bits != 0) {
          for (u64 word = 0; kWords == 0 && word < words(); ++word) {
            hn::StoreU(source(word), lanes, columns + word * stride + count);
          }
          for (u32 place = 0; place < span; ++place) {
            const auto kept = hn::And(source(word_at(place)), term(place, kKeep));
            hn::StoreU(compress(hn::Xor(kept, term(place, kFlip)), match), lanes,
                       columns + word_at(place) * stride + count);
          }
          if constexpr (Consumer::kTracksSources) {
            hn::StoreU(hn::Set(lanes, entries_[i]), lanes, worker_.sources.data() + count);
          }
          moved |= u64{bits != 0} << i;
          if (HWY_UNLIKELY((bits & ~fired[row]) != 0)) fired[row] |= bits;
          count += count_bits(bits);
          if (HWY_UNLIKELY(count >= batch)) {
            count_ = count;
            consumer_.requests() = requests;
            if (!flush()) return false;
            requests = consumer_.requests();
            count = 0;
          }
        }
        row += hn::Lanes(lanes);
      } while (HWY_UNLIKELY(row < end));
    }
    count_ = count;
    moved_ |= moved;
    consumer_.requests() = requests;
    return true;
  }

  // What rows cannot do, a state at a time. A model of rows alone comes here only with dead ends.
  bool finish_tile() {
    const bool every_state = tables_.move_groups.size != 0 || consumer_.inspects_moving_states();
    for (u64 left = every_state ? ~u64{0} : ~moved_; left != 0; left &= left - 1) {
      const auto i = static_cast<u64>(std::countr_zero(left));
      if (i >= tile_size_) break;
      TileWorkspace<kWords> space(worker_, tables_.words, i);
      if (!add_rules(space, i)) return false;
      consumer_.finish_state(entries_[i], space, (moved_ >> i & 1) != 0);
    }
    return true;
  }

  HWY_INLINE bool add_rules(TileWorkspace<kWords>& space, u64 i) {
    const auto add = [&](u32 label) {
      for (u32 word = 0; word < words(); ++word) {
        worker_.columns[word * worker_.stride + count_] = space.target(word);
      }
      if constexpr (Consumer::kTracksSources) worker_.sources[count_] = entries_[i];
      moved_ |= u64{1} << i;
      worker_.fired_labels[label] = 1;
      return ++count_ < worker_.batch || flush();
    };
    return for_each_rule_successor(tables_, space, add);
  }

  const TableView tables_;
  const Store& store_;
  Worker& worker_;
  Consumer& consumer_;
  u64 count_ = 0;  // Successors in the batch.
  u64 tile_size_ = 0;
  std::array<u64, Worker::kTile> entries_{};  // While marking, the log index of each state.
  u64 moved_ = 0;                             // A bit for each that has a successor.
};

template <class Consumer>
HWY_INLINE void generate(const TableView& tables, const Store& store, Worker& worker, Range range,
                         Consumer& consumer) {
  static_assert(kWholeRowWords == 2, "each width with whole rows has a generator of its own");
  if (tables.words == 1) {
    Generator<1, Consumer>(tables, store, worker, consumer).run(range);
  } else if (tables.words == 2) {
    Generator<2, Consumer>(tables, store, worker, consumer).run(range);
  } else {
    Generator<0, Consumer>(tables, store, worker, consumer).run(range);
  }
}

}  // namespace statewave::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
