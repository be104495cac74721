// The operators and parameters of EXP, and leaves in LOTOS.
#include "tests/lotos/hierarchies.hpp"
#include "tests/support/sanitizers.hpp"

namespace statewave::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

class ExpOperators : public Behaving {
 protected:
  void SetUp() override {
    folder.write("ab.aut", "des (0, 2, 3)\n(0, a, 1)\n(1, b, 2)");
    folder.write("pick.aut",
                 "des (0, 4, 2)\n(0, \"put !1\", 1)\n(0, \"put !2\", 1)\n(0, get, 1)\n(0, i, 1)");
    folder.write("once.aut", "des (0, 1, 2)\n(0, go, 1)");
    folder.write("cell.lotos",
                 lotos("Cell [a, b] (1) where process Cell [put, get] (top : Nat) : exit := "
                       "put ?n : Nat [n eq top]; get !n; exit endproc",
                       "", "exit"));
  }

  std::string of(const std::string& text) { return runs("n.exp", text); }
};

TEST_F(ExpOperators, RandomHierarchiesObeyTheDefinitions) {
  constexpr u32 kSeeds = kIsSanitized ? 600 : 1500;
  u32 large = 0;
  for (u32 seed = 0; seed < kSeeds; ++seed) {
    const RandomHierarchy hierarchy(seed, 1 + seed % 5, folder);
    const std::optional<StateSpace> expected = hierarchy.space(200);
    if (!expected) continue;
    large += expected->graph.states() >= 10 ? 1U : 0U;
    ASSERT_TRUE(are_bisimilar(space("n.exp", hierarchy.text()), *expected)) << seed << '\n'
                                                                            << hierarchy.text();
  }
  EXPECT_GT(large, kSeeds / 30);
}

TEST_F(ExpOperators, PatternsMatchGatesLabelsOrParts) {
  EXPECT_EQ(of(R"(cut put in "pick" end cut)"), "get | i");
  EXPECT_EQ(of(R"(cut all but "p.*" in "pick" end cut)"), "i | put !1 | put !2");
  EXPECT_EQ(of(R"(total cut "put", "put !1" in "pick" end cut)"), "get | i | put !2");
  EXPECT_EQ(warnings(), "'put' matches no label of the operand\n");
  EXPECT_EQ(of(R"(partial cut "!2", "e" in "pick" end cut)"), "i | put !1");
  EXPECT_EQ(of(R"(hide all but get in "pick")"), "get | i");
}

TEST_F(ExpOperators, RenamingUsesTheFirstRuleAndItsGroups) {
  EXPECT_EQ(of(R"(rename put -> get, "\(.\).*" -> "\1\1" in "pick" end rename)"),
            "get !1 | get !2 | gg | i");
  EXPECT_EQ(of(R"x(total rename "put !\(.\)" -> "p\1", get -> i in "pick" end rename)x"),
            "i | p1 | p2");
  EXPECT_EQ(of(R"(single rename "[pt]" -> "x" in "pick" end rename)"), "gex | i | xut !1 | xut !2");
  EXPECT_EQ(of(R"(multiple rename "[pt]" -> "x" in "pick" end rename)"),
            "gex | i | xux !1 | xux !2");
}

TEST_F(ExpOperators, TracesSayWhatWasHidden) {
  const Counterexample example =
      counterexample(run({{"n.exp", R"(hide a in "ab" end hide)"}}), "deadlock");
  EXPECT_EQ(example.steps.at(0).label, "i");
  EXPECT_EQ(example.steps.at(0).hides, "a");
}

TEST_F(ExpOperators, TheOperatorsOfLotosGroupToTheRight) {
  EXPECT_EQ(of(R"("ab" || "ab")"), "a, b");
  EXPECT_EQ(of(R"(lotos behaviour "once" ||| "once" |[go]| "ab")"),
            "a, b, go | a, go, b | go, a, b");
  EXPECT_EQ(of(R"(par all in "ab" || ("ab" || "ab") end par)"), "a, b");
  EXPECT_EQ(of(R"(par go -> "once" || go -> "once" || "once" end par)"), "go, go");
}

TEST_F(ExpOperators, PrioritiesAreTransitiveAndSeeOnlyTheirOperand) {
  EXPECT_EQ(of(R"(total prio get > "put !1"  "put !1" > i in "pick" end prio)"), "get | put !2");
  EXPECT_EQ(of(R"(prio all but put > put in "pick" end prio)"), "get | i");
  EXPECT_EQ(of(R"(cut go in prio go > a in "once" ||| "ab" end prio end cut)"), "");
  EXPECT_EQ(of(R"(prio go > a in cut go in "once" ||| "ab" end cut end prio)"), "a, b");
}

// No state has both members of a pair ready, but it takes 2^14 cubes to say so.
TEST_F(ExpOperators, PrioritiesWithTooManyCasesListTheirOperand) {
  folder.write("ready.aut", "des (0, 2, 2)\n(0, tick, 1)\n(1, go, 1)");
  const std::string text = R"(prio go > a in "ab" |||
    par tick in for k in 1 .. 14 do ("ready" |[tick, go]| "ready") end for end par end prio)";
  EXPECT_EQ(compile_file(folder.write("n.exp", text), folder.context).slots.size(), 1U);
  EXPECT_EQ(runs("n.exp", text, 2), "a, b | a, tick | tick, go");
}

