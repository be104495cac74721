// What a reduction must keep for the sake of some properties.
#pragma once

#include <span>

#include "compiler/logic/specification.hpp"
#include "compiler/network/bisimulation.hpp"

namespace statewave::compositional {

struct Concern {
  std::vector<u32> images;  // By label: the one that may stand for it, perhaps the hidden one.
  Equivalence equivalence = Equivalence::kBranchingDivergent;
};

// The network must have a hidden label. Warns of each property that needs strong bisimulation, and
// throws InputError for one that no bisimulation keeps.
Concern concern_of(const logic::Specification& specification, const Network& network);

}  // namespace statewave::compositional
