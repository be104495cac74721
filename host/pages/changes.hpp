// Values on a page: whole states, and what a step does to one.
#pragma once

#include "host/pages/exhibit.hpp"
#include "host/pages/markup.hpp"

namespace statewave {

// Takes the state before the step. Of a long set, only the members that come and go are given.
void list_changes(Markup& page, const TraceStep& step, const RunningState& before);

// A long list is folded.
void list_state(Markup& page, const Counterexample& trace, const RunningState& state);

}  // namespace statewave
