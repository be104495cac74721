// The types that are built in. Their operations are computed directly, and have no equations.
#pragma once

#include "compiler/lotos/tree.hpp"

namespace statewave::lotos {

Specification::Library library_named(std::string_view name);

// All their names lie at the place.
std::vector<TypeDefinition> library_types(Specification::Library library, const Place& place);

}  // namespace statewave::lotos
