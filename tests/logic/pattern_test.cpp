#include <set>

#include "tests/logic/judging.hpp"

namespace statewave::testing {
namespace {

using ::testing::HasSubstr;

class Patterns : public Judging {
 protected:
  std::string judge(std::string_view arcs, const std::string& text) {
    return outcome({{"m.aut", aut_of(arcs)}, {"p.props", text}});
  }
  std::string judge_counter(const std::string& text) {
    return outcome({{"m.mch", kCounterMachine}, {"p.props", text}});
  }

  // Each of $0 to $3 becomes a choice of events. N is a next step that need not come.
  void expect_same_verdicts(const std::string& pattern, const std::string& formula) {
    const bool is_ltl = formula.find('<') == std::string::npos;
    std::set<Verdict> verdicts;
    for (u32 seed = 0; seed < 150; ++seed) {
      Dice dice(seed);
      const LetterGraph graph = LetterGraph::random(dice, 1 + dice.below(6), 2, "abcd");
      std::array texts{pattern, formula};
      for (const char* name : {"$0", "$1", "$2", "$3"}) {
        const char first = dice.one_of("abcd");
        const char second = dice.below(3) == 0 ? dice.one_of("abcd") : first;
        replace(texts[0], name, fmt::format("{} or {}", first, second));
        replace(texts[1], name,
                is_ltl ? fmt::format("([{}] or [{}])", first, second)
                       : fmt::format("'[{}{}]'", first, second));
      }
      replace(texts[1], "N", "not X not");
      settings.is_fair = seed % 3 == 0;
      const SearchResult result = run(
          {{"m.aut", graph.text()}, {"p.props", texts[0]}, {is_ltl ? "--ltl" : "f.mcl", texts[1]}});
      ASSERT_EQ(result.checks.at(0).verdict, result.checks.at(1).verdict) << texts[0] << '\n'
                                                                          << graph.text();
      verdicts.insert(result.verdict);
    }
    EXPECT_EQ(verdicts.size(), 2U) << pattern;
  }

