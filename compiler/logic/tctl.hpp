// Computation tree logic with bounds on time, over a graph in which some transitions take time.
#pragma once

#include <string>
#include <vector>

#include "compiler/syntax/place.hpp"

namespace statewave::logic {

struct Tctl {
  // On the time from the state at hand to the one that an "until" awaits.
  struct Bound {
    enum Kind : u8 { kAtMost, kExactly, kAtLeast };

    Kind kind = kAtLeast;
    std::int64_t time = 0;
  };

  // Operands come before what they are part of, and the whole formula is the last.
  struct Term {
    enum Kind : u8 { kPredicate, kNot, kAnd, kSomeUntil, kEveryUntil };

    Kind kind = kPredicate;
    std::vector<u32> operands;  // An "until" with only one allows anything before it.
    Bound bound;
    Place place;  // Of a predicate, its text.
  };

  std::vector<Term> terms;
  std::string time_event;  // With a number in brackets, the label of a step that takes so long.
};

}  // namespace statewave::logic
