// From a path of the reduced network to one of the original. A step of a quotient stands for some
// hidden steps within a class of the product and then one step of it, and each of those is a step
// of the components below.
#include <algorithm>
#include <map>
#include <stdexcept>
#include <unordered_map>

#include "compiler/compositional/reduction.hpp"
#include "compiler/syntax/stack.hpp"

namespace statewave::compositional {
namespace {

constexpr u64 kLongestPath = 1'000'000;
constexpr u64 kMostValuesInPath = u64{1} << 26;

struct TooLong : std::exception {};

class Lifter {
 public:
  explicit Lifter(const System& system)
      : system_(system),
        components_(system.components()),
        at_(components_.size()),
        goal_(components_.size()) {
    for (; slots_ < components_.size() && components_[slots_].children.empty(); ++slots_)
      at_[slots_] = components_[slots_].initial;
    path_.states.push_back(values());
    for (const u32 number : system.live_vectors())
      by_label_[system.vector(number).label].push_back(number);
  }

  Path run(const Path& reduced, const Reduction::Ending& ending) {
    const auto take_steps = [&](std::size_t first, std::size_t end) {
      for (std::size_t i = first; i < end; ++i)
        take(reduced.states[i], reduced.labels[i], reduced.states[i + 1]);
    };
    const std::size_t length = reduced.labels.size();
    take_steps(0, reduced.loop_start.value_or(length));
    if (reduced.loop_start) {
      std::map<Valuation, std::size_t> starts;
      while (starts.try_emplace(values(), path_.labels.size()).second)
        take_steps(*reduced.loop_start, length);
      path_.loop_start = starts[values()];
    } else if (ending.fault) {
      take(reduced.states.back(), system_.fault_label(*ending.fault), reduced.states.back());
    } else if (ending.settles) {
      settle();
    }
    return std::move(path_);
  }

 private:
  [[nodiscard]] Valuation values() const { return {at_.begin(), at_.begin() + slots_}; }

  void take(const Valuation& source, u32 label, const Valuation& target) {
    std::unordered_map<u32, Row> rows;
    std::size_t changes = 0;
    for (std::size_t slot = 0; const u32 component : system_.live()) {
      rows[component] = {source[slot], target[slot]};
      goal_[component] = target[slot];
      if (source[slot] != target[slot]) ++changes;
      ++slot;
    }
    for (const u32 number : by_label_[label]) {
      const std::vector<Party>& parties = system_.vector(number).parties;
      const auto can_move = [&](const Party& party) {
        return std::ranges::binary_search(components_[party.component].actions[party.action],
                                          rows[party.component]);
      };
      const auto moves = [&](const Party& party) {
        return rows[party.component].from != rows[party.component].to;
      };
      if (std::ranges::all_of(parties, can_move) &&
          static_cast<std::size_t>(std::ranges::count_if(parties, moves)) == changes)
        return fire(number);
    }
    throw std::logic_error("no vector takes a step of a reduced trace");
  }

  // Takes the parties of the vector to their goals.
  void fire(u32 number) {
    if (stack_is_low()) throw TooLong();
    const Vector* vector = &system_.vector(number);
    while (vector->maker != kNone) {
      const u32 component = vector->maker;
      const std::vector<Graph::Edge> edges = find_way(*vector);
      for (const Graph::Edge edge : std::span(edges).first(edges.size() - 1))
        take_inner(component, edge);
      aim(component, edges.back().target);
      vector = &system_.vector(rows_from(vector->origins, edges.back().label).front().to);
    }
    if (vector->original_label >= system_.final_label()) return;
    for (const Party& party : vector->parties) at_[party.component] = goal_[party.component];
    path_.labels.push_back(vector->original_label);
    path_.states.push_back(values());
    if (path_.labels.size() > kLongestPath || path_.states.size() * slots_ > kMostValuesInPath)
      throw TooLong();
  }

  void take_inner(u32 component, Graph::Edge edge) {
    aim(component, edge.target);
    fire(components_[component].inner[edge.label]);
  }

  void aim(u32 number, u32 state) {
    const Component& component = components_[number];
    at_[number] = state;
    for (std::size_t i = 0; i < component.children.size(); ++i) {
      goal_[component.children[i]] = component.product.states[state][i];
    }
  }

  // The fewest hidden edges within the maker's present class, and then one of the vector.
  std::vector<Graph::Edge> find_way(const Vector& vector) const {
    const Component& component = components_[vector.maker];
    const u32 start = at_[vector.maker];
    std::unordered_map<u32, Graph::Edge> back{{start, {}}};  // The label and the source.
    for (std::deque<u32> open{start}; !open.empty(); open.pop_front()) {
      for (const Graph::Edge edge : component.product.graph.from(open.front())) {
        const u32 reached = component.class_of[edge.target];
        if (reached == goal_[vector.maker] && !rows_from(vector.origins, edge.label).empty()) {
          std::vector<Graph::Edge> way{edge};
          for (u32 state = open.front(); state != start; state = back[state].target)
            way.push_back({back[state].label, state});
          std::ranges::reverse(way);
          return way;
        }
        if (component.inner[edge.label] != kNone && reached == component.class_of[start] &&
            back.try_emplace(edge.target, Graph::Edge{edge.label, open.front()}).second) {
          open.push_back(edge.target);
        }
      }
    }
    throw std::logic_error("a step of a quotient is none of its product");
  }

  // No class that it is in has a hidden step, so those within the classes come to an end.
  void settle() {
    for (auto number = static_cast<u32>(components_.size()); number-- > slots_;) {
      const Component& component = components_[number];
      const auto is_inner = [&](Graph::Edge edge) { return component.inner[edge.label] != kNone; };
      for (;;) {
        const std::span<const Graph::Edge> edges = component.product.graph.from(at_[number]);
        const auto edge = std::ranges::find_if(edges, is_inner);
        if (edge == edges.end()) break;
        take_inner(number, *edge);
      }
    }
  }

  const System& system_;
  const std::deque<Component>& components_;
  u32 slots_ = 0;
  std::vector<u32> at_;    // The value of a slot, or a state of a product.
  std::vector<u32> goal_;  // A class.
  std::map<u32, std::vector<u32>> by_label_;
  Path path_;
};

}  // namespace

std::optional<Path> Reduction::lift(const Path& reduced, const Ending& ending) const try {
  return Lifter(system_).run(reduced, ending);
} catch (const TooLong&) {
  return std::nullopt;
}

}  // namespace statewave::compositional
