// A LOTOS process as the behaviour of a primitive.
#pragma once

#include "compiler/fractal/xml.hpp"
#include "compiler/lts/aut.hpp"

namespace statewave::fractal {

struct LotosPrimitive {
  lts::Automaton graph;              // Its labels are the events that the gates stand for.
  std::vector<std::size_t> offsets;  // By label: where the list of gates has it.
  std::vector<bool> finals;          // By state.
};

// `protocol` names the process, its values, and an event for each gate. Throws InputError.
LotosPrimitive list_primitive(const Element& protocol, const Source& specification,
                              ReadContext& context);

}  // namespace statewave::fractal
