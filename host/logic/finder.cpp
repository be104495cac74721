#include "host/logic/finder.hpp"

#include "host/logic/lasso.hpp"

namespace statewave::logic {

// Loops are sought each time the nodes have grown eightfold. That finds those near the start first,
// and costs a seventh more than one search at the end.
std::optional<Run> find_run(World& world, Product& product, const Quest& quest) {
  Nodes nodes(world, product);
  for (const u32 state : world.initial_states()) nodes.add({state, quest.mode});
  u64 due = 1024;
  for (std::size_t depth = 1;; ++depth) {
    for (const u32 end = nodes.size(); nodes.expanded() != end;) {
      if (!nodes.expand_next()) continue;
      const u32 goal = nodes.expanded() - 1;
      Run run = nodes.run_to(goal);
      product.enter(nodes[goal]);
      return run;
    }
    const bool is_last = nodes.expanded() == nodes.size() || depth >= quest.shorter_than;
    if (!is_last && nodes.expanded() < due) continue;
    const Components components(nodes, quest.fairness, false);
    if (const auto entry = components.first_looping())
      return make_lasso(nodes, components, *entry, quest.fairness);
    if (is_last) return std::nullopt;
    due = 8 * u64{nodes.expanded()};
  }
}

Bits find_all(World& world, Product& product, u32 mode) {
  Nodes nodes(world, product);
  for (u32 state = 0; state < world.graph().states(); ++state) nodes.add({state, mode});
  while (nodes.expanded() != nodes.size()) nodes.expand_next();
  const Components components(nodes, Fairness(), true);
  return world.select([&](u32 state) { return components.succeeds(state); });
}

}  // namespace statewave::logic
