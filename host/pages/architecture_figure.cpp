#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "host/pages/figures.hpp"
#include "host/pages/letters.hpp"

namespace statewave {
namespace {

constexpr std::size_t kMostElements = 150;
constexpr std::size_t kMostBindings = 600;
constexpr int kElementCells = 40;

using NamePair = std::pair<std::string, std::string>;

std::string attribute_of(const OutlineEntry& entry, std::string_view name) {
  const auto found = std::ranges::find(entry.attributes, name, &NamePair::first);
  return found == entry.attributes.end() ? "" : found->second;
}

struct ExceptionPath {
  std::set<std::string> elements;
  std::map<NamePair, std::string> crossings;  // The exception, by caller and callee.
};

// It ends, going back, at the request or the normal reply before it.
ExceptionPath last_exception(const Counterexample& trace) {
  std::vector<const Arrow*> arrows;
  for (const TraceStep& step : trace.steps) {
    for (const Arrow& arrow : step.arrows) arrows.push_back(&arrow);
  }
  for (const Arrow& arrow : trace.refused) arrows.push_back(&arrow);
  ExceptionPath path;
  for (const Arrow* arrow : std::views::reverse(arrows)) {
    const bool crosses = arrow->ends.size() == 2 && arrow->ends[0] != arrow->ends[1];
    if (arrow->kind == Arrow::kException) {
      path.elements.insert(arrow->ends.begin(), arrow->ends.end());
      if (crosses) path.crossings[{arrow->ends[1], arrow->ends[0]}] = arrow->text;
    } else if (crosses && !path.elements.empty()) {
      break;
    }
  }
  return path;
}

void add_element(Markup& page, const OutlineEntry& entry, const LayeredDrawing::Box& box,
                 bool is_taken) {
  const std::string kind = attribute_of(entry, "kind");
  const char* style = attribute_of(entry, "opened") == "true" ? "" : " closed";
  page.add(
      "<g class='node{}{}'><rect x='{}' y='{}' width='{}' height='{}' rx='{}'/>"
      "<text x='{}' y='{}'>{}</text></g>\n",
      kind == "client" ? " initial" : style, is_taken ? " taken" : "", box.x, box.y, box.width,
      box.height, kind == "connector" ? box.height / 2 : 0, box.x + box.width / 2,
      box.y + box.height / 2 + 4, clip_to(entry.path.substr(1), kElementCells));
}

}  // namespace

bool can_draw_architecture(const Outline& outline) {
  return outline.size() > 1 && outline.size() <= kMostElements + 1 &&
         outline[0].bindings.size() <= kMostBindings && outline[0].checked_as.empty() &&
         std::ranges::all_of(outline.begin() + 1, outline.end(), [](const OutlineEntry& entry) {
           return !attribute_of(entry, "layer").empty();
         });
}

void draw_architecture(Markup& page, const Outline& outline, const Exhibit* exhibit) {
  constexpr int kPadding = 20;
  const std::span<const OutlineEntry> elements = std::span(outline).subspan(1);
  std::map<std::string, u32> numbers;
  std::vector<u32> layers;
  std::vector<int> widths;
  for (const OutlineEntry& entry : elements) {
    numbers.emplace(entry.path.substr(1), layers.size());
    layers.push_back(static_cast<u32>(std::stoul(attribute_of(entry, "layer"))));
    widths.push_back(measure_text(clip_to(entry.path.substr(1), kElementCells)) + kPadding);
  }
  const ExceptionPath path = exhibit != nullptr ? last_exception(*exhibit->trace) : ExceptionPath();
  std::map<NamePair, std::vector<std::string>> calls;  // With the lines of their labels.
  for (const auto& [from, to] : outline[0].bindings)
    calls[{from.substr(0, from.find('.')), to.substr(0, to.find('.'))}];
  for (const auto& [ends, name] : path.crossings)
    calls[ends] = {"↑ " + clip_to(name, kElementCells)};
  std::vector<LayerLink> links;
  links.reserve(calls.size());
  for (const auto& [ends, lines] : calls) {
    links.push_back({numbers.at(ends.first), numbers.at(ends.second),
                     lines.empty() ? 0 : measure_text(lines[0]), lines.empty() ? 0 : kLabelLine});
  }
  const LayeredDrawing drawing = lay_out_layers(layers, links, widths);

  page.add(
      "<p class='note'>Arrows are calls. A client is filled, a connector round, and an "
      "element that is not opened dashed.");
  if (!path.elements.empty())
    page.add(" The heavy line is the last exception's path in: {}.",
             clip_to(exhibit->title(), 300));
  page.add(
      "</p>\n<div class='scroll'><svg class='graph{3}' viewBox='0 0 {0} {1}' role='img' "
      "style='max-width:{0}px;min-width:{2}px' aria-label='The architecture'>\n",
      drawing.width, drawing.height, drawing.width * 6 / 10,
      exhibit != nullptr && exhibit->is_witness ? " witness" : "");
  auto route = drawing.routes.begin();
  for (const auto& [ends, lines] : calls) {
    page.add("<g class='edge{}'>", lines.empty() ? "" : " taken");
    add_route(page, *route++, lines);
    page.add("</g>\n");
  }
  for (std::size_t i = 0; i < elements.size(); ++i)
    add_element(page, elements[i], drawing.nodes[i],
                path.elements.contains(elements[i].path.substr(1)));
  page.add("</svg></div>\n");
}

}  // namespace statewave
