// The AUT format: one labelled transition system.
#pragma once

#include <vector>

#include "compiler/store/names.hpp"
#include "compiler/syntax/source.hpp"

namespace statewave::lts {

struct Edge {
  u32 from = 0;
  u32 label = 0;
  u32 to = 0;
};

struct Automaton {
  u32 initial = 0;
  u32 states = 1;
  Names labels;
  std::vector<Edge> edges;
  // The file's number for each state. Empty unless the file's numbers were too sparse to keep.
  std::vector<u32> numbers;
};

Automaton parse_aut(const Source& source, const ReadContext& context);

}  // namespace statewave::lts