TEST_F(ExpOperators, ALeafMayBeALotosProcess) {
  EXPECT_EQ(of(R"("cell.lotos")"), "A !1, B !1, exit");
  EXPECT_EQ(
      of(R"(hide mid in "cell.lotos" : Cell [in1, mid] (6 * 7) |[mid]| "cell.lotos" : cell [mid, out] ("9 * 4 + 6"))"),
      "IN1 !42, i, OUT !42, exit");
  EXPECT_EQ(of(R"(par using put * put -> both in "cell.lotos" : Cell (2) || "pick" end par)"),
            "both !2 | i");
}

TEST_F(ExpOperators, FamiliesRangeOverConstants) {
  const std::string text = R"(const N = 2, Last = N - 1, Colours = {"red"}
    par using
      for k in 0 .. Last where k mod 2 = 0 do for c in Colours do a [k] -> "a !${k + 1} !${c}" end for end for,
      for k in 0 .. Last where k mod 2 = 0 do b [k] end for -> all
    in for k in 1 .. N do "ab" end for end par)";
  EXPECT_EQ(of(text), "a !1 !red, all");
  settings.defines = {{"N", "3"}, {"Colours", "{blue}"}};
  EXPECT_EQ(of(text), "a !1 !blue, a !3 !blue, all | a !3 !blue, a !1 !blue, all");
  settings.defines = {{"M", "3"}};
  EXPECT_EQ(of(text), "1:1: the network has no constant 'M'");
}

TEST_F(ExpOperators, ANestedNetworkGetsValuesByName) {
  folder.write("deep/once.aut", "des (0, 1, 2)\n(0, deep, 1)");
  folder.write("deep/tag.exp", R"(const K = 0 rename deep -> "tag${K}" in "once" end rename)");
  settings.defines = {{"K", "-7 mod 5"}};
  EXPECT_EQ(of(R"("deep/tag.exp" (K = 1) ||| "deep/tag.exp")"), "tag1, tag3 | tag3, tag1");
}

TEST_F(ExpOperators, ADollarIsPlainTextWhereNothingIsInScope) {
  EXPECT_EQ(of(R"(par using go -> "${k}" in "once" end par)"), "${k}");
}

TEST_F(ExpOperators, RefusesBadNetworksAtTheirFault) {
  folder.write("loop.exp", R"("n.exp")");
  const std::vector<std::pair<std::string, const char*>> cases{
      {R"("loop.exp")", "1:1: the network includes itself"},
      {R"("x.bcg")", "1:1: BCG files are not supported"},
      {R"(ccs behaviour "ab")", "1:1: 'ccs' is not supported"},
      {R"(hide using "h" in "ab")", "1:6: 'using' is not supported"},
      {R"(partial rename a -> b in "ab" end rename)", "1:1: 'partial' does not go with 'rename'"},
      {R"(cut a in "ab")", "1:14: expected 'end cut'"},
      {R"(cut "\(" in "ab" end cut)", "1:5: this is no basic regular expression"},
      {R"(rename a -> "\1" in "ab" end rename)", "1:13: the pattern has no group 1"},
      {R"(prio a > b > a in "ab" end prio)", "1:1: 'a' gets priority over itself"},
      {R"("ab" |[i]| "ab")", "1:8: the hidden action"},
      {R"("ab" |["a !1"]| "ab")", "1:8: 'a !1' is no gate"},
      {R"(par a #3 in "ab" || "ab" end par)", "1:5: 3 operands cannot meet"},
      {R"(par a in a -> "ab" || "ab" end par)", "1:5: this is shared by all operands"},
      {R"(par using a [1] -> b in "ab" end par)", "1:11: there is no component 1"},
      {R"(par using a [0] * b [0] -> b in "ab" end par)", "1:19: component 0 moves twice"},
      {R"(par in for k in 1 .. 0 do "ab" end for end par)", "1:1: this has no components"},
      {R"(par in for k in 3 do "ab" end for end par)", "1:17: expected a range"},
      {R"(par in for k in 1 .. 9999999 do "ab" end for end par)", "1:19: this range has more than"},
      {R"(const N = 1 div 0 "ab")", "1:13: the divisor is 0"},
      {R"(const N = 1 "ab${M}")", "1:16: 'M' is no constant or variable"},
      {R"("ab" [x])", "1:1: only a LOTOS file has processes and gates"},
      {R"("cell.lotos" : Tube)", "1:1: the specification has no process 'Tube'"},
      {R"("cell.lotos" : Cell)", "1:1: 'Cell' takes 2 gates and 1 values"},
      {R"("cell.lotos" : Cell ("true"))", "1:1: in the argument 'true': 'true' is of sort BOOL"},
  };
  for (const auto& [text, message] : cases) EXPECT_THAT(of(text), StartsWith(message));
  // A sanitizer's frames fill the stack before the limit is reached.
  EXPECT_THAT(
      of(repeated("(", 20'000)),
      ::testing::MatchesRegex(kIsSanitized ? "1:[0-9]+: this is nested more than [0-9]{4,5} deep"
                                           : "1:10001: this is nested more than 10000 deep"));
}

}  // namespace
}  // namespace statewave::testing
