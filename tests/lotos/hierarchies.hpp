// Random networks with every operator of EXP, and their meaning by the definitions.
#pragma once

#include <random>

#include "tests/lotos/behaving.hpp"

namespace statewave::testing {

class RandomHierarchy {
 public:
  // Writes its automata, and some of its parts as networks of their own. The labels are a to e and
  // i.
  RandomHierarchy(u32 seed, u32 leaves, Folder& folder)
      : random_(seed), folder_(folder), root_(make(leaves)) {}

  [[nodiscard]] const std::string& text() const { return root_.text; }

  [[nodiscard]] std::optional<StateSpace> space(std::size_t most_states) const {
    return list_space(Valuation(leaves_), root_.steps, most_states);
  }

 private:
  using Moves = std::set<std::pair<std::string, Valuation>>;

  struct Node {
    std::string text;
    std::function<Moves(const Valuation&)> steps;
  };

  u32 pick(u32 bound) { return static_cast<u32>(random_() % bound); }
  std::string label() { return {static_cast<char>('a' + pick(5))}; }

  Node make(u32 leaves) {
    Node node = leaves == 1    ? leaf()
                : pick(3) == 0 ? by_vectors(split(leaves))
                               : on_names(split(leaves));
    if (pick(3) == 0) node = pick(4) == 0 ? with_priority(node) : relabelled(node);
    if (pick(5) != 0) return node;
    const std::string name = fmt::format("part{}.exp", files_++);
    folder_.write(name, node.text);
    return {fmt::format("\"{}\"", name), node.steps};
  }

  std::vector<Node> split(u32 leaves) {
    const u32 first = 1 + pick(leaves - 1);
    const u32 second = 1 + pick(leaves - first);
    std::vector<Node> parts{make(first), make(second)};
    if (first + second < leaves) parts.push_back(make(leaves - first - second));
    return parts;
  }

  // Most states lie on a ring, so that not every system is stuck at once.
  Node leaf() {
    const u32 slot = leaves_++;
    const u32 states = 2 + pick(3);
    std::vector<std::tuple<u32, std::string, u32>> edges;
    std::string lines;
    for (u32 edge = 0, count = states + pick(states + 1); edge < count; ++edge) {
      const auto& [from, name, to] =
          edges.emplace_back(edge % states, pick(6) == 0 ? "i" : label(),
                             edge < states ? (edge + 1) % states : pick(states));
      lines += fmt::format("({}, {}, {})\n", from, name, to);
    }
    folder_.write(fmt::format("leaf{}.aut", slot),
                  fmt::format("des (0, {}, {})\n{}", edges.size(), states, lines));
    return {fmt::format("\"leaf{}\"", slot), [=](const Valuation& state) {
              Moves found;
              for (const auto& [from, name, to] : edges) {
                Valuation target = state;
                target[slot] = to;
                if (from == state[slot]) found.emplace(name, target);
              }
              return found;
            }};
  }

  // An empty column stays where it is.
  static Node synchronised(std::string text, const std::vector<Node>& parts,
                           std::vector<std::pair<std::vector<std::string>, std::string>> vectors) {
    for (std::size_t i = 0; i < parts.size(); ++i)
      vectors.emplace_back(parts.size(), "i").first[i] = "i";
    return {std::move(text), [=](const Valuation& state) {
              Moves found;
              std::vector<Moves> own;
              own.reserve(parts.size());
              for (const Node& part : parts) own.push_back(part.steps(state));
              for (const auto& [columns, result] : vectors) {
                std::vector<Valuation> targets{state};
                for (std::size_t i = 0; i < parts.size(); ++i) {
                  if (!columns[i].empty()) targets = advance(state, targets, own[i], columns[i]);
                }
                for (const Valuation& target : targets) found.emplace(result, target);
              }
              return found;
            }};
  }

  static std::vector<Valuation> advance(const Valuation& state,
                                        const std::vector<Valuation>& targets, const Moves& moves,
                                        const std::string& wanted) {
    std::vector<Valuation> further;
    for (const auto& [name, moved] : moves) {
      if (name != wanted) continue;
      for (Valuation target : targets) {
        for (std::size_t slot = 0; slot < state.size(); ++slot)
          target[slot] += moved[slot] - state[slot];
        further.push_back(std::move(target));
      }
    }
    return further;
  }

