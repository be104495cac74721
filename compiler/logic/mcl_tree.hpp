// The syntax tree of an MCL formula.
#pragma once

#include "compiler/logic/mcl.hpp"

namespace statewave::logic {

struct MclNode {
  enum Kind : u8 {
    // State formulas. The others are written with these and negations.
    kTrue,
    kNot,
    kAnd,
    kOr,
    kEqu,
    kDiamond,  // A regular formula and a state formula.
    kLoop,
    kMu,
    kVariable,

    // Regular formulas.
    kAction,
    kSequence,  // Without operands, "nil".
    kChoice,
    kStar,
    kPlus,
  };

  Kind kind = kTrue;
  std::vector<u32> operands;
  Place place;
  u32 number = 0;  // Of an action, or of a fixed point and its variable.
};

// Operands come before what they are part of, and the whole formula is last. Throws InputError.
Equations translate(const std::vector<MclNode>& nodes);

}  // namespace statewave::logic
