// A guide in CSP-M.
#pragma once

#include "compiler/b/guide/guide.hpp"

namespace statewave::b::guide {

// Adds an operation for each channel that reads a variable or a constant. The guide keeps a
// reference to the context. It and its calls throw InputError.
std::unique_ptr<Guide> read_csp_m(const Source& source, Model& model, ReadContext& context);

}  // namespace statewave::b::guide
