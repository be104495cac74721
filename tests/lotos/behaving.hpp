// Runs LOTOS specifications and networks, and says how they behave.
#pragma once

#include <gmock/gmock.h>

#include <map>
#include <set>

#include "compiler/network/bisimulation.hpp"
#include "compiler/store/names.hpp"
#include "compiler/syntax/lexer.hpp"
#include "tests/logic/judging.hpp"

namespace statewave::testing {

// Strongly, from their states 0.
inline bool are_bisimilar(const StateSpace& left, const StateSpace& right) {
  Graph both;
  Names labels;
  for (const StateSpace* space : {&left, &right}) {
    const u32 first = both.states();
    for (u32 state = 0; state < space->graph.states(); ++state, both.end_state()) {
      for (const auto [label, target] : space->graph.from(state))
        both.edges.push_back({labels.intern(space->labels[label]), first + target});
    }
  }
  const std::vector<u32> class_of = minimise(both, Equivalence::kStrong, 0, [] {}).class_of;
  return class_of[0] == class_of[left.graph.states()];
}

// Lists what a function of states can reach.
template <class State, class Successors>
std::optional<StateSpace> list_space(const State& initial, const Successors& successors,
                                     std::size_t most_states) {
  StateSpace space;
  Names labels;
  std::vector<State> states{initial};
  std::map<State, u32> numbers{{initial, 0}};
  for (; space.graph.states() < states.size(); space.graph.end_state()) {
    if (states.size() > most_states) return std::nullopt;
    for (const auto& [label, target] : successors(State(states[space.graph.states()]))) {
      const auto [entry, is_new] = numbers.try_emplace(target, states.size());
      if (is_new) states.push_back(target);
      space.graph.edges.push_back({labels.intern(label), entry->second});
    }
  }
  for (u32 label = 0; label < labels.size(); ++label) space.labels.push_back(labels[label]);
  return space;
}

inline std::string joined(const std::vector<std::string>& items, std::string_view separator) {
  return list_some(items, items.size(), separator);
}

class Behaving : public Judging {
 protected:
  StateSpace space(const std::string& name, const std::string& text) {
    StateSpace found;
    SearchOptions options = on_cpu();
    options.max_states = 1'000'000;
    options.on_graph = [&](StateSpace whole) { found = std::move(whole); };
    EXPECT_EQ(run({{name, text}}, options).verdict, Verdict::kPass) << text;
    return found;
  }

  // All runs that end or have so many steps, as "a, b | c". Or "line:column: message".
  std::string runs(const std::string& name, const std::string& text, std::size_t longest = 8) try {
    const StateSpace whole = space(name, text);
    std::set<std::string> found;
    std::vector<std::string> labels;
    const std::function<void(u32)> follow = [&](u32 state) {
      if (labels.size() == longest || whole.graph.from(state).empty()) {
        found.insert(joined(labels, ", "));
        return;
      }
      for (const auto [label, target] : whole.graph.from(state)) {
        labels.push_back(whole.labels[label]);
        follow(target);
        labels.pop_back();
      }
    };
    if (whole.graph.states() != 0) follow(0);
    return joined({found.begin(), found.end()}, " | ");
  } catch (const InputError& error) {
    return fmt::format("{}:{}: {}", error.diagnostic().line, error.diagnostic().column,
                       error.what());
  }

  // The types are on line 2, and the behaviour on line 3.
  static std::string lotos(const std::string& behaviour, const std::string& types = "",
                           const std::string& functionality = "noexit") {
    return fmt::format(
        "specification S [a, b, c, d] : {} library BOOLEAN, NATURAL endlib\n{} "
        "behaviour\n{}\nendspec",
        functionality, types, behaviour);
  }

  [[nodiscard]] std::string warnings() const {
    std::string text;
    for (const Diagnostic& warning : folder.context.warnings) text += warning.message + '\n';
    return text;
  }
};

}  // namespace statewave::testing
