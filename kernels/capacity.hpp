// How large a store is, and how it grows within a budget. The same on every back end.
#pragma once

#include <optional>

#include "kernels/set_shape.hpp"

namespace statewave {

// Numbers of states and tree nodes: those that a store has room for, or those that it holds.
struct Capacity {
  u64 states = 0;
  u64 nodes = 0;         // None for states of one word.
  u32 bits = 64;         // Of such a state.
  u64 window = ~u64{0};  // The most entries of the log that lie beside the set.
  u64 outbox = 0;        // Words, for all ranks together.

  [[nodiscard]] SetShape shape() const;
  [[nodiscard]] u64 set_bytes() const { return shape().word_count() * sizeof(u32); }

  // The memory of a full store, with its marks.
  [[nodiscard]] u64 bytes() const;
};

// The wanted capacity if the budget allows it, if need be with most of the log elsewhere. Otherwise
// the most that it allows, or none if that is no worthwhile room above what is `used`.
std::optional<Capacity> fit_capacity(Capacity wanted, Capacity used, u64 budget);

// The capacity to go on with after the shortages in `full`, if there is one.
std::optional<Capacity> plan_growth(Capacity current, Capacity used, u64 full, u64 budget);

}  // namespace statewave
