#include <map>

#include "tests/logic/judging.hpp"

namespace statewave::testing {
namespace {

using ::testing::HasSubstr;

// A whole run: it ends in a state without arcs, or its last state is the one at `loop`.
struct WholeRun {
  std::vector<u32> states{0};
  std::string labels;
  std::optional<std::size_t> loop;

  [[nodiscard]] std::size_t size() const { return loop ? labels.size() : states.size(); }

  // After enough rounds, the past looks the same in each.
  [[nodiscard]] WholeRun unrolled(u32 rounds) const {
    WholeRun run = *this;
    for (; loop && rounds != 0; --rounds) {
      run.loop = run.labels.size();
      run.labels += labels.substr(*loop);
      for (std::size_t i = *loop + 1; i < states.size(); ++i) run.states.push_back(states[i]);
    }
    return run;
  }
};

bool is_enabled(const LetterGraph& graph, u32 state, char label) {
  return std::ranges::count(graph.arcs[state], label, &LetterGraph::Arc::label) != 0;
}

bool is_fair(const LetterGraph& graph, const WholeRun& run) {
  if (!run.loop) return true;
  const auto states = std::span(run.states).subspan(*run.loop);
  return std::ranges::all_of(std::string_view("abc"), [&](char label) {
    return run.labels.find(label, *run.loop) != std::string::npos ||
           !std::ranges::all_of(states, [&](u32 state) { return is_enabled(graph, state, label); });
  });
}

// Evaluated on one run, position by position.
struct Linear {
  using Values = std::vector<bool>;

  char kind = 'd';
  char label = 'a';
  std::vector<Linear> operands;

  static Linear random(Dice& dice, u32 depth) {
    Linear made{dice.one_of(depth == 0 ? "[[[[eed" : "!&|>GGGFFFXUUWRYSTHO"), dice.one_of("abc")};
    if (depth != 0) made.operands.push_back(random(dice, depth - 1));
    if (std::string_view("&|>UWRST").find(made.kind) != std::string_view::npos)
      made.operands.push_back(random(dice, dice.below(depth)));
    return made;
  }

  [[nodiscard]] std::string text() const {
    if (kind == 'd') return "deadlock";
    if (operands.empty())
      return kind == 'e' ? fmt::format("e({})", label) : fmt::format("[{}]", label);
    const std::map<char, std::string> names{{'!', "not"}, {'|', "or"}, {'>', "=>"}};
    const std::string name = names.contains(kind) ? names.at(kind) : std::string(1, kind);
    if (operands.size() == 1) return name + " " + operands[0].text();
    return fmt::format("({} {} {})", operands[0].text(), name, operands[1].text());
  }

  [[nodiscard]] Values on(const LetterGraph& graph, const WholeRun& run) const {
    const Values left = operands.empty() ? Values() : operands.front().on(graph, run);
    const Values right = operands.size() == 2 ? operands.back().on(graph, run) : left;
    Values values(run.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] =
          operands.empty() ? atom_at(graph, run, i) : at(positions_from(run, i), left, right);
    }
    return values;
  }

 private:
  [[nodiscard]] bool atom_at(const LetterGraph& graph, const WholeRun& run, std::size_t i) const {
    if (kind == 'd') return graph.arcs[run.states[i]].empty();
    return kind == 'e' ? is_enabled(graph, run.states[i], label) : run.labels[i] == label;
  }

  // In the direction in which the operator looks.
  [[nodiscard]] std::vector<std::size_t> positions_from(const WholeRun& run,
                                                        std::size_t first) const {
    std::vector<std::size_t> positions;
    if (std::string_view("YSTHO").find(kind) != std::string_view::npos) {
      for (std::size_t i = first + 1; i-- != 0;) positions.push_back(i);
      return positions;
    }
    for (std::size_t i = first; i < run.size(); ++i) positions.push_back(i);
    for (std::size_t i = run.loop.value_or(run.size()); i < run.size(); ++i) positions.push_back(i);
    return positions;
  }

