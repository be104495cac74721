#include "host/pages/layers.hpp"

#include <gmock/gmock.h>

#include <random>

namespace statewave::testing {
namespace {

using Box = LayeredDrawing::Box;

bool boxes_overlap(const Box& a, const Box& b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

bool is_on_border(LayeredDrawing::Point point, const Box& box) {
  return point.x >= box.x && point.x <= box.x + box.width &&
         (point.y == box.y || point.y == box.y + box.height);
}

TEST(Layers, KeepNodesLabelsAndLinesApart) {
  for (u32 seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto below = [&](std::size_t bound) { return static_cast<u32>(random() % bound); };
    std::vector<u32> layers{0};
    for (u32 more = below(20); more != 0; --more) layers.push_back(layers.back() + below(3) / 2);
    std::vector<LayerLink> links(below(40));
    for (LayerLink& link : links) {
      link = {below(layers.size()), below(layers.size()), static_cast<int>(8 + below(120)),
              static_cast<int>(14 + 14 * below(3))};
    }

    const LayeredDrawing drawing = lay_out_layers(layers, links);
    std::vector<Box> boxes = drawing.nodes;
    for (const LayeredDrawing::Route& route : drawing.routes) boxes.push_back(route.label);
    ASSERT_EQ(boxes.size(), layers.size() + links.size());
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      const Box& box = boxes[i];
      EXPECT_TRUE(box.x >= 0 && box.x + box.width <= drawing.width);
      EXPECT_TRUE(box.y >= 0 && box.y + box.height <= drawing.height);
      for (std::size_t j = 0; j < i; ++j) EXPECT_FALSE(boxes_overlap(box, boxes[j]));
    }
    for (std::size_t i = 0; i < links.size(); ++i) {
      const std::vector<LayeredDrawing::Point>& points = drawing.routes[i].points;
      EXPECT_TRUE(is_on_border(points.front(), drawing.nodes[links[i].from]));
      EXPECT_TRUE(is_on_border(points.back(), drawing.nodes[links[i].to]));
      for (std::size_t j = 1; j + 1 < points.size(); ++j) {
        for (const Box& box : boxes)
          EXPECT_FALSE(boxes_overlap(box, {points[j].x - 1, points[j].y - 1, 2, 2}));
      }
    }
  }
}

}  // namespace
}  // namespace statewave::testing
