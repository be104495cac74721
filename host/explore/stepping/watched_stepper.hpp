#pragma once

#include "compiler/logic/specification.hpp"
#include "host/explore/stepping/stepper.hpp"

namespace statewave::explore {

// Whether its properties are all safety formulas of the mu-calculus, and small enough.
bool can_watch(const logic::Specification& specification);

// The same steps, with one more check for each property. The specification must outlive it.
std::unique_ptr<Stepper> watch(std::unique_ptr<Stepper> model,
                               const logic::Specification& specification);

}  // namespace statewave::explore
