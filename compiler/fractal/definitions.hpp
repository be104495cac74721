// Puts in the arguments of definitions, and merges each with those that it names.
#pragma once

#include <deque>

#include "compiler/fractal/xml.hpp"

namespace statewave::fractal {

// In the result only a shared component still has a "definition". It points into `sources`, whose
// first is the main file. --define gives the arguments of that one.
Element load_definitions(std::deque<Source>& sources, ReadContext& context);

inline bool is_shared(const Element& component) {
  const Text* definition = component.find("definition");
  return definition != nullptr && definition->text.find('/') < definition->text.find('(');
}

}  // namespace statewave::fractal
