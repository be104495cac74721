// What a property file asks of a model.
#pragma once

#include "compiler/logic/specification.hpp"
#include "compiler/rebeca/program.hpp"

namespace statewave::rebeca {

struct Properties {
  struct Definition {
    Node name;
    const Query* query;
    bool is_used = false;  // An assertion or a formula depends on it.
  };

  struct Assertion {
    Node name;
    Node formula;
    std::vector<Query> conjuncts;
  };

  std::vector<Definition> definitions;
  std::vector<Assertion> assertions;
  std::vector<std::shared_ptr<const logic::Property>> formulas;
};

// Adds the definitions to the program. What the settings leave out is only read. Throws InputError.
Properties read_properties(const Source& source, ReadContext& context, Program& program);

// Of a formula whose predicates are well typed. They throw InputError.
logic::Ltl translate_ltl(const Node& formula);
logic::Tctl translate_tctl(const Node& formula, const std::function<Cell(const Node&)>& constant);

// Whether a temporal operator is in it.
bool is_temporal(const Node& formula);

}  // namespace statewave::rebeca
