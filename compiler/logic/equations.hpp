// A formula of the mu-calculus as a system of equations, each for a set of states.
#pragma once

#include <optional>
#include <vector>

#include "compiler/syntax/place.hpp"

namespace statewave::logic {

struct Equation {
  enum Kind : u8 { kTrue, kFalse, kAnd, kOr, kBox, kDiamond };
  enum Sign : u8 { kPlain, kLeast, kGreatest };

  Kind kind = kTrue;
  u32 left = 0;   // Equations. A modality has only this one.
  u32 right = 0;  // The same as `left` if the equation only names that.
  u32 action = 0;
  Place place;  // Of the state formula that it comes from.
  Sign sign = kPlain;
  bool is_loop = false;  // It stands for "<R> @", or if it is least, for "[R] -|".
  u32 block = 0;

  [[nodiscard]] bool is_constant() const { return kind <= kFalse; }
  [[nodiscard]] bool is_modal() const { return kind >= kBox; }

  // Whether one operand or successor with this value gives it the same.
  [[nodiscard]] bool needs_one(bool value) const {
    return (kind == kOr || kind == kDiamond) == value;
  }
};

// Equations that depend on each other.
struct Block {
  std::vector<u32> members;  // Fixed points come last.
  Equation::Sign sign = Equation::kPlain;

  // Of a loop with repetitions inside, which is no plain fixed point. Only the paths that pass this
  // equation again and again count.
  std::optional<u32> loop;
};

struct Equations {
  std::vector<Equation> all;
  u32 root = 0;
  std::vector<Block> blocks;  // Each depends only on earlier ones.

  // Throws InputError if least and greatest fixed points alternate.
  void find_blocks();

  // Whether all that it says is that some finite sequences of actions never happen.
  [[nodiscard]] bool is_safety() const;
};

}  // namespace statewave::logic
