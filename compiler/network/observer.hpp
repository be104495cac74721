// Formulas over one state, in a language that has expressions.
#pragma once

#include "compiler/network/evaluator.hpp"

namespace statewave {

// A formula that the language refuses, or that is undefined in a state.
struct BadFormula : std::runtime_error {
  BadFormula(std::size_t place_in_list, const std::string& message)
      : std::runtime_error(message), number(place_in_list) {}

  std::size_t number;
};

// It may be used only while no search is at work, and by one thread. Every call may throw
// BadFormula.
class Observer {
 public:
  struct Predicate {
    std::vector<u32> slots;  // It reads no others.
    std::function<bool(const Valuation&)> holds;
  };

  virtual ~Observer() = default;

  virtual std::vector<Predicate> compile(std::span<const std::string> predicates) = 0;

  // Of a set that is the same in every state, as labels would show them.
  virtual std::vector<std::string> list_members(const std::string& set) = 0;
};

}  // namespace statewave
