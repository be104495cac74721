// A shell script takes the program's place here, to misbehave as the real one should not.
#include "host/batch/batch.hpp"

#include <gmock/gmock.h>

#include <set>
#include <sstream>

#include "host/batch/files.hpp"
#include "host/command/command.hpp"
#include "tests/standin/standin.hpp"
#include "tests/support/files.hpp"

namespace statewave::batch {
namespace {

class Batch : public ::testing::Test {
 protected:
  void TearDown() override {
    standin::settings = {};
    for (const char* name : {"CUDA_VISIBLE_DEVICES", "OMPI_COMM_WORLD_SIZE", "PMIX_RANK"}) {
      unsetenv(name);
    }
  }

  // The script gets the model as $2, and `say VERDICT STATUS [STOPPED]` to end with.
  int run(const std::string& script, std::string_view toml, std::vector<const char*> words = {}) {
    const std::filesystem::path program = folder.write("program", R"(#!/bin/sh
say() { echo "{\"verdict\": \"$1\", \"stopped\": \"$3\"}"; exit "$2"; }
)" + script);
    permissions(program, std::filesystem::perms::owner_all);
    const std::string file = folder.write("jobs.toml", toml);
    words.insert(words.begin(),
                 {"statewave", "batch", file.c_str(), "-o", results.c_str(), "--json"});
    std::ostringstream out;
    std::ostringstream err;
    const int status = run_batch(words, {out, err}, program);
    jobs = command::Json::parse(out.str())["jobs"];
    return status;
  }

  [[nodiscard]] std::vector<std::string> outcomes() const {
    std::vector<std::string> words;
    for (const command::Json& job : jobs) words.push_back(job["outcome"]);
    return words;
  }

  testing::Folder folder;
  std::filesystem::path results = folder.path() / "results";
  command::Json jobs;
};

TEST_F(Batch, ACrashCostsOneJobAndOnlyThatIsRunAgain) {
  const std::string script = R"(echo "$2" >>runs
case $2 in
  signal.bp) [ -e mended ] || kill -KILL $$;;
  silent.bp) [ -e mended ] || exit 0;;
  liar.bp) [ -e mended ] || say pass 1;;
esac
say pass 0)";
  const char* toml = "[[job]]\nsweep.model = ['signal.bp', 'good.bp', 'silent.bp', 'liar.bp']";
  EXPECT_EQ(run(script, toml), 4);
  EXPECT_THAT(outcomes(), ::testing::ElementsAre("crashed", "ok", "crashed", "crashed"));
  folder.write("mended", "");
  folder.write("runs", "");
  EXPECT_EQ(run(script, toml, {"--jobs=1"}), 0);
  EXPECT_EQ(contents_of(folder.path() / "runs"), "signal.bp\nsilent.bp\nliar.bp\n");
}

TEST_F(Batch, AnotherProgramRunsEverythingAgain) {
  EXPECT_EQ(run("say pass 0", "[[job]]\nmodel = 'a.bp'"), 0);
  EXPECT_EQ(run("say fail 1", "[[job]]\nmodel = 'a.bp'"), 1);
}

TEST_F(Batch, AJobThatIgnoresItsTimeLimitIsKilled) {
  EXPECT_EQ(run("exec sleep 60", "[[job]]\nmodel = 'a.bp'\ntime-limit = 0.1", {"--grace=0.1"}), 3);
  EXPECT_EQ(jobs[0]["stopped"], "time-limit");
  EXPECT_LT(jobs[0]["seconds"], 30);
}

TEST_F(Batch, AJobThatIgnoresItsMemoryLimitIsKilled) {
  const char* hoard =
      "exec awk 'BEGIN { s = \"x\"; for (i = 0; i < 28; i++) s = s s; while (1); }'";
  EXPECT_EQ(run(hoard, "[[job]]\nmodel = 'a.bp'\nmemory = '16M'\nbackend = 'cpu'\ntime-limit = 30"),
            3);
  EXPECT_EQ(jobs[0]["stopped"], "memory");
}

TEST_F(Batch, AnExpectedViolationThatRanOutOfTimeIsNotFinished) {
  EXPECT_EQ(run("say fail 1 time-limit", "[[job]]\nmodel = 'a.bp'\nexpect = 'fail'"), 3);
}

TEST_F(Batch, ADeviceFailureIsNotTheExpectedError) {
  EXPECT_EQ(run("say error 4", "[[job]]\nmodel = 'a.bp'\nexpect = 'error'"), 4);
  EXPECT_EQ(run("say error 2", "[[job]]\nmodel = 'a.bp'\nexpect = 'error'"), 0);
}

TEST_F(Batch, EachJobSeesOneGpuAndNoRank) {
  standin::settings.devices = 2;
  setenv("CUDA_VISIBLE_DEVICES", "3,GPU-b", 1);
  setenv("OMPI_COMM_WORLD_SIZE", "2", 1);
  setenv("PMIX_RANK", "0", 1);
  const char* script =
      R"(echo "$CUDA_VISIBLE_DEVICES$OMPI_COMM_WORLD_SIZE$PMIX_RANK" >&2; say pass 0)";
  EXPECT_EQ(run(script, "[[job]]\nsweep.model = ['a.bp', 'b.bp', 'c.bp']", {"--threads=3"}), 0);
  EXPECT_EQ(contents_of(results / "output/a.bp.log"), "3\n");
  EXPECT_EQ(contents_of(results / "output/b.bp.log"), "GPU-b\n");
  EXPECT_EQ(contents_of(results / "output/c.bp.log"), "\n");
}

TEST_F(Batch, ACheckpointIsKeptUntilItsSearchEndsOrChanges) {
  const char* script = R"(for word; do saved=${word#--checkpoint=}; done
[ -d "$saved" ] && say pass 0
mkdir "$saved" && say incomplete 3 time-limit)";
  const std::string toml = "[[job]]\nmodel = 'a.mch'\ncheckpoint = true\n";
  EXPECT_EQ(run(script, toml), 3);
  EXPECT_EQ(run(script, toml + "set-size = 3"), 3);
  EXPECT_EQ(run(script, toml + "set-size = 3\nthreads = 2\nspill = 'disk'"), 0);
  EXPECT_TRUE(is_empty(results / "checkpoints"));
}

}  // namespace
}  // namespace statewave::batch
