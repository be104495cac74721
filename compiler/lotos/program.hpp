// A specification that has passed the static checks.
#pragma once

#include <memory>

#include "compiler/lotos/algebra.hpp"

namespace statewave::lotos {

// A variable whose values may have to be listed.
struct Site {
  const Variable* variable = nullptr;
  const Process* owner = nullptr;
  bool has_condition = false;
  std::vector<const Expression*> tests;  // The conjuncts that rule out values of it alone.
  std::vector<u32> reads;                // The other variables of those.
};

struct Program {
  Specification specification;
  Algebra algebra;
  std::deque<Scope> scopes;  // The first is global, and the second that of the whole behaviour.
  std::vector<Site> sites;

  [[nodiscard]] const Process& whole() const { return specification.processes.front(); }
};

// Throws InputError.
std::unique_ptr<Program> read_program(const Source& source, ReadContext& context);

}  // namespace statewave::lotos
