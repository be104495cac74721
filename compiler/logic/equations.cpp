#include "compiler/logic/equations.hpp"

#include <algorithm>

#include "compiler/network/graph.hpp"

namespace statewave::logic {

void Equations::find_blocks() {
  Graph uses;
  for (const Equation& equation : all) {
    if (!equation.is_constant()) uses.edges.push_back({0, equation.left});
    if (!equation.is_constant() && !equation.is_modal()) uses.edges.push_back({0, equation.right});
    uses.end_state();
  }
  const std::vector<u32> components = find_components(uses, 0);
  blocks.assign(std::ranges::max(components) + 1, {});
  for (u32 number = 0; number < all.size(); ++number) {
    all[number].block = components[number];
    blocks[components[number]].members.push_back(number);
  }
  for (Block& block : blocks) {
    const auto fixed = std::ranges::stable_partition(
        block.members, [this](u32 member) { return all[member].sign == Equation::kPlain; });
    if (fixed.empty()) continue;
    const auto loop =
        std::ranges::find_if(fixed, [this](u32 member) { return all[member].is_loop; });
    block.sign = all[loop != fixed.end() ? *loop : fixed.front()].sign;
    for (const u32 member : fixed) {
      if (all[member].sign == block.sign) continue;
      if (loop == fixed.end()) {
        all[member].place.fail(
            "least and greatest fixed points depend on each other here, so the formula is not "
            "alternation-free; a repetition is least in <R> and greatest in [R], and <R> @ says "
            "that R can repeat for ever");
      }
      block.loop = *loop;
    }
  }
}

bool Equations::is_safety() const {
  return std::ranges::all_of(all, [](const Equation& equation) {
    return equation.kind != Equation::kOr && equation.kind != Equation::kDiamond &&
           equation.sign != Equation::kLeast;
  });
}

}  // namespace statewave::logic
