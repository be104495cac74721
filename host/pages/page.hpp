// The result of a run as one HTML page that needs no other file, no network and no script.
#pragma once

#include "host/pages/chart.hpp"
#include "host/pages/small_graph.hpp"

namespace statewave {

struct PageContent {
  const Report& report;
  Charter& charter;
  SmallGraph graph;
  std::vector<std::string> options;  // Those that the result depends on.
  bool is_script = false;
};

std::string as_page(const PageContent& content);

}  // namespace statewave
