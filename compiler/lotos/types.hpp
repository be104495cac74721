// The static semantics of type definitions: import, renaming and actualisation.
#pragma once

#include "compiler/lotos/algebra.hpp"

namespace statewave::lotos {

// Adds the types of one block, which may be in any order. Throws InputError.
void define_types(const std::vector<TypeDefinition>& definitions, Scope& scope, Algebra& algebra,
                  ReadContext& context);

}  // namespace statewave::lotos
