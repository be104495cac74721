// Numbering of lists: states, sets of states and signatures.
#pragma once

#include <algorithm>
#include <new>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "kernels/portable.hpp"

namespace statewave::explore {

inline constexpr u32 kNone = ~u32{0};

// Numbers lists from 0, in the order in which they first appear.
class Lists {
 public:
  using List = std::span<const u32>;

  // Its number, and whether it is new. A new one voids the lists that were handed out.
  std::pair<u32, bool> intern(List list) {
    const u32 hash = hash_of(list);
    Cell& cell = cells_[place_of(list, hash)];
    if (cell.number != kNone) return {cell.number, false};
    const u32 number = size();
    if (number == kNone / 2) throw std::bad_alloc();
    items_.insert(items_.end(), list.begin(), list.end());
    first_.push_back(items_.size());
    cell = {hash, number};
    if (size() > cells_.size() / 2) grow();
    return {number, true};
  }

  [[nodiscard]] std::optional<u32> find(List list) const {
    const u32 number = cells_[place_of(list, hash_of(list))].number;
    return number == kNone ? std::nullopt : std::optional(number);
  }

  List operator[](u32 number) const {
    return List(items_).subspan(first_[number], first_[number + 1] - first_[number]);
  }

  [[nodiscard]] u32 size() const { return static_cast<u32>(first_.size() - 1); }
  [[nodiscard]] u64 bytes() const {
    return sizeof(u32) * items_.size() + sizeof(u64) * first_.size() + sizeof(Cell) * cells_.size();
  }

 private:
  struct Cell {
    u32 hash = 0;
    u32 number = kNone;
  };

  static u32 hash_of(List list) {
    u64 hash = list.size();
    for (const u32 item : list) hash = (std::rotl(hash, 23) + item) * kFirstHashFactor;
    return static_cast<u32>(hash_to_range(hash, u64{1} << 32));
  }

  [[nodiscard]] u64 place_of(List list, u32 hash) const {
    for (u64 place = hash;; ++place) {
      place &= cells_.size() - 1;
      const Cell cell = cells_[place];
      if (cell.number == kNone) return place;
      if (cell.hash == hash && std::ranges::equal((*this)[cell.number], list)) return place;
    }
  }

  void grow() {
    for (const Cell cell : std::exchange(cells_, std::vector<Cell>(2 * cells_.size()))) {
      if (cell.number != kNone) cells_[place_of((*this)[cell.number], cell.hash)] = cell;
    }
  }

  std::vector<u32> items_;
  std::vector<u64> first_{0};
  std::vector<Cell> cells_ = std::vector<Cell>(16);
};

template <class Item>
void sort_and_drop_repeats(std::vector<Item>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace statewave::explore
