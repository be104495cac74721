// Bounds the recursion of a parser.
#pragma once

#include "compiler/syntax/place.hpp"
#include "compiler/syntax/stack.hpp"

namespace statewave {

[[noreturn]] inline void refuse_nesting(const Place& place, u32 limit) {
  place.fail("this is nested more than " + std::to_string(limit) + " deep");
}

// Counts one level for as long as it lives. Throws InputError past the limit, or where the stack
// would not hold the level.
class Nesting {
 public:
  Nesting(u32& depth, u32 limit, const Place& place) : depth_(depth) {
    if (depth >= limit || stack_is_low()) refuse_nesting(place, depth);
    ++depth;
  }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { --depth_; }

 private:
  u32& depth_;
};

}  // namespace statewave
