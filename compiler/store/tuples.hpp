// Numbering of lists of numbers: states, sets, terms and the contents of queues.
#pragma once

#include <algorithm>
#include <span>

#include "compiler/store/catalogue.hpp"

namespace statewave {

template <class Cell, Threads kThreads>
class TupleStore {
 public:
  using Tuple = std::span<const Cell>;

  u32 intern(Tuple tuple) {
    return catalogue_.intern(hash_of(tuple), equal_to(tuple), [&] { return keep(tuple); });
  }
  u32 intern(std::initializer_list<Cell> tuple) {
    return intern(Tuple(tuple.begin(), tuple.end()));
  }

  // Its number, and whether it is new.
  std::pair<u32, bool> insert(Tuple tuple)
    requires(kThreads == Threads::kOne)
  {
    const u32 next = size();
    const u32 number = intern(tuple);
    return {number, number == next};
  }

  [[nodiscard]] std::optional<u32> find(Tuple tuple) const {
    return catalogue_.find(hash_of(tuple), equal_to(tuple));
  }

  // It lasts as long as the store.
  Tuple operator[](u32 number) const { return tuple_at(catalogue_[number]); }

  [[nodiscard]] u32 size() const { return catalogue_.size(); }
  [[nodiscard]] u64 bytes() const { return catalogue_.bytes() + allocated_ * sizeof(Cell); }

 private:
  // A tuple is kept after its length.
  static Tuple tuple_at(const Cell* kept) { return {kept + 1, static_cast<std::size_t>(*kept)}; }

  static u64 hash_of(Tuple tuple) {
    u64 hash = mix_hash(1, tuple.size());
    for (const Cell cell : tuple) hash = mix_hash(hash, static_cast<u64>(cell));
    return hash;
  }

  static auto equal_to(Tuple tuple) {
    return [tuple](const Cell* kept) { return std::ranges::equal(tuple_at(kept), tuple); };
  }

  const Cell* keep(Tuple tuple) {
    constexpr u64 kLargestBlock = 1 << 16;
    if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() <= tuple.size()) {
      const u64 size = std::max<u64>(tuple.size() + 1, std::min(allocated_, kLargestBlock));
      blocks_.emplace_back().reserve(size);
      allocated_ += size;
    }
    std::vector<Cell>& block = blocks_.back();
    const Cell* const kept = &block.emplace_back(tuple.size());
    block.resize(block.size() + tuple.size());  // The tuple may be a part of this block.
    std::ranges::copy(tuple, block.end() - std::ssize(tuple));
    return kept;
  }

  Catalogue<const Cell*, kThreads> catalogue_;
  std::vector<std::vector<Cell>> blocks_;  // None grows past what it has reserved.
  u64 allocated_ = 0;
};

using Tuples = TupleStore<u32, Threads::kOne>;

}  // namespace statewave
