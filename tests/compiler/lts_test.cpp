#include <gmock/gmock.h>

#include "tests/support/files.hpp"
#include "tests/support/searching.hpp"

namespace statewave::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Optional;
using ::testing::StartsWith;

TEST(Aut, ReadsLabelsOfEverySpellingAndCountsRepeatsOnce) {
  const SearchResult result = Folder().check("m.aut", R"x(des(1,6,4)
    ( 1 , "a" , 0 )
    (1,a,0)

    (0, "f(1, "x"), y", 2)
    (2, i, 2)
    (2, "i", 2)
    (3, lost, 0))x");
  EXPECT_EQ(result.counts, (Counts{3, 3, 2}));
  EXPECT_EQ(result.verdict, Verdict::kPass);
  EXPECT_THAT(result.never_fired, Optional(ElementsAre("lost")));
}

TEST(Aut, KeepsTheFilesStateNumbersHoweverLarge) {
  const SearchResult result =
      Folder().check("M.AUT.gz", "des (7, 1, 4000000000)\n(7, \"f(1, \"x\")\", 3999999999)\n");
  EXPECT_EQ(counterexample(result, "deadlock"),
            (Counterexample{{{"M", "7"}},
                            {{"f(1, \"x\")", {{"M", "3999999999"}}, "", {"M"}}},
                            "nothing can happen: M has stopped"}));
}

TEST(Aut, RefusesBadFilesAtTheirFault) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"", "1:1: expected the header"},
      {"\n\n(0, a, 0)", "3:1: expected the header"},
      {"des (0, 1", "1:10: expected ','"},
      {"des (0, 0, 0)", "1:6: there is no state 0"},
      {"des (2, 0, 2)", "1:6: there is no state 2"},
      {"des (0, 4000000000, 1)\n(0, a, 0)", "1:9: the header declares 4000000000 transitions, but"},
      {"des (0, 1, 1)\n(0, a, 0)\n(0, b, 0)", "3:1: the header declares 1 transitions, and this"},
      {"des (0, 1, 99999999999)", "1:12: the number of states is past the limit"},
      {"des (0, 1, 2)\n(0, a, 2)", "2:8: there is no state 2"},
      {"des (0, 1, 2)\n(-1, a, 1)", "2:2: expected the source state"},
      {"des (0, 1, 2)\n(0, \"a, 1)", "2:5: this label must end with a quote"},
      {"des (0, 1, 2)\n(0, , 1)", "2:5: expected a label"},
      {"des (0, 1, 2)\n(0, \"é\", 1", "2:11: expected ')'"},
      {"des (0, 1, 2)\n(0, a, 1) x", "2:11: expected the end of the line"},
      {"des (0, 2, 2)\n(0, a, 1) (1, b, 0)", "1:9: the header declares 2 transitions, but"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(Folder().refusal("m.aut", text), StartsWith(message)) << text;
  }
}

class Exp : public ::testing::Test {
 protected:
  void SetUp() override {
    folder.write("send.aut",
                 "des (0, 3, 2)\n(0, \"out !1\", 1)\n(0, \"out !2\", 1)\n(0, \"out !3\", 1)");
    folder.write("take.aut.gz",
                 "des (0, 3, 3)\n(0, \"in !1\", 1)\n(0, \"in !1\", 2)\n(0, \"in !2\", 2)");
    folder.write("spin.aut", "des (0, 2, 1)\n(0, i, 0)\n(0, blocked, 0)");
  }

  Folder folder;
};

TEST_F(Exp, GateVectorsMatchEqualOffersAndPassThemOn) {
  const SearchResult result = folder.check("n.exp", R"(-- a comment
    gate par using (* another *) "out" * "in" -> "move", "gone" * _ -> "never"
    in "send" || "take.aut" end par)");
  EXPECT_EQ(result.counts, (Counts{3, 3, 1}));
  EXPECT_THAT(result.never_fired, Optional(ElementsAre("never")));
  EXPECT_EQ(
      counterexample(result, "deadlock").steps,
      (std::vector<TraceStep>{{"move !1", {{"send", "1"}, {"take", "1"}}, "", {"send", "take"}}}));
}

