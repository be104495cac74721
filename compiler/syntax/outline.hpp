// The components of an architecture, as its reader has resolved them.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace statewave {

struct OutlineEntry {
  using Pairs = std::vector<std::pair<std::string, std::string>>;

  std::string path;  // That of the root is "/".
  bool is_composite = false;
  std::string shares;  // The path of the component that this one is, if it is another.
  Pairs interfaces;    // Names and roles.
  Pairs bindings;      // Clients and servers, as "component.interface".
  Pairs attributes;
  // The composite whose search decides this one: itself, one that is like it, or one around it.
  std::string checked_as;
};

// Each entry comes before those inside it, but those that share come last.
using Outline = std::vector<OutlineEntry>;

}  // namespace statewave
