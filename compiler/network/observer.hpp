// Formulas over one state.
#pragma once

#include "compiler/network/evaluator.hpp"

namespace statewave {

// A formula that the language refuses, or that is undefined in a state.
struct BadFormula : std::runtime_error {
  using std::runtime_error::runtime_error;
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

  virtual Predicate compile(const std::string& predicate) = 0;

  // What the set holds in any of the states, as labels would show it.
  virtual std::vector<std::string> list_members(const std::string& set,
                                                std::span<const Valuation> states) = 0;

  // Whether the model declares a value of this name.
  [[nodiscard]] virtual bool is_value(std::string_view name) const = 0;

  // Whether WEF is fair to the actors that take steps, and not to each label as in ProB.
  [[nodiscard]] virtual bool has_actors() const { return false; }
};

}  // namespace statewave
