// Regular alternation-free mu-calculus, in the notation of MCL version 3.
#pragma once

#include <deque>
#include <functional>
#include <string>

#include "compiler/logic/equations.hpp"

namespace statewave::logic {

// A formula over one label. Its operands come before it.
struct Action {
  enum Kind : u8 { kLabel, kRegex, kTrue, kNot, kAnd, kOr, kEqu };

  Kind kind = kTrue;
  u32 left = 0;
  u32 right = 0;
  std::string text;
  Place place;
  std::function<bool(const std::string&)> regex;

  [[nodiscard]] bool is_atom() const { return kind <= kRegex; }

  // Of an atom.
  [[nodiscard]] bool matches(const std::string& label, bool is_hidden) const;
};

struct Mcl {
  std::vector<Action> actions;
  Equations equations;

  // The value of each action, from those of the atoms.
  [[nodiscard]] std::vector<bool> evaluate(const std::function<bool(const Action&)>& atom) const;
};

// Reads the last of the sources, and adds those that it includes. Throws InputError.
Mcl read_mcl(std::deque<Source>& sources, ReadContext& context);

}  // namespace statewave::logic
