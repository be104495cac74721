#include "host/bench/bench.hpp"

#include <gmock/gmock.h>

#include <sstream>

#include "host/bench/measure.hpp"
#include "host/command/command.hpp"
#include "tests/standin/standin.hpp"

namespace statewave::bench {
namespace {

using command::Json;
using ::testing::HasSubstr;

class Bench : public ::testing::Test {
 protected:
  void TearDown() override { standin::settings = {}; }

  int run(std::vector<const char*> words) {
    words.insert(words.begin(), {"statewave", "bench", "--json", "--ceiling-table=128K"});
    std::ostringstream out;
    std::ostringstream err;
    const int status = run_bench(words, {out, err, 0, &interrupt});
    document = Json::parse(out.str());
    return status;
  }

  std::atomic<bool> interrupt = false;
  Json document;
};

TEST_F(Bench, EverySeedAndSizeGivesTheClosedForm) {
  for (const Family& family : families()) {
    for (u32 size = family.least_size; size <= 7; ++size) {
      const Measurement measured = measure(family, size, size, {});
      EXPECT_EQ(measured.result.counts.transitions, family.transitions(size)) << measured.model();
      EXPECT_EQ(measured.state_bits > 64, measured.family == "token-ring") << measured.model();
    }
  }
}

TEST_F(Bench, ASeedMeansOneNetwork) {
  const Family& family = families().front();
  EXPECT_EQ(family.build(9, 5).tables, family.build(9, 5).tables);
  EXPECT_NE(family.build(9, 5).tables, family.build(9, 6).tables);
}

TEST_F(Bench, AWrongCountIsAFailure) {
  Family family = families().front();
  family.transitions = [](u32 /*size*/) { return u64{50}; };
  EXPECT_THAT([&] { measure(family, 3, 1, {}); },
              ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("51 transitions")));
}

TEST_F(Bench, MeasuresEachBackEndPresent) {
  ASSERT_EQ(run({"--states=100"}), 0) << document;
  ASSERT_EQ(document["backends"].size(), 2);
  EXPECT_EQ(document["backends"][1]["backend"], "gpu");
  for (const Json& backend : document["backends"]) {
    const Json& model = backend["models"][0];
    EXPECT_EQ(model["states"], 80);
    EXPECT_DOUBLE_EQ(
        model["share_of_ceiling"].get<double>(),
        212 / model["seconds"].get<double>() / backend["reads_per_second"].get<double>());
  }
}

TEST_F(Bench, AMissingGpuIsNamedOrIsAnError) {
  standin::settings.has_driver = false;
  EXPECT_EQ(run({"--states=100"}), 0);
  EXPECT_EQ(document["backends"].size(), 1);
  EXPECT_EQ(document["left_out"].size(), 1);
  EXPECT_EQ(run({"--backend=gpu"}), 4);
  EXPECT_EQ(document["verdict"], "error");
}

TEST_F(Bench, WhatIsCutShortHasNoFigure) {
  interrupt = true;
  EXPECT_EQ(run({"--backend=cpu", "--states=100000"}), 3);
  EXPECT_EQ(document["verdict"], "incomplete");
  EXPECT_TRUE(document["backends"][0]["models"].empty());
}

TEST_F(Bench, RefusesBadUsage) {
  for (const char* word : {"model.exp", "--states=0", "--seed=-1", "--repeat=x", "--nothing"}) {
    EXPECT_EQ(run({word}), 2) << word;
  }
}

}  // namespace
}  // namespace statewave::bench
