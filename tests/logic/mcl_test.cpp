#include <map>

#include "tests/logic/judging.hpp"

namespace statewave::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

// Random formulas, each with its meaning by the definitions: a fixed point is found by iterating.
class MuFormulas {
 public:
  using States = std::vector<bool>;

  struct Formula {
    std::string text;
    std::function<States()> meaning;
  };

  MuFormulas(Dice& dice, const LetterGraph& graph) : dice_(dice), graph_(graph) {}

  Formula state(u32 depth, const std::vector<u32>& variables = {}) {
    const u32 kind = depth == 0 ? 0 : dice_.below(11);
    if (kind == 0 && !variables.empty() && dice_.below(4) != 0) {
      const u32 number = variables[dice_.below(variables.size())];
      return {fmt::format("X{}", number), [this, number] { return values_[number]; }};
    }
    if (kind == 0) {
      const bool value = dice_.below(2) == 0;
      return {value ? "true" : "false", [this, value] { return all(value); }};
    }
    if (kind == 1) {
      const Formula operand = state(depth - 1);
      return {"not " + operand.text, [operand] { return complement(operand.meaning()); }};
    }
    if (kind <= 4) return connective(depth, variables);
    if (kind <= 7) return modality(depth, variables, dice_.below(2) == 0);
    if (kind <= 9) return fixed_point(depth, variables);
    const Path path = regular(2);
    const auto loops = [this, path] { return iterate(true, path.before); };
    if (dice_.below(2) == 0) return {"<" + path.text + "> @", loops};
    return {"[" + path.text + "] -|", [loops] { return complement(loops()); }};
  }

  Formula safety() {
    const Path path = regular(3);
    return {"[" + path.text + "] false",
            [this, path] { return complement(path.before(all(true))); }};
  }

 private:
  using Transformer = std::function<States(const States&)>;

  struct Path {
    std::string text;
    Transformer before;  // The states from which it leads into a set.
  };

  [[nodiscard]] States all(bool value) const {
    States states(graph_.arcs.size(), value);
    return states;
  }

  static States complement(States states) {
    states.flip();
    return states;
  }

  template <class Operator>
  static States combine(States left, const States& right, Operator apply) {
    for (std::size_t i = 0; i < left.size(); ++i) left[i] = apply(left[i], right[i]);
    return left;
  }

  [[nodiscard]] States iterate(bool start, const Transformer& step) const {
    for (States states = all(start);;) {
      if (const States before = std::exchange(states, step(states)); before == states)
        return states;
    }
  }

  Formula connective(u32 depth, const std::vector<u32>& variables) {
    const u32 kind = dice_.below(8);
    const std::vector<u32> none;
    const Formula left = state(depth - 1, kind < 2 ? none : variables);
    const Formula right = state(depth - 1, kind < 1 ? none : variables);
    const char* name = std::array{"equ", "implies", "and", "or"}[kind < 2 ? kind : 2 + kind % 2];
    const auto apply = [kind](bool first, bool second) {
      if (kind < 2) return kind == 0 ? first == second : !first || second;
      return kind % 2 == 0 ? first && second : first || second;
    };
    return {fmt::format("({} {} {})", left.text, name, right.text),
            [=] { return combine(left.meaning(), right.meaning(), apply); }};
  }

  Formula modality(u32 depth, const std::vector<u32>& variables, bool is_box) {
    const Path path = regular(dice_.below(3));
    const Formula rest = state(depth - 1, variables);
    if (!is_box)
      return {"<" + path.text + "> " + rest.text, [=] { return path.before(rest.meaning()); }};
    return {"[" + path.text + "] " + rest.text,
            [=] { return complement(path.before(complement(rest.meaning()))); }};
  }

  Formula fixed_point(u32 depth, std::vector<u32> variables) {
    const u32 number = variables.emplace_back(count_++);
    const bool is_greatest = dice_.below(2) == 0;
    const Formula body = state(depth, variables);
    return {fmt::format("{} X{} . {}", is_greatest ? "nu" : "mu", number, body.text), [=, this] {
              return iterate(is_greatest, [&](const States& states) {
                values_[number] = states;
                return body.meaning();
              });
            }};
  }