  [[nodiscard]] bool at(const std::vector<std::size_t>& positions, const Values& left,
                        const Values& right) const {
    const std::size_t now = positions[0];
    const auto first = [&](const Values& values, bool value) {
      return std::ranges::find_if(positions, [&](std::size_t i) { return values[i] == value; });
    };
    switch (kind) {
      case '!':
        return !left[now];
      case '&':
        return left[now] && right[now];
      case '|':
        return left[now] || right[now];
      case '>':
        return !left[now] || right[now];
      case 'X':
      case 'Y':
        return positions.size() > 1 && left[positions[1]];
      case 'G':
      case 'H':
        return first(left, false) == positions.end();
      case 'F':
      case 'O':
        return first(left, true) != positions.end();
      case 'U':
      case 'S':
        return first(right, true) != positions.end() && first(right, true) <= first(left, false);
      case 'W':
        return first(right, true) <= first(left, false);
      default:
        return first(right, false) == positions.end() || first(left, true) < first(right, false);
    }
  }
};

// Whether the test holds of every whole run that goes on from this one by at most some steps.
bool all_runs(const LetterGraph& graph, const WholeRun& run, u32 steps,
              const std::function<bool(const WholeRun&)>& test) {
  if (graph.arcs[run.states.back()].empty()) return test(run);
  for (std::size_t i = 0; i < run.labels.size(); ++i) {
    if (run.states[i] == run.states.back() && !test({run.states, run.labels, i})) return false;
  }
  return steps == 0 || std::ranges::all_of(graph.arcs[run.states.back()], [&](const auto& arc) {
           WholeRun longer{run.states, run.labels + arc.label};
           longer.states.push_back(arc.target);
           return all_runs(graph, longer, steps - 1, test);
         });
}

WholeRun run_of(const Counterexample& example) {
  WholeRun run{.loop = example.loop_start};
  for (const TraceStep& step : example.steps) {
    run.labels += step.label;
    run.states.push_back(step.changes.empty()
                             ? run.states.back()
                             : static_cast<u32>(std::stoi(step.changes[0].second)));
  }
  return run;
}

class LinearTime : public Judging {
 protected:
  std::string judge(std::string_view arcs, const std::string& formula) {
    return outcome({{"m.aut", aut_of(arcs)}, {"--ltl", formula}});
  }
  std::string judge_counter(const std::string& formula) {
    return outcome({{"m.mch", kCounterMachine}, {"--ltl", formula}});
  }

