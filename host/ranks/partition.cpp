#include "host/ranks/partition.hpp"

#include <algorithm>
#include <numeric>

namespace statewave {

u64 Partition::size() const {
  return std::accumulate(sizes_.begin(), sizes_.end(), u64{0});
}

// Each rank in turn takes its part of what the earlier ones have left. No share falls as the index
// rises, and the shares add up to it.
Partition::Places Partition::split(u64 index) const {
  const auto after = static_cast<u64>(std::ranges::upper_bound(cuts_, index) - cuts_.begin());
  const bool is_open = after == cuts_.size();
  const u64* const begins = &places_[(after - 1) * sizes_.size()];
  const u64* const ends = is_open ? sizes_.data() : begins + sizes_.size();
  u64 length = (is_open ? size() : cuts_[after]) - cuts_[after - 1];
  u64 left = index - cuts_[after - 1];
  Places places(begins, begins + sizes_.size());
  for (std::size_t rank = 0; left != 0; ++rank) {
    const u64 own = ends[rank] - begins[rank];
    const auto share = static_cast<u64>(static_cast<__uint128_t>(left) * own / length);
    places[rank] += share;
    left -= share;
    length -= own;
  }
  return places;
}

void Partition::cut(u64 index) {
  const auto after = std::ranges::upper_bound(cuts_, index);
  if (after[-1] == index) return;
  const Places places = split(index);
  places_.insert(places_.begin() + (after - cuts_.begin()) * std::ssize(places), places.begin(),
                 places.end());
  cuts_.insert(after, index);
}

}  // namespace statewave
