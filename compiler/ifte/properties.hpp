// The properties of the iFTE method, written out as patterns for one architecture.
#pragma once

#include "compiler/ifte/architecture.hpp"

namespace statewave::ifte {

// Names and texts. A name starts with the number of the table and of the property in it.
using Patterns = std::vector<std::pair<std::string, std::string>>;

Patterns whole_patterns(const Architecture& architecture);

// Of an element from outside: Table 1, and what Tables 4 and 5 ask of each.
Patterns outer_patterns(const Architecture& architecture, u32 element);

// Of its four parts: Tables 2 and 3.
Patterns inner_patterns(const Architecture& architecture, u32 element);

}  // namespace statewave::ifte
