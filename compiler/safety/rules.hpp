// Rules of the failure propagation and transformation calculus (FPTC).
#pragma once

#include <array>
#include <bitset>

#include "compiler/syntax/lexer.hpp"
#include "compiler/syntax/place.hpp"

namespace statewave::safety {

inline constexpr std::array<std::string_view, 7> kFailureNames{
    "noFailure", "early", "late", "commission", "omission", "valueSubtle", "valueCoarse"};
inline constexpr u32 kFailures = kFailureNames.size();
inline constexpr u32 kNoFailure = 0;

using FailureSet = std::bitset<kFailures>;

std::vector<std::string> names_of(FailureSet failures);

// Its number. Throws InputError.
u32 failure_named(std::string_view name, const Place& place);

// A port, with any one of these. A wildcard has them all.
struct Term {
  std::string port;
  FailureSet failures;
};

struct Rule {
  std::string text;  // As it is written.
  Place place;
  std::vector<Term> inputs;  // None for "(*)": the failure arises inside the block.
  std::vector<Term> outputs;
};

// Throws InputError.
std::vector<Rule> read_rules(const Source& source);

}  // namespace statewave::safety
