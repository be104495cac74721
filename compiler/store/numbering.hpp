// Numbering of anything that has a hash, on one thread.
#pragma once

#include <functional>

#include "compiler/store/catalogue.hpp"

namespace statewave {

// An item is looked up by its `View`, and copied only if it is new.
template <class Item, class Hash = std::hash<Item>, class View = const Item&>
class Numbering {
 public:
  u32 intern(View item) {
    return catalogue_.intern(
        Hash()(item), [&](const Item& known) { return known == item; }, [&] { return Item(item); });
  }

  [[nodiscard]] std::optional<u32> find(View item) const {
    return catalogue_.find(Hash()(item), [&](const Item& known) { return known == item; });
  }

  [[nodiscard]] u32 size() const { return catalogue_.size(); }
  const Item& operator[](u32 number) const { return catalogue_[number]; }

 private:
  Catalogue<Item> catalogue_;
};

}  // namespace statewave
