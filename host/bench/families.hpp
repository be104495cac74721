// The networks of the benchmark, with the counts that each size must give.
#pragma once

#include <span>

#include "compiler/network/network.hpp"

namespace statewave::bench {

struct Family {
  const char* name;
  u32 least_size;
  u32 greatest_size;
  // The seed picks the codes of the values and the order of the rules, and so every key and every
  // address that a search meets. It leaves the counts as they are.
  Network (*build)(u32 size, u64 seed);
  u64 (*states)(u32 size);
  u64 (*transitions)(u32 size);

  // The greatest size with at most so many states, or else the least.
  [[nodiscard]] u32 size_for(u64 most_states) const;
};

std::span<const Family> families();

}  // namespace statewave::bench
