// From a protocol without 'sync' to its minimal deterministic automaton.
#pragma once

#include <map>

#include "compiler/bp/automaton.hpp"
#include "compiler/bp/syntax.hpp"

namespace statewave::bp {

// Numbers the letters of one component.
struct Alphabet {
  std::vector<Letter> letters;
  std::vector<std::size_t> offsets;  // Where each is first written.
  std::map<Letter, u32> numbers;

  u32 number_of(const Letter& letter, std::size_t offset);
};

// Throws AutomatonTooLarge if it, or any stage of it, has more states than `most_states`.
Automaton expand(const Protocol& protocol, Alphabet& alphabet, u64 most_states,
                 const std::function<void()>& poll);

}  // namespace statewave::bp
