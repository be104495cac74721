#include "tests/explore/toy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace statewave::testing {

Toy Toy::random(std::mt19937& random, unsigned most_states, std::string_view letters) {
  const auto below = [&](std::size_t end) { return static_cast<unsigned>(random() % end); };
  Toy toy{1 + below(most_states)};
  const unsigned count = toy.size + below(toy.size + 1);
  for (unsigned i = 1; i <= count; ++i) {
    const bool is_new = i < toy.size;
    toy.edges.push_back({below(is_new ? i : toy.size),
                         std::string(1, letters[below(letters.size())]),
                         is_new ? i : below(toy.size)});
  }
  return toy;
}

std::string Toy::aut() const {
  std::string text = fmt::format("des (0, {}, {})\n", edges.size(), size);
  for (const auto& [from, label, to] : edges) {
    text += fmt::format("({}, \"{}\", {})\n", from, label, to);
  }
  return text;
}

Toy Toy::hiding(const std::string& label) const {
  Toy toy = *this;
  for (Edge& edge : toy.edges) {
    if (edge.label == label) edge.label.assign(1, 'i');
  }
  return toy;
}

Toy::States Toy::after(const States& states, const std::string& label) const {
  States targets;
  for (const Edge& edge : edges) {
    if (edge.label == label && states.contains(edge.from)) targets.insert(edge.to);
  }
  return targets;
}

Toy::States Toy::closed(States states) const {
  for (unsigned round = 0; round < size; ++round) states.merge(after(states, "i"));
  return states;
}

bool Toy::has_trace(const std::vector<std::string>& trace, bool is_weak) const {
  States states{0};
  for (const std::string& label : trace) states = after(is_weak ? closed(states) : states, label);
  return !states.empty();
}

// The greatest fixed point of the definition, on pairs of states.
bool are_bisimilar(const Toy& left, const Toy& right, bool is_branching) {
  Toy both{left.size + right.size, left.edges};
  for (const auto& [from, label, to] : right.edges) {
    both.edges.push_back({left.size + from, label, left.size + to});
  }
  std::vector related(both.size, std::vector(both.size, true));
  const auto is_answered = [&](const Toy::Edge& step, unsigned other) {
    if (is_branching && step.label == "i" && related[step.to][other]) return true;
    const Toy::States starts = is_branching ? both.closed({other}) : Toy::States{other};
    return std::ranges::any_of(both.edges, [&](const Toy::Edge& answer) {
      return answer.label == step.label && starts.contains(answer.from) &&
             related[step.from][answer.from] && related[step.to][answer.to];
    });
  };
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (const Toy::Edge& step : both.edges) {
      for (unsigned other = 0; other < both.size; ++other) {
        if (!related[step.from][other] || is_answered(step, other)) continue;
        related[step.from][other] = related[other][step.from] = false;
        has_changed = true;
      }
    }
  }
  return related[0][left.size];
}

std::size_t shortest_difference(const Toy& left, const Toy& right, bool is_weak) {
  using Sets = std::pair<Toy::States, Toy::States>;
  std::set<std::string> labels;
  for (const Toy* toy : {&left, &right}) {
    for (const Toy::Edge& edge : toy->edges) labels.insert(edge.label);
  }
  if (is_weak) labels.erase("i");
  std::set<Sets> seen;
  std::vector<Sets> level{{{0}, {0}}};
  for (std::size_t length = 1; !level.empty(); ++length) {
    for (const auto& [ours, theirs] : std::exchange(level, {})) {
      for (const std::string& label : labels) {
        const Sets next{left.after(is_weak ? left.closed(ours) : ours, label),
                        right.after(is_weak ? right.closed(theirs) : theirs, label)};
        if (next.first.empty() != next.second.empty()) return length;
        if (seen.insert(next).second) level.push_back(next);
      }
    }
  }
  return 0;
}

}  // namespace statewave::testing
