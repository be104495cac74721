#include "compiler/network/tuples.hpp"

#include <xxhash.h>

#include <algorithm>
#include <utility>

namespace statewave {

u32 Tuples::intern(Tuple tuple) {
  if (2 * tuples_.size() >= cells_.size()) grow();
  const auto hash = static_cast<u32>(XXH3_64bits(tuple.data(), tuple.size_bytes()));
  const std::size_t mask = cells_.size() - 1;
  std::size_t at = hash & mask;
  for (; cells_[at].successor != 0; at = (at + 1) & mask) {
    const u32 number = cells_[at].successor - 1;
    if (cells_[at].hash == hash && std::ranges::equal(tuples_[number], tuple)) return number;
  }
  tuples_.push_back(keep(tuple));
  cells_[at] = {hash, size()};
  return size() - 1;
}

void Tuples::grow() {
  std::vector<Cell> larger(std::max<std::size_t>(16, 2 * cells_.size()));
  const std::size_t mask = larger.size() - 1;
  for (const Cell cell : cells_) {
    if (cell.successor == 0) continue;
    std::size_t at = cell.hash & mask;
    while (larger[at].successor != 0) at = (at + 1) & mask;
    larger[at] = cell;
  }
  cells_ = std::move(larger);
}

Tuples::Tuple Tuples::keep(Tuple tuple) {
  constexpr std::size_t kLargestBlock = std::size_t{1} << 18;
  if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() < tuple.size()) {
    const std::size_t last = blocks_.empty() ? 32 : blocks_.back().capacity();
    blocks_.emplace_back().reserve(std::max(tuple.size(), std::min(2 * last, kLargestBlock)));
  }
  std::vector<u32>& block = blocks_.back();
  for (const u32 item : tuple) block.push_back(item);
  return Tuple(block).last(tuple.size());
}

}  // namespace statewave
