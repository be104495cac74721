// Tables whose rows are computed during the search. B machines supply them.
#include <gmock/gmock.h>

#include "compiler/languages.hpp"
#include "tests/support/files.hpp"
#include "tests/support/ranks.hpp"
#include "tests/support/searching.hpp"

namespace statewave::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// Five lamps of three levels each: 3^5 states, and the invariant fails in the last.
constexpr const char* kLamps = R"(
  MACHINE lamps VARIABLES level INVARIANT level : 1..5 --> 0..2 & ran(level) /= {2}
  INITIALISATION level := (1..5) * {0}
  OPERATIONS raise(i) = PRE i : 1..5 & level(i) < 2 THEN level(i) := level(i) + 1 END END)";

class OnDemand : public ::testing::Test {
 protected:
  // Each search compiles anew, since an evaluator remembers the values that it has seen.
  SearchResult explore(const char* text, const SearchOptions& options) {
    return search(pack(compile_file(folder.write("m.mch", text), folder.context)), options);
  }

  // The result, which must be the same on each back end, on ranks, and with each size of buffer and
  // cache.
  SearchResult explore_everywhere(const char* text, u64 max_states = ~u64{0}) {
    std::vector<SearchResult> results;
    for (SearchOptions options : {on_cpu(), on_cpu(3), on_cpu(3, true), on_gpu(), on_gpu(true)}) {
      options.max_states = max_states;
      results.push_back(explore(text, options));
      options.supply.cache_bytes = 1;
      results.push_back(explore(text, options));
    }
    for (SearchOptions first : {on_cpu(), on_cpu(2, true)}) {
      first.max_states = max_states;
      const Model model = pack(compile_file(folder.write("m.mch", text), folder.context));
      results.push_back(search_on_ranks(model, {first, on_gpu(true), on_cpu(2, true)}));
    }
    for (std::size_t i = 1; i < results.size(); ++i) {
      SCOPED_TRACE(i);
      expect_same(results[i], results[0]);
    }
    return results[0];
  }

  Folder folder;
};

TEST_F(OnDemand, CountsAndTracesAreTheSameEverywhere) {
  for (const bool flatten : {true, false}) {
    folder.context.settings.flatten = flatten;
    const SearchResult result = explore_everywhere(kLamps);
    EXPECT_EQ(result.counts, (Counts{243, 810, 10}));
    EXPECT_THAT(failed_kinds(result), ElementsAre("deadlock", "invariant"));
    EXPECT_EQ(counterexample(result, "invariant").steps.size(), 10U);
  }
}

TEST_F(OnDemand, ARowServesEveryStateThatReadsTheSame) {
  EXPECT_LT(explore(kLamps, on_cpu()).evaluation.transitions, 81U);
  folder.context.settings.flatten = false;
  EXPECT_GE(explore(kLamps, on_cpu()).evaluation.transitions, 810U);
}

// Together the slots outgrow one word of the state.
TEST_F(OnDemand, SlotsWidenAsValuesAppear) {
  const SearchResult result = explore_everywhere(R"(
    MACHINE m VARIABLES a, b, c, d, e, f, g, h, i, on INVARIANT a : 0..1 & on : BOOL
    INITIALISATION a, b, c, d, e, f, g, h, i, on := 0, 0, 0, 0, 0, 0, 0, 0, 0, FALSE
    OPERATIONS up = SELECT a < 140 THEN a, b, c, d, e, f, g, h, i := a + 1, -a, a, a, a, a, a, a, a END;
               flip = SELECT a < 140 THEN on := bool(on = FALSE) END END)");
  EXPECT_EQ(result.counts, (Counts{282, 560, 141}));
  EXPECT_GT(result.evaluation.state_bits, 64U);
  EXPECT_EQ(labels_of(counterexample(result, "deadlock")), std::vector<std::string>(140, "up"));
  EXPECT_THAT(counterexample(result, "invariant").detail, HasSubstr("where a = 2"));
}

TEST_F(OnDemand, ManyInitialStatesAndManyOutcomes) {
  const SearchResult result = explore_everywhere(R"(
    MACHINE m VARIABLES x, y INVARIANT x : NATURAL & y : NATURAL INITIALISATION x :: 1..20 || y := 0
    OPERATIONS pick = SELECT y = 0 THEN y :: 1..x END; test = SELECT 1 / (y - 7) = 0 THEN skip END END)");
  EXPECT_EQ(result.counts, (Counts{230, 398, 1}));
  EXPECT_THAT(failed_kinds(result), ElementsAre("deadlock", "well-definedness"));
}

TEST_F(OnDemand, ASearchThatCannotEndNeverPasses) {
  const SearchResult endless = explore_everywhere(R"(
    MACHINE m VARIABLES x INVARIANT x : NATURAL INITIALISATION x := 0
    OPERATIONS up = x := x + 1 END)",
                                                  40);
  EXPECT_EQ(endless.verdict, Verdict::kIncomplete);
  EXPECT_EQ(endless.stop, Stop::kMaxStates);

  const SearchResult overflowing = explore_everywhere(R"(
    MACHINE m VARIABLES x INVARIANT x : NATURAL INITIALISATION x := 1
    OPERATIONS up = x := x * 1000 END)");
  EXPECT_EQ(overflowing.verdict, Verdict::kIncomplete);
  EXPECT_THAT(overflowing.obstacle, HasSubstr("integer overflow"));
}

}  // namespace
}  // namespace statewave::testing
