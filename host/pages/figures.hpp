// The drawings of a page. Each is of bounded size, and says what it leaves out.
#pragma once

#include "compiler/syntax/outline.hpp"
#include "host/pages/chart.hpp"
#include "host/pages/layers.hpp"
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

// Whether its components have layers, and are few enough.
bool can_draw_architecture(const Outline& outline);

// The last exception of the exhibit, if there is one, is followed back to where it arose.
void draw_architecture(Markup& page, const Outline& outline, const Exhibit* exhibit);

inline constexpr int kLabelLine = 14;

// An arrow with the lines of its label.
void add_route(Markup& page, const LayeredDrawing::Route& route,
               const std::vector<std::string>& lines);

}  // namespace statewave
