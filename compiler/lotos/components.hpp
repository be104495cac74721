// The processes of a LOTOS file as automata, for the networks and architectures that name them.
#pragma once

#include <memory>

#include "compiler/lts/aut.hpp"
#include "compiler/syntax/place.hpp"

namespace statewave::lotos {

class Interpreter;

struct Call {
  Place place;                         // In the file that names it.
  std::string process;                 // Empty for the whole specification.
  std::vector<std::string> gates;      // None for its own. Labels have them in capitals.
  std::vector<std::string> arguments;  // Value expressions, which may have numerals above 9.
};

// Every call throws InputError.
class Components {
 public:
  // The context must outlive it.
  Components(const Source& source, ReadContext& context);

  // Every open offer is tried with all its values, so the process must be finite on its own.
  lts::Automaton list(const Call& call);

  // As the process is declared.
  [[nodiscard]] bool may_exit(const Call& call) const;

 private:
  std::shared_ptr<Interpreter> interpreter_;
};

}  // namespace statewave::lotos
