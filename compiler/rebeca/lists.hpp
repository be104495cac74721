// Numbers lists of cells as they turn up, for all threads.
#pragma once

#include "compiler/rebeca/program.hpp"
#include "compiler/store/tuples.hpp"

namespace statewave::rebeca {

using Lists = TupleStore<Cell, Threads::kMany>;

}  // namespace statewave::rebeca