  // A counterexample must break the formula, and a pass must have no short one.
  void expect_agreement(u32 first_seed) {
    constexpr u32 kDepth = 3;
    std::map<Verdict, u32> verdicts;
    for (u32 seed = first_seed; seed < first_seed + 1200; ++seed) {
      Dice dice(seed);
      const LetterGraph graph = LetterGraph::random(dice, 1 + dice.below(4), 3, "abc");
      const Linear formula = Linear::random(dice, 1 + dice.below(kDepth));
      SCOPED_TRACE(formula.text() + '\n' + graph.text());
      const auto holds = [&](const WholeRun& whole) -> bool {
        return formula.on(graph, whole.unrolled(kDepth))[0];
      };
      const auto counts = [&](const WholeRun& whole) {
        return !settings.is_fair || is_fair(graph, whole);
      };
      const SearchResult result = run({{"m.aut", graph.text()}, {"--ltl", formula.text()}});
      ++verdicts[result.verdict];
      const WholeRun shown = run_of(counterexample(result, "ltl"));
      if (result.verdict == Verdict::kPass) {
        ASSERT_TRUE(all_runs(
            graph, {}, 4, [&](const WholeRun& whole) { return !counts(whole) || holds(whole); }));
      } else if (shown.loop) {
        ASSERT_TRUE(counts(shown) && !holds(shown)) << shown.labels;
      } else {
        ASSERT_TRUE(all_runs(graph, shown, 3, std::not_fn(holds))) << shown.labels;
      }
    }
    EXPECT_GT(std::min(verdicts[Verdict::kPass], verdicts[Verdict::kFail]), 250U);
  }
};

TEST_F(LinearTime, AgreesWithTheDefinitionOnEachRun) {
  expect_agreement(0);
}

TEST_F(LinearTime, AgreesWithTheDefinitionOnEachFairRun) {
  settings.is_fair = true;
  expect_agreement(10'000);
}

TEST_F(LinearTime, ShowsShortRuns) {
  EXPECT_EQ(judge("0a1 1b2 2c1 2d3 3d3", "F [d]"), "fails a (b c)");
  EXPECT_EQ(judge("0a1 1b0 1c2", "G ([a] => F [b])"), "fails a c");
  EXPECT_EQ(judge("0a1 1b0", "G not ([b] & X [a])"), "fails a b a");
  EXPECT_EQ(judge("0a0 0b0", "F G [a] or F G [b]"), "fails (a a b)");
  EXPECT_EQ(judge("0a0", "X X X F [b]"), "fails (a)");
  EXPECT_EQ(judge("0a1 1b1", "F sink & G not deadlock"), "holds");
}

TEST_F(LinearTime, AssumesFairnessWhereAsked) {
  const char* always_enabled = "0a0 0b1";
  const char* often_enabled = "0a1 1a0 0b2";
  EXPECT_EQ(judge(always_enabled, "F [b]"), "fails (a)");
  EXPECT_EQ(judge(always_enabled, "WF(b) => F [b]"), "holds");
  EXPECT_EQ(judge(always_enabled, "WEF => F [b]"), "holds");
  EXPECT_EQ(judge(often_enabled, "WEF => F [b]"), "fails (a a)");
  EXPECT_EQ(judge(often_enabled, "SF(b) => F [b]"), "holds");
  settings.is_fair = true;
  EXPECT_EQ(judge("0a0 0b0 0c0", "F deadlock"), "fails (a b c)");
  EXPECT_EQ(judge_counter("G F [reset]"), "holds");
  EXPECT_THAT(judge_counter("G F [up(right)]"), ::testing::StartsWith("fails"));
}

// The verdicts under WEF alone are those of ProB 1.8.2.
TEST_F(LinearTime, WefIsFairToEachCallAndTheFlagToEachOperation) {
  const auto verdict = [&](const std::string& operations, const std::string& assumption) {
    const std::string machine =
        "MACHINE M VARIABLES x, done INVARIANT x : 0..1 & done : 0..1\n"
        "INITIALISATION x, done := 0, 0 OPERATIONS " +
        operations + " END";
    return outcome({{"m.mch", machine}, {"--ltl", assumption + "F {done = 1}"}}).substr(0, 5);
  };
  const char* steady_call = "go(p) = PRE p : 0..1 THEN done := p END";
  const char* changing_argument = "flip = x := 1 - x; go(p) = PRE p = x THEN done := 1 END";
  const char* changing_result = "flip = x := 1 - x; r <-- go = BEGIN r, done := x, 1 END";
  EXPECT_EQ(verdict(steady_call, "WEF => "), "holds");
  EXPECT_EQ(verdict(changing_argument, "WEF => "), "fails");
  EXPECT_EQ(verdict(changing_result, "WEF => "), "fails");
  EXPECT_EQ(verdict("go = done :: 0..1", "WEF => "), "fails");
  settings.is_fair = true;
  EXPECT_EQ(verdict(steady_call, ""), "fails");
  EXPECT_EQ(verdict(changing_argument, ""), "holds");
  EXPECT_EQ(verdict(steady_call, "WEF => "), "holds");
  EXPECT_EQ(verdict(changing_argument, "WEF => "), "holds");
}

TEST_F(LinearTime, ReadsPredicatesAndOperationsOfB) {
  EXPECT_EQ(judge_counter("G ({n = 2} <=> e(reset))"), "holds");
  EXPECT_EQ(judge_counter("G ([up(right)] => X {last = right})"), "holds");
  EXPECT_EQ(judge_counter("G {n < 2 or last = left}"), "fails up(left) up(right)");
  EXPECT_EQ(judge_counter("G F [reset]"), "fails (idle)");
  EXPECT_EQ(judge_counter("G controller(up, reset)"), "holds");
  EXPECT_EQ(judge_counter("G ({n > 0} => {2 / n > 0})"), "holds");
  EXPECT_THAT(judge_counter("G {2 / n > 0}"),
              HasSubstr("1:4: in a reachable state, '2 / n' is undefined"));
}

TEST_F(LinearTime, ChecksAMachinesOwnAssertions) {
  const std::string machine =
      "MACHINE M DEFINITIONS ASSERT_LTL == \"G {n < 2}\"; ASSERT_LTL_ends == \"G F [up]\"\n"
      "VARIABLES n INVARIANT n : 0..1 INITIALISATION n := 0 OPERATIONS up = PRE n = 0 THEN n := 1 "
      "END END";
  EXPECT_THAT(failed_kinds(run({{"m.mch", machine}})), ::testing::ElementsAre("deadlock", "ltl"));
  EXPECT_EQ(run({{"m.mch", machine}}).checks.back().name, "ASSERT_LTL_ends");
  EXPECT_EQ(run({{"m.mch", machine}, {"--ltl", "F deadlock"}}).verdict, Verdict::kPass);
  settings.check_ltl_assertions = false;
  EXPECT_THAT(failed_kinds(run({{"m.mch", machine}})), ::testing::ElementsAre("deadlock"));
}

TEST_F(LinearTime, WarnsThatCtlIsNotChecked) {
  run({{"m.mch", "MACHINE M DEFINITIONS ASSERT_CTL == \"AG EF e(up)\" OPERATIONS up = skip END"}});
  ASSERT_EQ(folder.context.warnings.size(), 1U);
  EXPECT_THAT(folder.context.warnings[0].message, HasSubstr("CTL is not checked"));
}

TEST_F(LinearTime, WarnsOfAnOperationThatOnlyAnAssertionNames) {
  EXPECT_EQ(
      run({{"m.mch", "MACHINE M DEFINITIONS ASSERT_LTL == \"F [gone]\" OPERATIONS up = skip END"}})
          .verdict,
      Verdict::kFail);
  ASSERT_EQ(folder.context.warnings.size(), 1U);
  EXPECT_THAT(folder.context.warnings[0].message, HasSubstr("no action of the model matches"));
}

TEST_F(LinearTime, RefusesWithAPlace) {
  const std::pair<std::string, const char*> refusals[] = {
      {"G [upp]", "1:4: the machine has no operation 'upp'"},
      {"G {m = 1}", "1:4: "},
      {"G {n}", "1:4: "},
      {"G ({n = 1}", "expected ')'"},
      {"G {n = 1", "never closed"},
      {"F", "expected a formula"},
      {"SEF => F [up]", "1:1: 'SEF' is not supported"},
      {"G [up] [up]", "1:8: expected the end"},
      {repeated("X", 20'000) + "true", "more than"}};
  for (const auto& [formula, message] : refusals)
    EXPECT_THAT(judge_counter(formula), HasSubstr(message));
}

}  // namespace
}  // namespace statewave::testing
