// LOTOS specifications, as a Network that is checked for deadlock. Every call throws InputError.
#pragma once

#include "compiler/network/network.hpp"
#include "compiler/process/terms.hpp"

namespace statewave::lotos {

struct Start {
  std::shared_ptr<process::Terms> terms;
  process::Term term = 0;
};

// The whole behaviour, with the values that the user has defined for its parameters.
Start load(const Source& source, ReadContext& context);

Network compile(const Source& source, ReadContext& context);
void check_syntax(const Source& source, ReadContext& context);
std::vector<std::string> evaluate(const Source& source, const Source& formula,
                                  ReadContext& context);

}  // namespace statewave::lotos
