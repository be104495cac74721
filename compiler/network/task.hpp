// One search that a model asks for. A script with assertions asks for several.
#pragma once

#include "compiler/network/network.hpp"

namespace statewave {

// The checks of its network are reported as this one.
struct Claim {
  std::string name;
  std::string kind;
  std::optional<u32> assertion;
  bool is_negated = false;
};

struct Task {
  std::function<Network()> compile;  // Call it once. Throws InputError.
  std::optional<Claim> claim;
  std::string component;      // The path of the part of an architecture that it is about.
  bool joins_checks = false;  // Those of one name, also in other such tasks, are reported as one.
};

}  // namespace statewave
