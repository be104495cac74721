// Linear temporal logic with past operators, over states and actions, in the notation of ProB.
#pragma once

#include <string>
#include <vector>

#include "compiler/syntax/place.hpp"

namespace statewave::logic {

struct Ltl {
  // Twice the number of a term, and one more for its negation.
  using Formula = u32;
  static constexpr Formula kAlwaysTrue = 0;
  static constexpr Formula negate(Formula formula) { return formula ^ 1; }

  // It is about one state of a run, or about the step that leaves it.
  struct Atom {
    enum Kind : u8 { kPredicate, kEnabled, kTaken, kDeadlock, kSink };

    Kind kind = kPredicate;
    std::string text;
    Place place;
  };

  // Operands come before what they are part of.
  struct Term {
    enum Kind : u8 { kTrue, kAtom, kAnd, kNext, kUntil, kYesterday, kSince };

    Kind kind = kTrue;
    Formula left = 0;  // Of an atom: its number.
    Formula right = 0;

    auto operator<=>(const Term&) const = default;
  };

  std::vector<Atom> atoms;
  std::vector<Term> terms{Term()};
  Formula root = kAlwaysTrue;
  bool is_fair = false;  // It begins with WEF.
};

// `is_in_string` says that its quotes have backslashes. Throws InputError.
Ltl read_ltl(const Place& text, bool is_in_string);

}  // namespace statewave::logic
