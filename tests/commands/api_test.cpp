#include <gmock/gmock.h>

#include "statewave/statewave.hpp"
#include "tests/support/files.hpp"

namespace statewave::api {
namespace {

const std::filesystem::path kModels = STATEWAVE_MODELS;

TEST(Api, ReadsACounterexample) {
  const Result result =
      check(load(kModels / "networks/philosophers/table.exp"), {.threads = 2, .keep_going = true});
  EXPECT_EQ(result.verdict, Verdict::kFail);
  EXPECT_TRUE(result.complete);
  EXPECT_EQ(result.states, 26);
  ASSERT_EQ(result.checks.size(), 1);
  EXPECT_EQ(result.checks[0].kind, "deadlock");
  EXPECT_EQ(result.checks[0].initial.size(), 6);
  ASSERT_EQ(result.checks[0].trace.size(), 3);
  EXPECT_EQ(result.checks[0].trace[0].changes.size(), 2);
}

TEST(Api, AGuideGoesWithItsMachine) {
  const std::filesystem::path machine = kModels / "b/store.mch";
  EXPECT_EQ(check(load(machine)).verdict, Verdict::kFail);
  const Result guided = check(load(machine, {.companions = {kModels / "b/store.csp"}}));
  EXPECT_EQ(guided.verdict, Verdict::kPass);
  EXPECT_EQ(guided.states, 6);
  EXPECT_THROW(load(machine, {.companions = {machine}}), std::invalid_argument);
  EXPECT_THROW(load(machine, {.set_size = 0}), std::invalid_argument);
}

TEST(Api, ASearchThatIsCutShortNeverPasses) {
  testing::Folder folder;
  const std::string script = folder.write(
      "count.csp",
      "N = 2\nchannel at : {0..N}\nP(n) = at.n -> P((n + 1) % N)\nassert P(0) :[deadlock free]\n");
  const LoadOptions large{.defines = {{"N", "500"}}};
  EXPECT_EQ(check(load(script, large)).states, 500);
  const std::atomic<bool> cancelled = true;
  for (const CheckOptions& options : {CheckOptions{.max_states = 10}, CheckOptions{.time_limit = 0},
                                      CheckOptions{.cancel = &cancelled}}) {
    const Result result = check(load(script, large), options);
    EXPECT_EQ(result.verdict, Verdict::kIncomplete);
    EXPECT_FALSE(result.complete);
  }
}

TEST(Api, AnErrorHasItsPlace) {
  testing::Folder folder;
  const std::string script = folder.write("bad.csp", "channel a\nP = a -> Q\n");
  try {
    load(script);
    FAIL() << "the script was accepted";
  } catch (const ModelError& error) {
    EXPECT_EQ(error.message.file, script);
    EXPECT_EQ(error.message.line, 2);
    EXPECT_EQ(error.message.column, 10);
    EXPECT_THAT(error.what(), ::testing::HasSubstr("P = a -> Q"));
  }
}

}  // namespace
}  // namespace statewave::api
