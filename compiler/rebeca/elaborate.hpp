// From a model's text to its program.
#pragma once

#include "compiler/rebeca/program.hpp"

namespace statewave::rebeca {

// Fills an empty program. Throws InputError.
void elaborate(const Source& source, ReadContext& context, Program& program);

}  // namespace statewave::rebeca
