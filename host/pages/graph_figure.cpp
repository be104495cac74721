#include <algorithm>
#include <map>
#include <set>

#include "compiler/network/network.hpp"
#include "host/pages/figures.hpp"
#include "host/pages/layers.hpp"
#include "host/pages/letters.hpp"
#include "host/report/units.hpp"

namespace statewave {
namespace {

using StatePair = std::pair<u32, u32>;

constexpr int kLabelCells = 32;
constexpr std::size_t kLabelLines = 3;

// The states are in the order of their levels.
std::vector<u32> levels_of(const StateSpace& space) {
  std::vector<u32> levels(space.graph.states(), space.graph.states());
  std::fill_n(levels.begin(), space.initial_states, 0);
  for (u32 state = 0; state < levels.size(); ++state) {
    for (const Graph::Edge edge : space.graph.from(state))
      levels[edge.target] = std::min(levels[edge.target], levels[state] + 1);
  }
  return levels;
}

// The states along the only path that has the trace's labels, or none.
std::vector<u32> only_path(const StateSpace& space, const Counterexample& trace) {
  constexpr std::size_t kLongestMarked = 1000;
  if (trace.steps.size() > kLongestMarked) return {};
  std::vector<std::multimap<u32, u32>> sources(trace.steps.size() + 1);  // By step and target.
  for (u32 state = 0; state < space.initial_states; ++state) sources[0].emplace(state, state);
  for (std::size_t i = 0; i < trace.steps.size(); ++i) {
    for (u32 state = 0; state < space.graph.states(); ++state) {
      for (const auto [label, target] : space.graph.from(state)) {
        if (sources[i].contains(state) && space.labels[label] == trace.steps[i].label)
          sources[i + 1].emplace(target, state);
      }
    }
  }
  if (sources.back().size() != 1) return {};
  std::vector<u32> path{sources.back().begin()->first};
  for (std::size_t i = trace.steps.size(); i != 0; --i) {
    if (sources[i].count(path.back()) != 1) return {};
    path.push_back(sources[i].find(path.back())->second);
  }
  std::ranges::reverse(path);
  return path;
}

std::vector<std::string> lines_of(const std::vector<std::string>& labels) {
  std::vector<std::string> lines;
  for (const std::string& label : labels) {
    if (lines.size() + 1 == kLabelLines && labels.size() > kLabelLines) {
      lines.push_back(fmt::format("and {} more", labels.size() - lines.size()));
      break;
    }
    lines.push_back(clip_to(label, kLabelCells));
  }
  return lines;
}

}  // namespace

void add_route(Markup& page, const LayeredDrawing::Route& route,
               const std::vector<std::string>& lines) {
  const std::vector<LayeredDrawing::Point>& points = route.points;
  const int back = points[points.size() - 2].y < points.back().y ? -7 : 7;
  page.add("<path d='M{} {}", points[0].x, points[0].y);
  for (std::size_t i = 1; i < points.size(); ++i) {
    const LayeredDrawing::Point from = points[i - 1];
    const LayeredDrawing::Point to{points[i].x, points[i].y + (i + 1 == points.size() ? back : 0)};
    const int bend = from.y == points[i].y ? from.y + 10 : (from.y + to.y) / 2;
    if (from.x == to.x) {
      page.add("V{}", to.y);
    } else {
      page.add("C{} {} {} {} {} {}", from.x, bend, to.x, bend, to.x, to.y);
    }
  }
  page.add("'/><path class='tip' d='M{} {}l-3.5 {}h7z'/>", points.back().x, points.back().y, back);
  int y = route.label.y - 3;
  for (const std::string& line : lines)
    page.add("<text x='{}' y='{}'>{}</text>", route.label.x, y += kLabelLine, line);
}

void draw_graph(Markup& page, const StateSpace& space, const Exhibit* exhibit) {
  std::map<StatePair, std::vector<std::string>> bundles;
  for (u32 state = 0; state < space.graph.states(); ++state) {
    for (const auto [label, target] : space.graph.from(state))
      bundles[{state, target}].push_back(space.labels[label]);
  }
  std::vector<LayerLink> links;
  for (const auto& [ends, labels] : bundles) {
    LayerLink& link = links.emplace_back(LayerLink{ends.first, ends.second});
    for (const std::string& line : lines_of(labels)) {
      link.label_width = std::max(link.label_width, measure_text(line));
      link.label_height += kLabelLine;
    }
  }
  const LayeredDrawing drawing = lay_out_layers(levels_of(space), links);
  const std::vector<u32> path =
      exhibit != nullptr ? only_path(space, *exhibit->trace) : std::vector<u32>();
  std::set<StatePair> taken;
  for (std::size_t i = 1; i < path.size(); ++i) taken.emplace(path[i - 1], path[i]);

  const std::string size = fmt::format("{} and {}", counted(space.graph.states(), "state"),
                                       counted(space.graph.edges.size(), "transition"));
  page.add(
      "<p class='note'>{}, a level to a row. An initial state is filled, and one with no "
      "transition is square.{}</p>\n",
      size, path.empty() ? "" : " The path of the first trace is drawn heavily.");
  page.add(
      "<div class='scroll'><svg class='graph{4}' viewBox='0 0 {0} {1}' role='img' "
      "style='max-width:{0}px;min-width:{2}px' aria-label='A graph of {3}'>\n",
      drawing.width, drawing.height, drawing.width * 7 / 10, size,
      exhibit != nullptr && exhibit->is_witness ? " witness" : "");
  auto route = drawing.routes.begin();
  for (const auto& [ends, labels] : bundles) {
    page.add("<g class='edge{}'><title>{} to {}: {}</title>", taken.contains(ends) ? " taken" : "",
             ends.first, ends.second, clip_to(list_some(labels, 20), 600));
    add_route(page, *route++, lines_of(labels));
    page.add("</g>\n");
  }
  for (u32 state = 0; state < drawing.nodes.size(); ++state) {
    const LayeredDrawing::Box& box = drawing.nodes[state];
    page.add(
        "<g class='node{}{}'><rect x='{}' y='{}' width='{}' height='{}' rx='{}'/>"
        "<text x='{}' y='{}'>{}</text></g>\n",
        state < space.initial_states ? " initial" : "",
        std::ranges::count(path, state) != 0 ? " taken" : "", box.x, box.y, box.width, box.height,
        space.graph.from(state).empty() ? 0 : box.height / 2, box.x + box.width / 2,
        box.y + box.height / 2 + 4, state);
  }
  page.add("</svg></div>\n");
}

}  // namespace statewave
