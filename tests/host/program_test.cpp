#include "host/cli/program.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "host/cli/options.hpp"
#include "tests/standin/standin.hpp"
#include "tests/support/files.hpp"

namespace statewave::testing {
namespace {

using Json = nlohmann::json;
using ::testing::HasSubstr;
using ::testing::StartsWith;

struct Answer {
  int status = 0;
  std::string out;
  std::string err;

  [[nodiscard]] Json json() const { return Json::parse(out); }
};

std::vector<const char*> command_line(const std::vector<std::string>& words) {
  std::vector<const char*> arguments{"statewave"};
  for (const std::string& word : words) arguments.push_back(word.c_str());
  return arguments;
}

Answer run(const std::vector<std::string>& words) {
  std::ostringstream out;
  std::ostringstream err;
  const int status = run_program(command_line(words), {out, err});
  return {status, out.str(), err.str()};
}

std::string bundled(const std::string& name) {
  return STATEWAVE_MODELS "/" + name;
}

class Program : public ::testing::Test {
 protected:
  Folder folder;
  std::string dead_end =
      folder.write("m.aut", "des (0, 4, 5)\n(0, a, 1)\n(0, b, 2)\n(2, c, 3)\n(4, d, 0)");
};

TEST_F(Program, JsonHasTheFixedFields) {
  const Answer answer = run({"check", dead_end, "--json", "--keep-going"});
  EXPECT_EQ(answer.status, 1);
  Json json = answer.json();
  EXPECT_GT(json["peak_bytes"], 1'000'000);
  EXPECT_GE(json["seconds"]["total"], json["seconds"]["search"]);
  EXPECT_GE(json["seconds"]["total"], json["seconds"]["compile"]);
  EXPECT_GT(json["set_bytes"], 0);
  EXPECT_EQ(json["inputs"],
            (Json{{{"file", dead_end}, {"digest", Source::read(dead_end).digest()}}}));
  for (const char* varying : {"peak_bytes", "seconds", "processor", "set_bytes", "inputs"})
    json.erase(varying);
  EXPECT_EQ(json, Json::parse(R"({
    "format": 1, "verdict": "fail", "complete": true, "backend": "cpu",
    "backend_reason": "the search is too small to gain from a GPU",
    "states": 4, "transitions": 3, "depth": 2, "never_fired": ["d"], "diagnostics": [],
    "disk_bytes": 0, "resumed_states": 0,
    "model": {"state_bits": 3, "rules": 4, "tables": 4, "slots": 1,
              "components": [{"name": "m", "states": 5}]},
    "checks": [{"name": "no deadlock", "kind": "deadlock", "verdict": "fail",
                "initial": {"m": "0"}, "trace": [{"label": "a", "changes": {"m": "1"}}],
                "detail": "nothing can happen: m has stopped"}]})"));
}

TEST_F(Program, TextShowsTheTraceAndWhatNeverFired) {
  EXPECT_THAT(run({"check", dead_end, "--keep-going"}).out,
              StartsWith(dead_end + ": fail\n"
                                    "  no deadlock           FAILS after 1 step\n\n"
                                    "Shortest counterexample to 'no deadlock':\n"
                                    "  0  (start)  m = 0\n"
                                    "  1  a        m = 1\n"
                                    "  At the end, nothing can happen: m has stopped.\n\n"
                                    "1 action never fired: d\n"
                                    "4 states, 3 transitions, depth 2; "));
}

TEST_F(Program, ChecksCanBeLeftOut) {
  EXPECT_EQ(run({"check", dead_end, "--no-deadlock"}).status, 0);
  const std::string endless = bundled("protocols/retry-for-ever.bp");
  EXPECT_EQ(run({"check", endless}).status, 1);
  const Answer answer = run({"check", endless, "--no-infinite-activity", "--json"});
  EXPECT_EQ(answer.status, 0);
  EXPECT_EQ(answer.json()["checks"].size(), 3U);
}

TEST_F(Program, ASearchThatIsCutShortExitsWithThree) {
  for (const std::string limit : {"max-states=1", "time-limit=1e-9"}) {
    const Answer answer = run({"check", dead_end, "--json", "--" + limit});
    EXPECT_EQ(answer.status, 3);
    EXPECT_EQ(answer.json()["verdict"], "incomplete");
    EXPECT_EQ(answer.json()["complete"], false);
    EXPECT_EQ(answer.json()["stopped"], limit.substr(0, limit.find('=')));
    EXPECT_EQ(answer.json()["checks"][0]["verdict"], "incomplete");
  }
}

TEST_F(Program, TheTimeLimitStopsTheCompilerToo) {
  const Answer answer =
      run({"check", folder.write("m.bp", "?a | ?b"), "--json", "--time-limit=1e-9"});
  EXPECT_EQ(answer.status, 3);
  EXPECT_EQ(answer.json()["stopped"], "time-limit");
  EXPECT_FALSE(answer.json().contains("model"));
}

TEST_F(Program, BadInputGivesACaretAndADocument) {
  const std::string file = folder.write("m.bp", "?a;\n  + ?b");
  for (const char* command : {"check", "parse"}) {
    const Answer answer = run({command, file, "--json"});
    EXPECT_EQ(answer.status, 2);
    EXPECT_THAT(answer.err, StartsWith(file + ":2:3: error: expected a protocol"));
    EXPECT_THAT(answer.err, ::testing::EndsWith("\n    + ?b\n    ^\n"));
    EXPECT_EQ(answer.json()["verdict"], "error");
    EXPECT_EQ(answer.json()["diagnostics"][0]["column"], 3);
  }
}

TEST_F(Program, ParseReadsWithoutExploring) {
  const Answer answer = run({"parse", dead_end, bundled("protocols/cash-machine-fault.bp")});
  EXPECT_EQ(answer.status, 0);
  EXPECT_EQ(answer.out + answer.err, "");
}

TEST_F(Program, BadUsageExitsWithTwo) {
  const std::vector<std::vector<std::string>> cases{
      {}, {"check"}, {"verify", dead_end}, {"check", dead_end, dead_end}, {"check", "absent.bp"}};
  for (const auto& words : cases) EXPECT_EQ(run(words).status, 2);
  for (const char* option :
       {"--frobnicate", "--threads=0", "--threads=-1", "--threads=2x", "--backend=tpu",
        "--memory=lots", "--memory=8X", "--memory=nan", "--max-states=1.5", "--time-limit=0",
        "--time-limit=nan", "--threads"}) {
    const Answer answer = run({"check", dead_end, "--json", option});
    EXPECT_EQ(answer.status, 2) << option;
    EXPECT_EQ(answer.json()["verdict"], "error");
  }
  EXPECT_THAT(run({"--help"}).out, HasSubstr("--keep-going"));
}

TEST_F(Program, MemorySizesHaveUnits) {
  const auto bytes = [](const std::string& size) {
    return parse_options(command_line({"check", "m.bp", "--memory", size})).memory;
  };
  EXPECT_EQ(bytes("8G"), u64{8} << 30);
  EXPECT_EQ(bytes("1.5gb"), u64{3} << 29);
  EXPECT_EQ(bytes("512MiB"), u64{512} << 20);
  EXPECT_EQ(bytes("4096"), 4096U);
}

TEST_F(Program, DemandingAnAbsentGpuExitsWithFour) {
  standin::settings.has_driver = false;
  const Answer answer = run({"check", dead_end, "--backend", "gpu", "--json"});
  standin::settings = {};
  EXPECT_EQ(answer.status, 4);
  EXPECT_EQ(answer.json()["verdict"], "error");
  EXPECT_THAT(answer.err, HasSubstr("no CUDA driver"));
}

TEST_F(Program, AResultThatCannotBeWrittenExitsWithFour) {
  std::ostream broken(nullptr);
  std::ostringstream err;
  EXPECT_EQ(run_program(command_line({"check", dead_end, "--no-deadlock"}), {broken, err}), 4);
}

TEST_F(Program, ModelTextStaysText) {
  const std::string file = folder.write("m.aut", "des (0, 1, 2)\n(0, \"\\\"}\x1b[2J\xFF\", 1)");
  EXPECT_EQ(run({"check", file, "--json"}).json()["checks"][0]["trace"][0]["label"],
            "\\\"}\x1b[2J\xEF\xBF\xBD");
  EXPECT_EQ(run({"check", file}).out.find('\x1b'), std::string::npos);
}

TEST_F(Program, BundledModelsGiveTheResultsThatTheirPageStates) {
  const std::vector<std::tuple<const char*, int, int>> cases{
      {"protocols/cash-machine.bp", 0, 23},       {"protocols/cash-machine-fault.bp", 1, 23},
      {"protocols/retry-for-ever.bp", 1, 4},      {"networks/link/link.exp", 0, 40},
      {"networks/philosophers/table.exp", 1, 26},
  };
  for (const auto& [name, status, states] : cases) {
    const Answer answer = run({"check", bundled(name), "--json", "--keep-going"});
    EXPECT_EQ(answer.status, status) << name;
    EXPECT_EQ(answer.json()["states"], states) << name;
    EXPECT_EQ(answer.err, "") << name;
  }
}

}  // namespace
}  // namespace statewave::testing
