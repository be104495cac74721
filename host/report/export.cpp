#include "host/report/export.hpp"

#include <fmt/os.h>
#include <unistd.h>

#include <algorithm>

namespace statewave {
namespace {

// Both formats have one initial state.
void add_root(StateSpace& space) {
  Graph rooted;
  for (u32 state = 0; state < space.initial_states; ++state) {
    rooted.edges.push_back({static_cast<u32>(space.labels.size()), state + 1});
  }
  rooted.end_state();
  for (u32 state = 0; state < space.graph.states(); ++state) {
    for (const auto [label, target] : space.graph.from(state))
      rooted.edges.push_back({label, target + 1});
    rooted.end_state();
  }
  space.labels.emplace_back("INITIALISATION");
  space.graph = std::move(rooted);
}

std::string escape_for_dot(std::string_view label) {
  std::string text;
  for (const char letter : label) {
    if (letter == '"' || letter == '\\') text += '\\';
    text += letter == '&' ? "&amp;" : std::string(1, letter);
  }
  return text;
}

void write(const StateSpace& space, bool as_dot, const std::filesystem::path& path,
           const std::function<void()>& poll) {
  const Graph& graph = space.graph;
  fmt::ostream out = fmt::output_file(path.string());
  if (as_dot) {
    out.print("digraph states {{\n  node [shape=circle];\n  0 [shape=doublecircle];\n");
  } else {
    out.print("des (0, {}, {})\n", graph.edges.size(), graph.states());
  }
  for (u32 state = 0; state < graph.states(); ++state) {
    if (state % 1024 == 0) poll();
    for (const auto [label, target] : graph.from(state)) {
      if (as_dot) {
        out.print("  {} -> {} [label=\"{}\"];\n", state, target, space.labels[label]);
      } else {
        out.print("({}, \"{}\", {})\n", state, space.labels[label], target);
      }
    }
  }
  if (as_dot) out.print("}}\n");
  out.close();
}

}  // namespace

void hide(StateSpace& space, std::span<const EventPattern> patterns) {
  std::vector<u32> renamed(space.labels.size());
  bool changes = false;
  for (u32 label = 0; label < renamed.size(); ++label) {
    const bool matches = std::ranges::any_of(patterns, [&](const EventPattern& pattern) {
      return pattern.matches(space.labels[label]);
    });
    if (matches && !space.hidden) {
      space.hidden = label;
      space.labels[label] = "τ";
    }
    renamed[label] = matches ? space.hidden.value_or(label) : label;
    changes |= renamed[label] != label;
  }
  if (!changes) return;
  Graph graph;
  graph.edges.reserve(space.graph.edges.size());
  for (u32 state = 0; state < space.graph.states(); ++state) {
    for (const auto [label, target] : space.graph.from(state)) {
      graph.edges.push_back({renamed[label], target});
    }
    graph.end_state();
  }
  space.graph = std::move(graph);
  for (u32 label = 0; label < renamed.size(); ++label) {
    if (renamed[label] != label) space.labels[label].clear();
  }
}

Counts export_graph(StateSpace space, std::optional<Equivalence> reduction,
                    const std::filesystem::path& path, const std::function<void()>& poll) {
  const bool as_dot = extension_of(path) == ".dot";
  if (space.initial_states > 1) add_root(space);
  if (reduction) {
    const u32 hidden = space.hidden.value_or(static_cast<u32>(space.labels.size()));
    space.graph = minimise(space.graph, *reduction, hidden, poll).graph;
  }
  for (u32 label = 0; label < space.labels.size(); ++label) {
    std::string& text = space.labels[label];
    if (label == space.hidden) {
      text.assign(1, 'i');
    } else if (text == "i") {
      Source(path, "").fail(
          0, "the model has a visible event 'i', which would be read as a hidden step");
    }
    if (as_dot) text = escape_for_dot(printable(text));
  }

  const std::filesystem::path partial = fmt::format("{}.{}.partial", path.string(), getpid());
  std::error_code unknown;
  try {
    write(space, as_dot, partial, poll);
    rename(partial, path);
  } catch (const std::system_error& error) {
    remove(partial, unknown);
    throw InputError(
        {.message = fmt::format("cannot write '{}': {}", path.string(), error.code().message())});
  } catch (...) {
    remove(partial, unknown);
    throw;
  }
  return {space.graph.states(), space.graph.edges.size()};
}

}  // namespace statewave
