// The state graph in step with an automaton for the runs that are sought.
//
// A run is sought if it comes to a goal, or if it has a loop in which no bit is postponed by every
// step.
#pragma once

#include "compiler/logic/tableau.hpp"
#include "compiler/network/graph.hpp"

namespace statewave::logic {

struct Node {
  u32 state = 0;
  u32 mode = 0;
};

class Product {
 public:
  using Step = Tableau::Step;

  Product() = default;
  Product(const Product&) = delete;
  Product& operator=(const Product&) = delete;
  virtual ~Product() = default;

  // Makes it the present node, and says whether it is a goal.
  virtual bool enter(Node node) = 0;

  // Along an edge of the present node. They last until the next call.
  virtual std::span<const Step> steps(Graph::Edge edge) = 0;

  // The bits that the steps so far postpone.
  [[nodiscard]] virtual u64 marks() const = 0;

  // For each mode so far: false if no loop that is sought can pass it, by the steps so far.
  [[nodiscard]] virtual std::vector<bool> repeating_modes() const = 0;
};

}  // namespace statewave::logic
