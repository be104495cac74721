// The drawings of a page. Each is of bounded size, and says what it leaves out.
#pragma once

#include "host/pages/chart.hpp"
#include "host/pages/markup.hpp"
#include "host/search/state_graph.hpp"

namespace statewave {

// A table with a row for each step: its part of the sequence diagram, and what it changes. Of a
// trace with more than `most_steps`, it has the start, the end and where the loop begins.
void draw_trace(Markup& page, const Counterexample& trace, Charter& charter,
                std::size_t most_steps);

// There must be a level.
void draw_levels(Markup& page, std::span<const u64> widths);

// The exhibit, if there is one and its labels fit exactly one path, is marked.
void draw_graph(Markup& page, const StateSpace& space, const Exhibit* exhibit);

}  // namespace statewave