  Path action() {
    const std::pair<const char*, std::string_view> actions[] = {{"true", "abci"},
                                                                {"\"a\"", "a"},
                                                                {"\"b\"", "b"},
                                                                {"not \"a\"", "bci"},
                                                                {"'[bc]'", "bc"},
                                                                {"tau", "i"},
                                                                {"(\"c\" or \"i\")", "ci"},
                                                                {"(not \"c\" and '.*')", "abi"}};
    const auto& chosen = actions[dice_.below(std::size(actions))];
    return {chosen.first, [this, labels = chosen.second](const States& targets) {
              States sources = all(false);
              for (u32 state = 0; state < sources.size(); ++state) {
                sources[state] = std::ranges::any_of(graph_.arcs[state], [&](const auto& arc) {
                  return targets[arc.target] && labels.find(arc.label) != std::string_view::npos;
                });
              }
              return sources;
            }};
  }

  Path regular(u32 depth) {
    if (depth == 0) return action();
    const char kind = dice_.one_of("...|**+?");
    const Path first = regular(depth - 1);
    if (kind == '.' || kind == '|') {
      const Path second = regular(dice_.below(depth));
      return {fmt::format("({} {} {})", first.text, kind, second.text), [=](const States& targets) {
                if (kind == '.') return first.before(second.before(targets));
                return combine(first.before(targets), second.before(targets), std::logical_or());
              }};
    }
    return {fmt::format("({}){}", first.text, kind), [=, this](const States& targets) {
              const auto or_once = [&](const States& more) {
                return combine(targets, first.before(more), std::logical_or());
              };
              if (kind == '?') return or_once(targets);
              return kind == '*' ? iterate(false, or_once) : first.before(iterate(false, or_once));
            }};
  }

  Dice& dice_;
  const LetterGraph& graph_;
  std::map<u32, States> values_;
  u32 count_ = 0;
};

class MuCalculus : public Judging {
 protected:
  std::string judge(std::string_view arcs, const std::string& formula) {
    return outcome({{"m.aut", aut_of(arcs)}, {"f.mcl", formula}});
  }

  void expect_agreement(u32 seeds, u32 most_states) {
    std::map<bool, u32> verdicts;
    for (u32 seed = 0; seed < seeds; ++seed) {
      Dice dice(seed);
      const LetterGraph graph =
          LetterGraph::random(dice, 1 + dice.below(most_states), 3, "aaabbci");
      MuFormulas formulas(dice, graph);
      const MuFormulas::Formula formula = formulas.state(1 + dice.below(4));
      const std::string found = outcome({{"m.aut", graph.text()}, {"f.mcl", formula.text}});
      if (found.find("alternation-free") != std::string::npos) continue;
      const bool holds = formula.meaning()[0];
      ++verdicts[holds];
      ASSERT_THAT(found, StartsWith(holds ? "holds" : "fails")) << formula.text << '\n'
                                                                << graph.text();
    }
    EXPECT_GT(std::min(verdicts[true], verdicts[false]), seeds / 4);
  }
};

TEST_F(MuCalculus, AgreesWithIterationOnSmallGraphs) {
  expect_agreement(3000, 7);
}

TEST_F(MuCalculus, AgreesWithIterationOnDeepGraphs) {
  expect_agreement(200, 200);
}

// Neither direction of a sweep follows these paths, so the counting must settle them.
TEST_F(MuCalculus, SettlesWhatSweepsLeave) {
  constexpr u32 kLength = 300;
  for (const bool has_exit : {false, true}) {
    LetterGraph graph{std::vector<std::vector<LetterGraph::Arc>>(kLength + 1)};
    for (u32 state = 1; state <= kLength; ++state) graph.arcs[0].push_back({'a', state});
    for (u32 state = 1; state < kLength; ++state)
      graph.arcs[state * 131 % 301].push_back({'b', (state + 1) * 131 % 301});
    graph.arcs[kLength * 131 % 301].push_back({has_exit ? 'c' : 'b', has_exit ? 0U : 131U});
    for (const char* formula :
         {R"(["a"] <"b"* . "c"> true)", R"(["a"] mu X . ["b"] X)", R"(not <"a"> nu X . <"b"> X)"}) {
      EXPECT_THAT(outcome({{"m.aut", graph.text()}, {"f.mcl", formula}}),
                  StartsWith(has_exit ? "holds" : "fails"))
          << formula;
    }
  }
}