  Node by_vectors(const std::vector<Node>& parts) {
    std::vector<std::pair<std::vector<std::string>, std::string>> vectors;
    std::vector<std::string> lines;
    for (u32 number = 0; number < 5 * parts.size(); ++number) {
      auto& [columns, result] = vectors.emplace_back(parts.size(), pick(5) == 0 ? "i" : label());
      for (std::string& column : columns) column = pick(4) == 0 ? label() : "";
      columns[number / 5] = {static_cast<char>('a' + number % 5)};
      std::vector<std::string> shown = columns;
      std::ranges::replace(shown, std::string(), std::string("_"));
      lines.push_back(joined(shown, " * ") + " -> " + result);
    }
    return synchronised(
        fmt::format("par using {} in {} end par", joined(lines, ", "), operands(parts, {})), parts,
        vectors);
  }

  static std::string operands(const std::vector<Node>& parts,
                              const std::vector<std::string>& interfaces) {
    std::vector<std::string> texts;
    for (const Node& part : parts) {
      const std::string names = interfaces.empty() ? "" : interfaces[texts.size()];
      texts.push_back(fmt::format("{}{}({})", names, names.empty() ? "" : " -> ", part.text));
    }
    return joined(texts, " || ");
  }

  // Each label is free, shared by all or by any two, or in the interfaces of the first two.
  Node on_names(const std::vector<Node>& parts) {
    const bool is_binary = parts.size() == 2;
    std::vector<std::pair<std::vector<std::string>, std::string>> vectors;
    std::vector<std::string> shared;
    std::vector<std::string> local;
    for (const std::string name : {"a", "b", "c", "d", "e"}) {
      const u32 way = pick(is_binary ? 4 : 8);
      if (way == 0 || way == 6) shared.push_back(way == 0 ? name : name + " #2");
      if (way == 7) local.push_back(name);
      for (u32 set = 1, all = (1U << parts.size()) - 1; set <= all; ++set) {
        const int size = std::popcount(set);
        if (!(way == 0   ? set == all
              : way == 6 ? size == 2
              : way == 7 ? set == 3 || set == 4
                         : size == 1))
          continue;
        std::vector<std::string>& columns = vectors.emplace_back(parts.size(), name).first;
        for (std::size_t i = 0; i < parts.size(); ++i) columns[i] = (set >> i & 1) != 0 ? name : "";
      }
    }
    const std::string names = joined(shared, ", ");
    const std::string interface = joined(local, ", ");
    return synchronised(is_binary
                            ? fmt::format("({}) |[{}]| ({})", parts[0].text, names, parts[1].text)
                            : fmt::format("par {} in {} end par", names,
                                          operands(parts, {interface, interface, ""})),
                        parts, vectors);
  }

  Node relabelled(const Node& inner) {
    const std::string from = label();
    const std::string to = std::array<std::string, 5>{"i", "i", "", label(), label()}[pick(5)];
    const char* keyword = to == "i" ? "hide" : to.empty() ? "cut" : "rename";
    return {fmt::format("{0} {1}{2} in {3} end {0}", keyword, from,
                        keyword[0] == 'r' ? " -> " + to : "", inner.text),
            [=](const Valuation& state) {
              Moves found;
              for (const auto& [name, target] : inner.steps(state)) {
                if (name != from || !to.empty()) found.emplace(name == from ? to : name, target);
              }
              return found;
            }};
  }

  Node with_priority(const Node& inner) {
    std::string order = "abcdei";
    for (u32 i = 0; i < 3; ++i) std::swap(order[i], order[i + pick(6 - i)]);
    order.resize(3);
    return {
        fmt::format("prio {} > {} > {} in {} end prio", order[0], order[1], order[2], inner.text),
        [=](const Valuation& state) {
          Moves found = inner.steps(state);
          std::size_t best = order.size();
          for (const auto& move : found) best = std::min(best, order.find(move.first));
          std::erase_if(found, [&](const auto& move) {
            return order.find(move.first) > best && order.find(move.first) < order.size();
          });
          return found;
        }};
  }

  std::mt19937 random_;
  Folder& folder_;
  u32 leaves_ = 0;
  u32 files_ = 0;
  Node root_;
};

}  // namespace statewave::testing
