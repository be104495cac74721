// What a block's rules make of all combinations of the failures at its inputs.
#pragma once

#include <set>

#include "compiler/safety/system.hpp"

namespace statewave::safety {

// Of the rules that match a combination, those fire that name the most ports without a wildcard.
struct Matches {
  std::set<u32> rules;                                  // They fire for some combination.
  std::array<std::optional<u32>, kFailures> unmatched;  // A port that has it where no rule matches.
};

// `inputs` is by port, and empty for an output. Throws InputError if the rules are too entangled.
Matches match_rules(const Block& block, std::span<const FailureSet> inputs,
                    const std::function<void()>& poll);

}  // namespace statewave::safety
