#include "host/logic/unfolding.hpp"

namespace statewave::logic {

Unfolding::Unfolding(const Solution& solution, bool value, bool goes_on)
    : solution_(solution),
      all_(solution.equations.all),
      value_(value),
      goes_on_(goes_on),
      is_reached_(all_.size()) {}

bool Unfolding::has_value(u32 equation, u32 state) const {
  const Bits& values = solution_.values[equation];
  return values.words.empty() || values[state] == value_;
}

// A loop is a reason for a greatest fixed point to hold, and for a least one not to.
bool Unfolding::can_repeat(const Equation& equation) const {
  return solution_.equations.blocks[equation.block].sign ==
         (value_ ? Equation::kGreatest : Equation::kLeast);
}

void Unfolding::reach(Reached reached, u32 state) {
  reached.has_passed_loop |= all_[reached.equation].is_loop;
  const u8 bit = reached.has_passed_loop ? 2 : 1;
  if ((is_reached_[reached.equation] & bit) != 0 || !has_value(reached.equation, state)) return;
  is_reached_[reached.equation] |= bit;
  reached_.push_back(reached);
}

bool Unfolding::enter(Node node) {
  for (const Reached& reached : reached_) is_reached_[reached.equation] = 0;
  reached_.clear();
  reach({node.mode, false}, node.state);
  for (std::size_t next = 0; next != reached_.size();) {
    const auto [number, has_passed_loop] = reached_[next++];
    const Equation& equation = all_[number];
    const bool needs_one = equation.needs_one(value_);
    const bool is_junction = !equation.is_constant() && !equation.is_modal();
    if (is_junction && (needs_one || equation.left == equation.right)) {
      reach({equation.left, has_passed_loop}, node.state);
      reach({equation.right, has_passed_loop}, node.state);
    } else if (is_junction && goes_on_) {
      const bool only_left_recurs = all_[equation.left].block == equation.block &&
                                    all_[equation.right].block != equation.block;
      reach({only_left_recurs ? equation.left : equation.right, has_passed_loop}, node.state);
    } else if (!equation.is_modal() || !needs_one) {
      reason_ = number;
      return true;
    }
  }
  std::erase_if(reached_, [this](const Reached& reached) {
    is_reached_[reached.equation] = 0;
    return !all_[reached.equation].is_modal();
  });
  return false;
}

std::span<const Product::Step> Unfolding::steps(Graph::Edge edge) {
  steps_.clear();
  for (const auto [number, has_passed_loop] : reached_) {
    const Equation& equation = all_[number];
    if (solution_.matches[equation.action][edge.label] == 0 ||
        !has_value(equation.left, edge.target))
      continue;
    const bool counts = can_repeat(equation) &&
                        (has_passed_loop || !solution_.equations.blocks[equation.block].loop);
    steps_.push_back({equation.left, counts ? 0U : 1U});
  }
  return steps_;
}

std::vector<bool> Unfolding::repeating_modes() const {
  std::vector<bool> repeats(all_.size());
  for (std::size_t i = 0; i < all_.size(); ++i) repeats[i] = can_repeat(all_[i]);
  return repeats;
}

}  // namespace statewave::logic
