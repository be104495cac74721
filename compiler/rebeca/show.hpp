// States and steps by what they mean, apart from how races have numbered their values.
#pragma once

#include "compiler/rebeca/store.hpp"

namespace statewave::rebeca {

// "rebec.message(arguments) from sender", with "resume." after the rebec if it goes on after a
// delay; or "time(3)".
std::string show_label(const Store& store, u32 label);

// For each rebec, its variables and, under its own name, its queue.
Assignments show_state(const Store& store, const Valuation& state);

bool precedes(const Store& store, const Valuation& left, const Valuation& right);

}  // namespace statewave::rebeca
