// The packed form of a model: one position-independent image, and views of it. See
// docs/architecture.md for how the compiler chooses between rows and rules.
#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <utility>
#include <vector>

#include "kernels/portable.hpp"

namespace statewave {

// Where a slot lies in a state. A slot never straddles two words.
struct Field {
  u32 word = 0;
  u32 shift = 0;
  u32 mask = 0;  // Before shifting. Zero for a slot with one value.

  [[nodiscard]] SW_SHARED u32 read(u64 bits) const {
    return static_cast<u32>(bits >> shift) & mask;
  }
  [[nodiscard]] SW_SHARED u64 place(u32 value) const { return u64{value} << shift; }
};

// A row is a transition in its cheapest form. For each word w that it touches, it asks that
// (w & mask) == value and gives (w & keep) ^ flip. Each term is an array over all rows, so that a
// vector register tests several rows at once.
enum Term : u8 { kMask, kValue, kKeep, kFlip, kTermCount };

inline constexpr u32 kMaxRowSpan = 4;     // Words that one row may touch.
inline constexpr u32 kWholeRowWords = 2;  // Up to this width, every row spans the whole state.
inline constexpr u32 kRowPadding = 8;     // The fewest rows that never match after a group.

// Rows that touch the same words, indexed by the value v of a leading slot: the candidates are
// rows numbers[index + v] up to numbers[index + v + 1]. Each row tests the lead itself as well.
struct RowGroup {
  Field lead;
  u32 index = 0;
  u32 span = 0;
  u32 words[kMaxRowSpan] = {};
};

enum class Op : u8 {
  kMove,     // Branch over the table's rows for the slot's value, and write each result.
  kPresent,  // Stop unless the table has a row for the slot's value.
  kAbsent,   // Stop if it has one.
};

// One step of a rule. With `sorted_keys` zero the results for value v are numbers[numbers[index +
// v]] up to numbers[numbers[index + v + 1]]. Otherwise `index` starts that many sorted keys,
// followed by as many results.
struct PackedStep {
  Field field;
  u32 index = 0;
  u32 sorted_keys = 0;
  Op op = Op::kMove;
};

struct PackedRule {
  u32 first_step = 0;
  u32 end_step = 0;
  u32 outcome = 0;         // A transition's label, or a fault's check.
  bool contested = false;  // Another rule may give the same label and target.
};

// Rules indexed like the rows of a RowGroup. The range holds rule numbers, within `numbers`.
struct RuleGroup {
  Field lead;
  u32 index = 0;
};

// An array inside the image.
template <class T>
struct Section {
  u64 offset = 0;
  u32 size = 0;
};

template <class T>
struct Slice {
  const T* first;
  const T* last;

  [[nodiscard]] SW_SHARED const T* begin() const { return first; }
  [[nodiscard]] SW_SHARED const T* end() const { return last; }
  [[nodiscard]] SW_SHARED u32 size() const { return static_cast<u32>(last - first); }
  [[nodiscard]] SW_SHARED bool empty() const { return first == last; }
  SW_SHARED const T& operator[](u64 place) const { return first[place]; }
};

struct TableHeader {
  u32 words = 1;             // Width of a state.
  u32 labels = 0;            // Labels run from 0 to this.
  u32 max_changed_bits = 0;  // No transition changes more bits of a state.
  u64 stuck_checks = 0;      // The checks, a bit each, that fail where nothing can happen.
  u64 refusal_checks = 0;    // Those that fail where a state refuses what it should accept.
  Field demander;            // The slot whose value says what that is, as `refuses` reads it.
  u32 demand_index = 0;
  u32 unstable_labels = 0;  // A state with a transition whose label is below this refuses nothing.
  bool on_demand = false;   // The rules are the trees of trees.hpp, and the image is empty.
  u32 tree_rules = 0;
  Section<u64> terms;
  Section<u32> row_labels;
  Section<u32> numbers;
  Section<RowGroup> row_groups;
  Section<PackedStep> steps;
  Section<PackedRule> rules;
  Section<RuleGroup> move_groups;
  Section<RuleGroup> fault_groups;
  Section<RuleGroup> final_groups;
};

// The header with a copy of the image, wherever that lies: host, device or shared memory.
struct TableView : TableHeader {
  const std::byte* image = nullptr;
  const u64* trees = nullptr;

  [[nodiscard]] SW_SHARED Slice<u64> roots() const { return {trees + 1, trees + 1 + tree_rules}; }

  template <class T>
  SW_SHARED Slice<T> operator[](Section<T> section) const {
    const T* first = reinterpret_cast<const T*>(image + section.offset);
    return {first, first + section.size};
  }

  // The distance between two arrays of terms.
  [[nodiscard]] SW_SHARED u64 term_stride() const { return row_labels.size; }

  // One term of every row, for the word at `place` in the row's group.
  [[nodiscard]] SW_SHARED const u64* term(u32 place, Term which) const {
    return (*this)[terms].first + (u64{place} * kTermCount + which) * term_stride();
  }

  // The numbers listed for `value` by the offsets at `index`.
  [[nodiscard]] SW_SHARED Slice<u32> listed(u32 index, u32 value) const {
    const u32* all = (*this)[numbers].first;
    return {all + all[index + value], all + all[index + value + 1]};
  }
};

// Rows start on a cache line, so that a vector of them is one access and not two.
template <class T>
struct LineAllocator {
  using value_type = T;
  static constexpr std::align_val_t kAlignment{64};

  T* allocate(std::size_t count) {
    return static_cast<T*>(operator new(count * sizeof(T), kAlignment));
  }
  void deallocate(T* memory, std::size_t /*count*/) { operator delete(memory, kAlignment); }
  bool operator==(const LineAllocator& /*other*/) const { return true; }
};

using ImageBytes = std::vector<std::byte, LineAllocator<std::byte>>;

// The cells of trees.hpp, which change between waves. Within one epoch cells are only appended or
// patched, so that a copy can follow cheaply. A cell is patched from missing, and a root once more
// if its table retires.
struct TreeImage {
  std::vector<u64> cells;
  std::vector<u32> patched;
  u64 epoch = 0;
};

// Tells the keeper of a copy what has changed since it last asked.
class TreeFollower {
 public:
  struct Changes {
    u64 first_new = 0;         // The cells from here on are to be copied whole.
    std::vector<u64> patches;  // Pairs of an earlier cell and its value. No cell comes twice.
  };

  Changes follow(const TreeImage& image) {
    if (std::exchange(epoch_, image.epoch) != image.epoch) cells_ = patches_ = 0;
    Changes changes{std::exchange(cells_, image.cells.size()), {}};
    std::vector<u32> earlier;
    for (; patches_ < image.patched.size(); ++patches_) {
      if (image.patched[patches_] < changes.first_new) earlier.push_back(image.patched[patches_]);
    }
    std::sort(earlier.begin(), earlier.end());
    earlier.erase(std::unique(earlier.begin(), earlier.end()), earlier.end());
    for (const u32 cell : earlier) {
      changes.patches.insert(changes.patches.end(), {cell, image.cells[cell]});
    }
    return changes;
  }

 private:
  u64 epoch_ = 0;
  u64 cells_ = 0;
  u64 patches_ = 0;
};

struct PackedTables {
  TableHeader header;
  ImageBytes image;  // A whole number of 64-bit words.
  TreeImage trees;

  [[nodiscard]] TableView view() const { return {header, image.data(), trees.cells.data()}; }
};

}  // namespace statewave
