// The table behind every numbering of values, terms, lists and names.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <list>
#include <memory>
#include <mutex>
#include <new>
#include <optional>
#include <utility>
#include <vector>

#include "kernels/portable.hpp"

namespace statewave {

// Adds a part to a hash. A catalogue spreads the result itself.
constexpr u64 mix_hash(u64 hash, u64 part) {
  return std::rotl((hash ^ part) * kFirstHashFactor, 29);
}

enum class Threads : u8 { kOne, kMany };

// Numbers items from 0, in the order in which they first appear. An item never moves. With many
// threads only a new item takes the lock, and the tables that were outgrown stay, for those who
// still read.
template <class Item, Threads kThreads = Threads::kOne>
class Catalogue {
 public:
  Catalogue() = default;
  Catalogue(Catalogue&& other) noexcept { *this = std::move(other); }
  Catalogue& operator=(Catalogue&& other) noexcept {
    shelves_ = std::exchange(other.shelves_, {});
    tables_ = std::exchange(other.tables_, {});
    table_ = other.table_.exchange(nullptr);
    size_ = std::exchange(other.size_, 0);
    return *this;
  }
  ~Catalogue() = default;

  // `is_same` compares an item with the value, and `keep` makes one that lasts, under the lock.
  template <class IsSame, class Keep>
  u32 intern(u64 hash, const IsSame& is_same, const Keep& keep) {
    if (const std::optional<u32> known = find(hash, is_same)) return *known;
    std::unique_lock lock(mutex_, std::defer_lock);
    if constexpr (kThreads == Threads::kMany) {
      lock.lock();
      if (const std::optional<u32> known = find(hash, is_same)) return *known;
    }
    if (size_ >= u32{1} << 31) throw std::bad_alloc();
    if (2 * u64{size_} >= cells()) grow();
    const u32 entry = size_ + 1;
    std::unique_ptr<Item[]>& shelf = shelves_[highest_bit(entry)];
    if (std::has_single_bit(entry)) shelf = std::make_unique_for_overwrite<Item[]>(entry);
    shelf[entry - std::bit_floor(entry)] = keep();
    put(tables_.back(), tag_of(hash) << 32 | entry);
    return size_++;
  }

  template <class IsSame>
  [[nodiscard]] std::optional<u32> find(u64 hash, const IsSame& is_same) const {
    const Table* const table = table_.load(std::memory_order_acquire);
    if (table == nullptr) return std::nullopt;
    const u64 tag = tag_of(hash);
    for (u64 at = tag;; ++at) {
      const u64 cell = (*table)[at & (table->size() - 1)].load(std::memory_order_acquire);
      const auto entry = static_cast<u32>(cell);
      if (entry == 0) return std::nullopt;
      if (cell >> 32 == tag && is_same((*this)[entry - 1])) return entry - 1;
    }
  }

  const Item& operator[](u32 number) const {
    const u32 entry = number + 1;
    return shelves_[highest_bit(entry)][entry - std::bit_floor(entry)];
  }

  // These two only while nothing is being added.
  [[nodiscard]] u32 size() const { return size_; }
  [[nodiscard]] u64 bytes() const {
    return size_ * sizeof(Item) + (kThreads == Threads::kMany ? 2 : 1) * cells() * sizeof(u64);
  }

 private:
  // A cell holds the upper half of a hash, and a number plus one.
  using Table = std::vector<std::atomic<u64>>;

  static u64 tag_of(u64 hash) { return hash_to_range(hash, u64{1} << 32); }

  static void put(Table& table, u64 cell) {
    u64 at = cell >> 32;
    while (table[at & (table.size() - 1)].load(std::memory_order_relaxed) != 0) ++at;
    table[at & (table.size() - 1)].store(cell, std::memory_order_release);
  }

  [[nodiscard]] u64 cells() const { return tables_.empty() ? 0 : tables_.back().size(); }

  void grow() {
    const Table* const full = table_;
    Table& larger = tables_.emplace_back(full == nullptr ? 4 : 2 * full->size());
    if (full != nullptr) {
      for (const std::atomic<u64>& cell : *full) {
        if (cell != 0) put(larger, cell);
      }
      if constexpr (kThreads == Threads::kOne) tables_.pop_front();
    }
    table_.store(&larger, std::memory_order_release);
  }

  std::mutex mutex_;
  std::array<std::unique_ptr<Item[]>, 32> shelves_;  // Each is twice as long as the one before.
  std::list<Table> tables_;
  std::atomic<Table*> table_ = nullptr;  // The last of them.
  u32 size_ = 0;
};

}  // namespace statewave
