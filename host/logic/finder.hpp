// Searches a product for the runs that it seeks.
#pragma once

#include "host/logic/product.hpp"
#include "host/logic/world.hpp"

namespace statewave::logic {

struct Quest {
  u32 mode = 0;  // That of the initial states.
  Fairness fairness;
  std::size_t shorter_than = ~std::size_t{0};  // Longer runs may be missed.
};

// A shortest run to a goal, which is then the product's present node, or else a short lasso.
std::optional<Run> find_run(World& world, Product& product, const Quest& quest);

// The states from which there is such a run, if it starts in this mode.
Bits find_all(World& world, Product& product, u32 mode);

}  // namespace statewave::logic
