// A layered drawing of a small graph, in which no label touches a node, a line or another label.
#pragma once

#include <span>
#include <vector>

#include "kernels/portable.hpp"

namespace statewave {

struct LayeredDrawing {
  struct Point {
    int x = 0;
    int y = 0;
  };

  struct Box {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
  };

  // A line is upright at each of its points. Between two at one height it turns back, below them.
  struct Route {
    std::vector<Point> points;
    Box label;
  };

  std::vector<Box> nodes;
  std::vector<Route> routes;  // One for each link.
  int width = 0;
  int height = 0;
};

struct LayerLink {
  u32 from = 0;
  u32 to = 0;
  int label_width = 0;
  int label_height = 0;
};

// Takes the layer of each node, from 0 at the top, and its least width if it has one.
LayeredDrawing lay_out_layers(std::span<const u32> layers, std::span<const LayerLink> links,
                              std::span<const int> widths = {});

}  // namespace statewave
