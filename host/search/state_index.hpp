// Finds the place of a state in the log of a finished search.
//
// Only states of the log are asked for, so 31 bits of the hash tell the one that is meant, without
// a look at the log. A cell is flagged if another state with those bits has had to pass it.
#pragma once

#include <functional>
#include <stdexcept>

#include "host/search/allowance.hpp"
#include "kernels/backend.hpp"
#include "kernels/cpu/pages.hpp"

namespace statewave {

class StateIndex {
 public:
  // Throws std::bad_alloc, and whatever `poll` throws.
  StateIndex(const Contents& contents, Allowance& allowance, const std::function<void()>& poll);

  // Unless it is inlined first, GCC takes it to have no effect and drops the call.
  [[gnu::always_inline]] void prefetch(std::span<const u64> state) const {
    __builtin_prefetch(&cells_[home_of(hash_of(state))]);
  }

  [[nodiscard]] u32 number_of(std::span<const u64> state) const {
    const u64 hash = hash_of(state);
    for (u64 place = home_of(hash); cells_[place] != 0; place = after(place)) {
      const u64 cell = cells_[place];
      const u32 number = static_cast<u32>(cell) - 1;
      if (has_tag(cell, hash) && ((cell & kIsPassed) == 0 || is_at(number, state))) return number;
    }
    throw std::logic_error("a successor is missing from a finished search");
  }

 private:
  // A cell holds the tag, this flag, and the state's number plus one.
  static constexpr u64 kIsPassed = u64{1} << 32;
  static constexpr u32 kTagShift = 33;

  static u64 hash_of(std::span<const u64> state) {
    u64 hash = 0;
    for (const u64 word : state) hash = ((hash ^ hash >> 29) + word) * kFirstHashFactor;
    return (hash ^ hash >> 32) * kFirstHashFactor;
  }
  static bool has_tag(u64 cell, u64 hash) { return (cell ^ hash << kTagShift) >> kTagShift == 0; }

  [[nodiscard]] u64 home_of(u64 hash) const {
    return (hash >> kTagShift) * cells_.size() >> (64 - kTagShift);
  }
  [[nodiscard]] u64 after(u64 place) const { return place + 1 == cells_.size() ? 0 : place + 1; }
  [[nodiscard]] bool is_at(u32 number, std::span<const u64> state) const;

  Contents contents_;
  Loan loan_;
  std::vector<u64> cells_;
};

}  // namespace statewave
