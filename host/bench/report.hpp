// The figures of a benchmark, and their two renderings.
#pragma once

#include <ostream>

#include "host/bench/measure.hpp"

namespace statewave::bench {

struct Figures {
  u64 seed = 0;
  std::vector<Series> series;
  std::vector<std::string> left_out;  // Back ends and models that have no figure, and why.
  bool is_complete = true;
};

void write_figures_as_text(const Figures& figures, std::ostream& out);
void write_figures_as_json(const Figures& figures, std::ostream& out);

}  // namespace statewave::bench
