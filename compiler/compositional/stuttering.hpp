// Whether branching bisimulation with divergence keeps a formula. Each test is by the formula's
// form, and may say no where the answer is yes.
#pragma once

#include "compiler/logic/equations.hpp"
#include "compiler/logic/ltl.hpp"

namespace statewave::compositional {

// `has_hidden` says which of its action formulas the hidden step matches.
bool ignores_stuttering(const logic::Equations& equations, const std::vector<bool>& has_hidden);

// None of its atoms may name the hidden step.
bool ignores_stuttering(const logic::Ltl& ltl);

}  // namespace statewave::compositional
