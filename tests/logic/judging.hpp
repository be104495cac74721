// Small graphs, and the verdicts of properties on them.
#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <sstream>

#include "compiler/languages.hpp"
#include "host/search/tasks.hpp"
#include "tests/support/files.hpp"
#include "tests/support/scripts.hpp"

namespace statewave::testing {

class Dice {
 public:
  explicit Dice(u32 seed) : engine_(seed) {}
  u32 below(u64 bound) { return static_cast<u32>(engine_() % bound); }
  char one_of(std::string_view letters) { return letters[below(letters.size())]; }

 private:
  std::mt19937 engine_;
};

// State 0 is initial, and a label is one letter.
struct LetterGraph {
  struct Arc {
    char label;
    u32 target;
  };
  std::vector<std::vector<Arc>> arcs;

  // The arcs stay within `reach` of their source, so a small reach makes a deep graph.
  static LetterGraph random(Dice& dice, u32 states, u32 reach, std::string_view labels) {
    LetterGraph graph{std::vector<std::vector<Arc>>(states)};
    for (u32 state = 0; state < states; ++state) {
      if (state + 1 < states) graph.arcs[state].push_back({dice.one_of(labels), state + 1});
      for (u32 left = dice.below(3); left != 0; --left) {
        const u32 target =
            std::clamp(state + dice.below(reach + 3), reach, reach + states - 1) - reach;
        graph.arcs[state].push_back({dice.one_of(labels), target});
      }
    }
    return graph;
  }

  [[nodiscard]] std::string text() const {
    std::string lines;
    for (u32 state = 0; state < arcs.size(); ++state) {
      for (const Arc& arc : arcs[state])
        lines += fmt::format("({}, {}, {})\n", state, arc.label, arc.target);
    }
    return fmt::format("des (0, {}, {})\n{}", std::ranges::count(lines, '\n'), arcs.size(), lines);
  }
};

// "0a1 1b0" has an a from 0 to 1, and a b back. Labels may be longer, and states have one digit.
inline std::string aut_of(std::string_view arcs) {
  std::string lines;
  std::istringstream words{std::string(arcs)};
  for (std::string word; words >> word;) {
    lines += fmt::format("({}, \"{}\", {})\n", word.front(), word.substr(1, word.size() - 2),
                         word.back());
  }
  return fmt::format("des (0, {}, 10)\n{}", std::ranges::count(lines, '\n'), lines);
}

class Judging : public ::testing::Test {
 protected:
  // A name that is "--ltl" gives a formula, and any other a file. The first is the model.
  using Inputs = std::vector<std::pair<std::string, std::string>>;

  SearchResult run(const Inputs& inputs, const SearchOptions& options = on_cpu()) {
    ReadContext& context = folder.context;
    context.companions.clear();
    context.warnings.clear();
    context.settings = settings;
    for (const auto& [name, text] : std::span(inputs).subspan(1)) {
      if (name == "--ltl") context.settings.ltl.push_back(text);
      if (name != "--ltl") context.companions.emplace_back(folder.write(name, text));
    }
    const std::vector<Task> tasks =
        plan_tasks(folder.write(inputs[0].first, inputs[0].second), context);
    return run_tasks(tasks, {[](const std::function<void()>& work) { work(); },
                             [&](const Model& model, SearchNumber /*number*/) {
                               return search(model, options);
                             }});
  }

  // Of the last property: "holds", "vacuous", "fails", or its trace with any loop in brackets.
  std::string outcome(const Inputs& inputs) try {
    const CheckResult check = run(inputs).checks.back();
    if (check.verdict == Verdict::kIncomplete) return "undecided";
    if (check.is_vacuous) return "vacuous";
    std::string text = check.verdict == Verdict::kPass ? "holds" : "fails";
    const Counterexample shown =
        check.counterexample.value_or(check.witness.value_or(Counterexample()));
    for (std::size_t i = 0; i < shown.steps.size(); ++i)
      text += (shown.loop_start == i ? " (" : " ") + shown.steps[i].label;
    return shown.loop_start ? text + ")" : text;
  } catch (const InputError& error) {
    return fmt::format("{}:{}: {}", error.diagnostic().line, error.diagnostic().column,
                       error.what());
  }

  Folder folder;
  ReadSettings settings;
};

inline constexpr const char* kCounterMachine =
    "MACHINE Counter\n"
    "SETS Side = {left, right}\n"
    "VARIABLES n, last INVARIANT n : 0..2 & last : Side INITIALISATION n, last := 0, left\n"
    "OPERATIONS\n"
    "  up(s) = PRE s : Side & n < 2 THEN n, last := n + 1, s END;\n"
    "  r <-- reset = PRE n = 2 THEN n := 0 || r := last END;\n"
    "  idle = skip\n"
    "END\n";

}  // namespace statewave::testing