TEST_F(MuCalculus, AMonitorFindsTracesAsShortAsTheGraphDoes) {
  u32 longest = 0;
  for (u32 seed = 0; seed < 500; ++seed) {
    Dice dice(seed);
    const LetterGraph graph = LetterGraph::random(dice, 1 + dice.below(12), 3, "aabci");
    MuFormulas formulas(dice, graph);
    const MuFormulas::Formula formula = formulas.safety();
    SCOPED_TRACE(formula.text + '\n' + graph.text());
    const SearchResult watched =
        run({{"m.aut", graph.text()}, {"f.mcl", formula.text}}, on_cpu(2, seed % 2 == 0));
    const SearchResult solved =
        run({{"m.aut", graph.text()}, {"f.mcl", formula.text}, {"--ltl", "true"}});
    ASSERT_EQ(watched.verdict, formula.meaning()[0] ? Verdict::kPass : Verdict::kFail);
    ASSERT_EQ(solved.verdict, watched.verdict);
    const std::size_t length = counterexample(watched, "formula").steps.size();
    ASSERT_EQ(counterexample(solved, "formula").steps.size(), length);
    longest = std::max(longest, static_cast<u32>(length));
  }
  EXPECT_GT(longest, 5U);
}

TEST_F(MuCalculus, ASafetyFormulaStopsTheWave) {
  const std::string machine =
      "MACHINE M VARIABLES n INVARIANT n : NATURAL INITIALISATION n := 0\n"
      "OPERATIONS up = n := n + 1; ring = PRE n = 2 THEN skip END END";
  SearchOptions options = on_cpu();
  options.keep_going = false;
  const SearchResult result =
      run({{"m.mch", machine}, {"f.mcl", R"([true* . "ring" . "up"] false)"}}, options);
  EXPECT_THAT(labels_of(counterexample(result, "formula")),
              ::testing::ElementsAre("up", "up", "ring", "up"));
  EXPECT_EQ(counterexample(result, "formula").initial, (Assignments{{"n", "0"}}));
}

TEST_F(MuCalculus, ShowsATraceOrALasso) {
  const char* graph = "0a1 1b2 2c1 2d3";
  EXPECT_EQ(judge(graph, "[true*] <true> true"), "fails a b d");
  EXPECT_EQ(judge(graph, R"(["a"] mu X . (<true> true and [not "d"] X))"), "fails a (b c)");
  EXPECT_EQ(judge(graph, R"(<true*> <"c" . true*> @)"), "holds a (b c)");
  EXPECT_EQ(judge(graph, R"([true*] ["b" . "c"] -|)"), "fails a (b c)");
  EXPECT_EQ(judge(graph, R"(<true* . "d"> true)"), "holds a b d");
  EXPECT_EQ(judge(graph, R"([true* . "b"] <true* . "a"> true)"), "fails a b");
  EXPECT_EQ(judge(graph, "mu X . X"), "fails");
  EXPECT_EQ(judge(graph, "true"), "holds");
  EXPECT_EQ(judge("0a0 0b1 1a0", R"(<"a"* . "b"> @)"), "holds a (b a)");
}

TEST_F(MuCalculus, ReadsLibrariesAndMacros) {
  folder.write("mine.mcl", "macro TWICE (A) = (A) . (A) end_macro");
  EXPECT_EQ(judge("0a1 1a2", "library mine.mcl end_library (* é *) [TWICE (\"a\")] false"),
            "fails a a");
  EXPECT_EQ(judge("0a1 1b0", "library standard.mcl end_library FAIRLY (\"b\") and NEVER (\"b\")"),
            "holds");
  EXPECT_EQ(judge("0f(x+)1", R"x(<'f(.' # "+)"> true)x"), "holds f(x+)");
}

TEST_F(MuCalculus, RefusesWithAPlace) {
  const std::pair<std::string, const char*> refusals[] = {
      {"nu X . mu Y . (<\"a\"> X or <true> Y)", "alternation-free"},
      {"mu X . not X", "1:12: this variable is negated"},
      {"\n<true> Z", "2:8: 'Z' is no macro"},
      {"[true] false true", "1:14: expected"},
      {"", "expected a state formula"},
      {"library absent.mcl end_library true", "absent.mcl"},
      {"macro M (A) = M (A) M (A) end_macro M (true)", "1:"},
      {repeated("(", 100'000), "1:"},
      {repeated("<true> ", 100'000) + "true", "1:"}};
  for (const auto& [formula, message] : refusals)
    EXPECT_THAT(judge("0a0", formula), HasSubstr(message));
}

TEST_F(MuCalculus, WarnsOfAnActionThatNothingMatches) {
  EXPECT_EQ(judge("0send0", R"([true* . "sned"] false)"), "holds");
  ASSERT_EQ(folder.context.warnings.size(), 1U);
  EXPECT_THAT(folder.context.warnings[0].message, HasSubstr("sned"));
}

}  // namespace
}  // namespace statewave::testing
