// From the bindings as they are written to those between single interfaces.
#pragma once

#include "compiler/fractal/tree.hpp"

namespace statewave::fractal {

// A composite as it is written. A name stands for all copies of a component that has a count.
struct Body {
  struct Group {
    std::vector<Component*> components;
    bool is_counted = false;
  };

  Component* component = nullptr;
  const Element* element = nullptr;
  std::map<std::string, Group, std::less<>> children;
};

// Fills in the tree's bindings and the members of its interfaces. Throws InputError.
void add_bindings(const std::deque<Body>& bodies, Tree& tree);

}  // namespace statewave::fractal
