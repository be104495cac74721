// Checks the temporal properties of a model that has been explored.
#pragma once

#include "host/search/state_graph.hpp"

namespace statewave::logic {

// One for each property that needs the graph, not yet decided.
std::vector<CheckResult> list_properties(const Network& network);

// Decides them in turn. One that runs out of memory stays undecided, and after the others that is
// thrown. It also throws InputError, and what the graph's `poll` throws.
void check_properties(StateGraph& states, Evaluator::Session* session,
                      std::span<CheckResult> results);

}  // namespace statewave::logic
