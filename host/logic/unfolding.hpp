// The product whose runs show why an equation has a value. Its modes are equations.
//
// A run follows operands and successors that have that value, as long as one of them is reason
// enough. It comes to a goal at a constant, or where only all of them together are.
#pragma once

#include "host/logic/product.hpp"
#include "host/logic/solution.hpp"

namespace statewave::logic {

class Unfolding final : public Product {
 public:
  // With `goes_on`, it follows one of two operands even where both are needed.
  Unfolding(const Solution& solution, bool value, bool goes_on);

  bool enter(Node node) override;
  std::span<const Step> steps(Graph::Edge edge) override;
  [[nodiscard]] u64 marks() const override { return 1; }
  [[nodiscard]] std::vector<bool> repeating_modes() const override;

  // Where the present node is a goal.
  [[nodiscard]] const Equation& reason() const { return all_[reason_]; }

 private:
  struct Reached {
    u32 equation;
    bool has_passed_loop;
  };

  [[nodiscard]] bool has_value(u32 equation, u32 state) const;
  [[nodiscard]] bool can_repeat(const Equation& equation) const;
  void reach(Reached reached, u32 state);

  const Solution& solution_;
  const std::vector<Equation>& all_;
  bool value_;
  bool goes_on_;
  std::vector<Reached> reached_;  // Without a step.
  std::vector<u8> is_reached_;    // A bit for either way.
  std::vector<Step> steps_;
  u32 reason_ = 0;
};

}  // namespace statewave::logic
