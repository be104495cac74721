// Numbers the values of a slot as they turn up, for all threads of an evaluator.
#pragma once

#include <array>
#include <atomic>
#include <list>
#include <memory>
#include <mutex>
#include <new>
#include <vector>

#include "kernels/portable.hpp"

namespace statewave {

// An item is a small handle on a value. Only a new one takes the lock. The tables that were
// outgrown stay, for those who still read.
template <class Item>
class Catalogue {
 public:
  // `is_same` compares an item with the value, and `keep` makes one that lasts, under the lock.
  template <class IsSame, class Keep>
  u32 intern(u64 hash, IsSame is_same, Keep keep) {
    const u64 tag = hash_to_range(hash, u64{1} << 32);
    if (const u32 known = find(tag, is_same); known != 0) return known - 1;
    const std::scoped_lock lock(mutex_);
    if (const u32 known = find(tag, is_same); known != 0) return known - 1;
    if (size_ >= u32{1} << 31) throw std::bad_alloc();
    const u32 entry = size_ + 1;

    if (const Table& full = *table_; 2 * u64{size_} >= full.size()) {
      Table& larger = tables_.emplace_back(2 * full.size());
      for (const std::atomic<u64>& cell : full) {
        if (cell != 0) put(larger, cell);
      }
      table_.store(&larger, std::memory_order_release);
    }
    std::unique_ptr<Item[]>& shelf = shelves_[highest_bit(entry)];
    if (std::has_single_bit(entry)) shelf = std::make_unique_for_overwrite<Item[]>(entry);
    shelf[entry - std::bit_floor(entry)] = keep();
    put(*table_, tag << 32 | entry);
    return size_++;
  }

  Item operator[](u32 number) const {
    const u32 entry = number + 1;
    return shelves_[highest_bit(entry)][entry - std::bit_floor(entry)];
  }

  // These two only while nothing is being added.
  [[nodiscard]] u32 size() const { return size_; }
  [[nodiscard]] u64 bytes() const {
    return size_ * sizeof(Item) + 2 * table_.load()->size() * sizeof(u64);
  }

 private:
  // A cell holds the upper half of a hash, and a number plus one.
  using Table = std::vector<std::atomic<u64>>;

  // The number plus one, or zero.
  template <class IsSame>
  [[nodiscard]] u32 find(u64 tag, IsSame& is_same) const {
    const Table& table = *table_.load(std::memory_order_acquire);
    for (u64 at = tag;; ++at) {
      const u64 cell = table[at & (table.size() - 1)].load(std::memory_order_acquire);
      const auto entry = static_cast<u32>(cell);
      if (entry == 0 || (cell >> 32 == tag && is_same((*this)[entry - 1]))) return entry;
    }
  }

  static void put(Table& table, u64 cell) {
    u64 at = cell >> 32;
    while (table[at & (table.size() - 1)].load(std::memory_order_relaxed) != 0) ++at;
    table[at & (table.size() - 1)].store(cell, std::memory_order_release);
  }

  std::mutex mutex_;
  std::array<std::unique_ptr<Item[]>, 32> shelves_;  // Each is twice as long as the one before.
  std::list<Table> tables_;
  std::atomic<Table*> table_ = &tables_.emplace_back(4);
  u32 size_ = 0;
};

}  // namespace statewave