TEST_F(Exp, LabelVectorsMatchWholeLabels) {
  const SearchResult result = folder.check("n.exp", R"(label par using
    "out !3" * "in !2" -> "odd", "out" * "in" -> "gates" in "send" || "take" end par)");
  EXPECT_EQ(result.counts, (Counts{2, 1, 1}));
  EXPECT_THAT(labels_of(counterexample(result, "deadlock")), ElementsAre("odd"));
}

TEST_F(Exp, HiddenStepsFireAloneAndCoincidingOnesCountOnce) {
  const SearchResult result = folder.check("n.exp", R"(par using in "spin" || "spin" end par)");
  EXPECT_EQ(result.counts, (Counts{1, 1, 0}));
  EXPECT_EQ(result.verdict, Verdict::kPass);
}

TEST_F(Exp, TauIsHiddenUnlessAVectorNamesIt) {
  folder.write("t.aut", "des (0, 1, 2)\n(0, tau, 1)");
  EXPECT_EQ(folder.check("n.exp", R"(par using in "t" || "t" end par)").counts.states, 4U);
  EXPECT_THAT(folder.context.warnings.at(0).message, HasSubstr("read as the hidden action"));
  EXPECT_EQ(folder.check("n.exp", R"(par using tau * _ -> x in "t" || "t" end par)").counts.states,
            4U);
  EXPECT_EQ(
      folder.check("n.exp", R"(par using tau * tau -> x in "t" || "t" end par)").counts.states, 2U);
}

TEST_F(Exp, AFileNamedTwiceGivesComponentsWithNamesOfTheirOwn) {
  const SearchResult result =
      folder.check("n.exp", R"(par using "out" * _ -> "a" in "send" || "send" end par)");
  const Counterexample example = counterexample(result, "deadlock");
  EXPECT_EQ(example.initial, (Assignments{{"send#1", "0"}, {"send#2", "0"}}));
  EXPECT_EQ(
      example.detail,
      "nothing can happen: send#1 has stopped; send#2 waits for 'out !1' or 'out !2' or 'out !3'");
}

TEST_F(Exp, SynchronisesThreeHundredComponents) {
  const SearchResult result =
      folder.check("n.exp", "par using " + repeated("out * ", 299) + "out -> all in " +
                                repeated("\"send\" || ", 299) + "\"send\" end par");
  EXPECT_EQ(result.counts, (Counts{2, 3, 1}));
}

TEST_F(Exp, LooksAlongTheSearchPath) {
  folder.context.search_path = {folder.path()};
  EXPECT_EQ(folder.check("deep/n.exp", R"(par using in "spin" end par)").verdict, Verdict::kPass);
}

TEST_F(Exp, WarnsOfVectorsThatCannotMatch) {
  folder.check("n.exp", R"(gate par using "out !1" -> "a", "i" -> "b" in "send" end par)");
  ASSERT_EQ(folder.context.warnings.size(), 2U);
  EXPECT_THAT(folder.context.warnings[0].message, HasSubstr("is no gate"));
  EXPECT_THAT(folder.context.warnings[1].message, HasSubstr("always fires alone"));
}

TEST_F(Exp, RefusesBadFilesAtTheirFault) {
  folder.write("bad.aut", "des (0, 1, 1)\n\n(0, a, 5)");
  const std::vector<std::pair<const char*, const char*>> cases{
      {"", "1:1: expected 'gate par using'"},
      {"par using a * b -> c in \"send\" end par",
       "1:11: this vector has 2 columns, but the network has 1"},
      {"par using _ -> c in \"send\" end par", "1:11: no component moves"},
      {"par using a -> c, in \"send\" end par", "1:19: expected an action or '_'"},
      {"par using \"a -> c\nin", "1:11: this string is not closed"},
      {"par using (* a", "1:11: this comment is never closed"},
      {"par using in \"send\"\n\n", "1:20: expected '||' or 'end par', found the end of the file"},
      {"par using in \"send\" end par x", "1:29: expected the end of the file"},
      {"par using in \"absent\" end par", "1:14: there is no file 'absent.aut'"},
      {"par using in \"n.exp\" end par", "1:14: the network includes itself"},
      {"par using in \"bad\" end par", "3:8: there is no state 5"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(folder.refusal("n.exp", text), StartsWith(message)) << text;
  }
}

}  // namespace
}  // namespace statewave::testing
