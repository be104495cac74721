// A Timed Rebeca model with the structure of a CHESS model, to be filled with behaviour.
#pragma once

#include "compiler/syntax/generated.hpp"
#include "compiler/syntax/source.hpp"

namespace statewave::safety {

// Throws InputError.
GeneratedFiles write_skeleton(const Source& source, ReadContext& context);

}  // namespace statewave::safety