  static void replace(std::string& text, std::string_view name, const std::string& value) {
    for (std::size_t at = 0; (at = text.find(name)) != std::string::npos;)
      text.replace(at, name.size(), value);
  }
};

TEST_F(Patterns, MeanTheirFormulasGlobally) {
  expect_same_verdicts("never $0", "G not $0");
  expect_same_verdicts("always $0", "G ($0 or deadlock)");
  expect_same_verdicts("eventually $0", "F $0");
  expect_same_verdicts("$0 leads to $1", "G ($0 => X F $1)");
  expect_same_verdicts("$0 precedes $1", "not $1 W $0");
  expect_same_verdicts("right after $0 comes $1", "G ($0 => X $1)");
  expect_same_verdicts("$0 comes only right after $1", "G ($0 => Y $1)");
  expect_same_verdicts("sometimes $0 then $1", "<true* . $0 . $1> true");
  expect_same_verdicts("$0 stays reachable", "[true*] <true* . $0> true");
}

TEST_F(Patterns, MeanTheirFormulasInSequences) {
  expect_same_verdicts("never $0 then $1 then later $2", "G not ($0 & X ($1 & X F $2))");
  expect_same_verdicts("$0 then $1 leads to $2 then $3", "G (($0 & X $1) => X X F ($2 & X $3))");
  expect_same_verdicts("right after $0 comes $1 then not ($2)",
                       "G ($0 => X ($1 & X (not $2 & not deadlock)))");
}

TEST_F(Patterns, MeanTheirFormulasInScopes) {
  expect_same_verdicts("after $2, never $0", "G ($2 => N G not $0)");
  expect_same_verdicts("after $2, never $0 until $3", "G ($2 => N (not $0 W $3))");
  expect_same_verdicts("before $3, never $0", "F $3 => (not $0 U $3)");
  expect_same_verdicts("between $2 and $3, never $0", "G ($2 => N (F $3 => (not $0 U $3)))");
  expect_same_verdicts("between $2 and $3, eventually $0", "G ($2 => N (F $3 => (not $3 U $0)))");
  expect_same_verdicts("after $2, eventually $0 until $3", "G ($2 => X (not $3 U $0))");
  expect_same_verdicts("after $2, $0 leads to $1 until $3",
                       "G ($2 => N (($0 => X (not $3 U $1)) W $3))");
  expect_same_verdicts("before $3, $0 leads to $1", "F $3 => (($0 => X (not $3 U $1)) U $3)");
  expect_same_verdicts("after $2, $0 precedes $1 until $3", "G ($2 => N (not $1 W ($0 or $3)))");
  expect_same_verdicts("after $2, $0 is reachable until $3", "[true* . $2] <(not $3)* . $0> true");
  expect_same_verdicts("after $2, $0 stays reachable until $3",
                       "[true* . $2 . (not $3)*] <(not $3)* . $0> true");
}

TEST_F(Patterns, ShareVariablesBetweenEvents) {
  const char* graph = "0req(1,x1)1 1ack(1)0 0req(2,x2)2 2ack(1)0";
  EXPECT_EQ(judge(graph, "right after req(n) comes ack(n)"), "fails req(2,x2) ack(1)");
  EXPECT_EQ(judge(graph, "right after req(n, *1) comes ack(n)"), "holds");
  EXPECT_EQ(judge(graph, "req(?id) where ?id /= 2 leads to ack(?id)"), "holds");
  EXPECT_EQ(judge(graph, "req(n) precedes ack(n)"), "fails req(2,x2) ack(1)");
  EXPECT_EQ(judge(graph, "for each n in (1, 2), sometimes req(n)"), "holds req(1,x1)");
  EXPECT_EQ(judge(graph, "for each n in (1, 2), sometimes ack(n)"), "fails");
  EXPECT_EQ(judge("0get.1.21 1get.3.32", "never get(n, n)"), "fails get.1.2 get.3.3");
  EXPECT_THAT(judge("0go(x)0", "never go(x)"),
              HasSubstr("could be a variable or the model's value"));
  EXPECT_EQ(judge("0go(x)0", "never go(\"x\")"), "fails go(x)");
}

TEST_F(Patterns, PassOverHiddenSteps) {
  EXPECT_EQ(judge("0a1 1i2 2b0", "right after a comes b"), "holds");
  EXPECT_EQ(judge("0a1 1i2 2b0", "never a then *"), "fails a i b");
  EXPECT_EQ(judge("0a1 1i2 2b0", "never i"), "fails a i");
  EXPECT_EQ(judge("0a1 1i1 1b0", "right after a comes b"), "fails a (i)");
}

TEST_F(Patterns, ReadTheStateOfAMachine) {
  EXPECT_EQ(judge_counter("always {n < 2}"), "fails up(left) up(left)");
  EXPECT_EQ(judge_counter("right after up(s) comes {last = s}"), "holds");
  EXPECT_EQ(judge_counter("never reset(s) where {last /= s}"), "holds");
  EXPECT_EQ(judge_counter("{n = 2} leads to reset"), "fails up(left) up(left) (idle)");
  EXPECT_EQ(judge_counter("{n = 0} stays reachable"), "holds");
  EXPECT_EQ(judge_counter("for each s in {Side}, sometimes reset(s)"),
            "holds up(left) up(left) reset-->left");
  EXPECT_EQ(judge_counter("after up, always {2 / n > 0} until reset"), "holds");
  EXPECT_THAT(judge_counter("never up where {2 / n = 5}"), HasSubstr("is undefined"));
}

TEST_F(Patterns, WarnWhenTheyHoldForWantOfATrigger) {
  const char* graph = "0a1 1b1 2c2";
  for (const char* text :
       {"c leads to a", "after b, a leads to c", "after c, never a", "before c, never a",
        "between b and a, never b", "a precedes c", "after c, a stays reachable"}) {
    EXPECT_EQ(judge(graph, text), "vacuous") << text;
    EXPECT_THAT(folder.context.warnings.at(0).message, HasSubstr("holds only because"));
  }
  EXPECT_EQ(judge(graph, "a leads to b"), "holds");
  EXPECT_EQ(judge(graph, "after b, never a"), "holds");
  EXPECT_TRUE(folder.context.warnings.empty());
}

TEST_F(Patterns, AreTheSameInAFileAsUsersSaveIt) {
  const SearchResult result =
      run({{"m.aut", aut_of("0a1 1b0")},
           {"p.props", "\xEF\xBB\xBF// Café\r\nfirst:\ta leads\r\n\tto b\r\n/* é */ never b"}});
  ASSERT_EQ(result.checks.size(), 2U);
  EXPECT_EQ(result.checks[0].name, "first");
  EXPECT_EQ(result.checks[0].verdict, Verdict::kPass);
  EXPECT_EQ(result.checks[1].name, "never b");
  EXPECT_EQ(result.checks[1].verdict, Verdict::kFail);
}

TEST_F(Patterns, RefuseWithAPlace) {
  const std::pair<std::string, const char*> refusals[] = {
      {"// nothing", "has no property"},
      {"nevr up", "1:6: expected 'leads to'"},
      {"never up untill reset", "1:10: expected the end of the property"},
      {"after up never reset", "1:10: expected ','"},
      {"never {m = 1}", "1:7: "},
      {"up leads to up(s) then reset(s)", "gives the variable 's' no value"},
      {"between up and reset, never up until idle", "has an end already"},
      {"for each x in {1..1000} and y in {1..1000}, never up(x)", "combinations of values"},
      {"never up" + repeated(" then up", 100), "at most 63"}};
  for (const auto& [text, message] : refusals) EXPECT_THAT(judge_counter(text), HasSubstr(message));
}

}  // namespace
}  // namespace statewave::testing
