// What is left of a protocol after some letters: its partial derivatives (Antimirov, 1996).
#pragma once

#include <deque>
#include <unordered_map>

#include "compiler/bp/expand.hpp"

namespace statewave::bp {

// The states of a nondeterministic automaton that is computed as far as it is asked for. The parts
// of the protocol that have at most `small_states` are minimal automata.
class Residuals {
 public:
  Residuals(const Protocol& protocol, Alphabet& alphabet, u64 small_states,
            const std::function<void()>& poll);

  [[nodiscard]] u32 start() const { return start_; }
  [[nodiscard]] bool is_final(u32 term) const { return terms_[term].is_final; }

  // It does not depend on the order in which the terms have turned up.
  [[nodiscard]] u64 digest(u32 term) const { return terms_[term].digest; }

  // Throws AutomatonTooLarge.
  const std::vector<Edge>& edges_of(u32 term);

 private:
  enum Kind : u8 { kAutomaton, kStar, kThen, kOr, kBoth };

  struct Term {
    Kind kind = kAutomaton;
    bool is_final = false;
    bool is_derived = false;
    u32 left = 0;  // For kAutomaton, its number and its state.
    u32 right = 0;
    u64 digest = 0;
    std::vector<Edge> edges;
  };

  u32 make(Kind kind, u32 left, u32 right);
  u32 build(const Protocol& protocol,
            const std::function<Automaton(const Protocol&)>& expand_small);
  u32 fold(Protocol::Kind kind, std::span<const u32> operands);
  std::vector<Edge> derive(const Term& term, u32 number);

  std::vector<Automaton> automata_;
  std::deque<Term> terms_;
  std::unordered_map<u64, u32> numbers_;
  u64 edges_ = 0;
  u32 start_ = 0;
};

}  // namespace statewave::bp
