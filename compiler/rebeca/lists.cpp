#include "compiler/rebeca/lists.hpp"

#include <algorithm>

namespace statewave::rebeca {

u32 Lists::intern(std::span<const Cell> cells) {
  u64 hash = cells.size();
  for (const Cell cell : cells)
    hash = std::rotl((hash ^ static_cast<u64>(cell)) * kFirstHashFactor, 29);
  return catalogue_.intern(
      hash, [&](const Cell* kept) { return std::ranges::equal(cells_at(kept), cells); },
      [&] { return keep(cells); });
}

const Cell* Lists::keep(std::span<const Cell> cells) {
  constexpr u64 kLargestBlock = 1 << 16;
  if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() <= cells.size()) {
    const u64 size = std::max<u64>(cells.size() + 1, std::min(allocated_, kLargestBlock));
    blocks_.emplace_back().reserve(size);
    allocated_ += size;
  }
  std::vector<Cell>& block = blocks_.back();
  const Cell* const kept = &block.emplace_back(cells.size());
  block.insert(block.end(), cells.begin(), cells.end());
  return kept;
}

}  // namespace statewave::rebeca
