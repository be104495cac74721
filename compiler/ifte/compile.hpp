// Architectures of idealised fault-tolerant elements (.ifte).
#pragma once

#include "compiler/network/task.hpp"

namespace statewave::ifte {

// These throw InputError.

// A search of the whole, and for each element one from outside and, if it is opened, one of its
// parts. Where a graph is wanted, only the first.
std::vector<Task> compile(const Source& source, ReadContext& context);

void check_syntax(const Source& source, ReadContext& context);

}  // namespace statewave::ifte
