// Writes a state graph as AUT or DOT.
#pragma once

#include "compiler/logic/events.hpp"
#include "compiler/network/bisimulation.hpp"
#include "host/search/state_graph.hpp"

namespace statewave {

// Makes hidden steps of the events that match. The labels keep their numbers, and those that
// no step has any more become empty.
void hide(StateSpace& space, std::span<const EventPattern> patterns);

// The extension picks the format. The file appears whole or not at all. Returns the counts of what
// was written. Throws InputError, and whatever `poll` throws.
Counts export_graph(StateSpace space, std::optional<Equivalence> reduction,
                    const std::filesystem::path& path, const std::function<void()>& poll);

}  // namespace statewave
