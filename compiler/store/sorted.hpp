// Sets that are kept as sorted vectors.
#pragma once

#include <algorithm>
#include <vector>

namespace statewave {

template <class Item>
void sort_and_drop_repeats(std::vector<Item>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace statewave
