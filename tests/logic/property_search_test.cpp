// Temporal properties with each language, back end and limit.
#include <nlohmann/json.hpp>

#include "tests/logic/judging.hpp"

namespace statewave::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class PropertySearch : public Judging {
 protected:
  static constexpr const char* kDials =
      "channel turn : {0..4}.{0..4}\nchannel ring\n"
      "D(i, n) = if n == 5 then (if i == 0 then ring -> D(i, 0) else D(i, 0)) else turn.i.n -> "
      "D(i, n + 1)\n"
      "MAIN = ||| i : {0..4} @ D(i, 0)\n";

  const Inputs dials{
      {"m.csp", kDials},
      {"p.props", "turn.0 leads to ring\nring stays reachable\nsometimes ring then turn.4"},
      {"f.mcl", R"(<true*> <"ring" . true*> @)"},
      {"--ltl", "WEF => F G not [ring]"}};
};

TEST_F(PropertySearch, GivesTheSameRunsOnEveryBackEnd) {
  for (const Inputs& inputs :
       {dials, {{"m.mch", kCounterMachine}, {"--ltl", "WEF => F G {last = left}"}}}) {
    const SearchResult reference = run(inputs);
    EXPECT_EQ(reference.verdict, Verdict::kFail);
    for (const SearchOptions& options : {on_cpu(3, true), on_gpu()})
      EXPECT_EQ(run(inputs, options).checks, reference.checks);
  }
}

TEST_F(PropertySearch, DecidesNothingWithoutTheWholeGraph) {
  SearchOptions options = on_cpu();
  options.max_states = 100;
  std::atomic<bool> interrupt = false;
  SearchOptions interrupted = on_cpu();
  interrupted.interrupt = &interrupt;
  interrupted.on_progress = [&](const Progress& now) {
    interrupt = now.phase == Progress::kProperties;
  };
  for (const SearchOptions& limited : {options, interrupted}) {
    const SearchResult result = run(dials, limited);
    EXPECT_EQ(result.verdict, Verdict::kIncomplete);
    EXPECT_EQ(std::ranges::count(result.checks, Verdict::kIncomplete, &CheckResult::verdict), 5);
  }
}

TEST_F(PropertySearch, NeverPassesForLackOfMemory) {
  std::set<Verdict> verdicts;
  SearchOptions options = on_cpu(1, true);
  for (u64 bytes = 50'000; bytes < 5'000'000; bytes += bytes / 3) {
    options.engine.cpu.free_bytes = bytes;
    const SearchResult result = run({dials[0], dials[3]}, options);
    verdicts.insert(result.verdict);
    EXPECT_EQ(result.stop == Stop::kMemory, result.verdict == Verdict::kIncomplete);
  }
  EXPECT_THAT(verdicts, ElementsAre(Verdict::kFail, Verdict::kIncomplete));
}

TEST_F(PropertySearch, ReadsStatesOfSeveralWords) {
  const std::string machine =
      "MACHINE M VARIABLES f, n INVARIANT f : 1..40 --> 0..7 & n : 1..41\n"
      "INITIALISATION f, n := (1..40) * {0}, 1\n"
      "OPERATIONS set(v) = PRE v : 1..7 & n <= 40 & (n < 39 => v = n mod 7 + 1) THEN f(n) := v || "
      "n := n + 1 END END";
  EXPECT_EQ(outcome({{"m.mch", machine}, {"--ltl", "F {0 /: ran(f)}"}}), "holds");
  EXPECT_THAT(outcome({{"m.mch", machine}, {"--ltl", "G {f(40) < 7}"}}),
              ::testing::EndsWith("set(1) set(7)"));
}

TEST_F(PropertySearch, HoldsOnlyIfItDoesInEveryInitialState) {
  const Inputs::value_type machine{"m.mch",
                                   "MACHINE M VARIABLES n INVARIANT n : 0..2 INITIALISATION n :: "
                                   "0..2\nOPERATIONS go = PRE n /= 1 THEN skip END END"};
  EXPECT_EQ(outcome({machine, {"f.mcl", "<\"go\"> true"}}), "fails");
  EXPECT_EQ(outcome({machine, {"--ltl", "F [go]"}}), "fails");
  EXPECT_EQ(outcome({machine, {"--ltl", "{n = 1} or G [go]"}}), "holds");
}

TEST_F(PropertySearch, WorksWithAGuide) {
  const Inputs guided{{"m.mch", kCounterMachine},
                      {"g.csp",
                       "channel up : {left, right}\nchannel reset : {left, right}\ndatatype Side = "
                       "left | right\nMAIN = up.left -> up.right -> reset?s -> MAIN"}};
  const auto with = [&](const char* name, const char* text) {
    return outcome({guided[0], guided[1], {name, text}});
  };
  EXPECT_EQ(with("--ltl", "G F [reset] & G ({n = 2} => {last = right})"), "holds");
  EXPECT_EQ(with("f.mcl", "[true* . 'reset.*' . 'up.*'] false"),
            "fails up(left) up(right) reset-->right up(left)");
}

TEST_F(PropertySearch, TellsTerminationFromDeadlock) {
  EXPECT_EQ(outcome({{"m.csp", "channel a\nMAIN = a -> SKIP"}, {"p.props", "never deadlock"}}),
            "holds");
  EXPECT_EQ(outcome({{"m.csp", "channel a\nMAIN = a -> STOP"}, {"p.props", "never deadlock"}}),
            "fails a");
}

TEST_F(PropertySearch, FollowsAProcessThatIsCompiledInRounds) {
  const Inputs::value_type script{
      "m.csp",
      "channel up, down, top\nC(n) = up -> C(n + 1) [] n > 0 & down -> C(n - 1) [] n == 1500 & top "
      "-> C(n)\n"
      "L(n) = n < 1500 & up -> L(n + 1) [] down -> L(n - 1)\nMAIN = C(0) [| {up, down} |] L(0)"};
  EXPECT_EQ(outcome({script, {"p.props", "top stays reachable"}}), "holds");
  EXPECT_THAT(outcome({script, {"f.mcl", "[true* . \"top\"] false"}}),
              ::testing::EndsWith("up up top"));
}

TEST_F(PropertySearch, KeepsTheOtherChecksOfAProtocol) {
  const std::string folder_of_models = STATEWAVE_MODELS "/protocols/";
  const std::string never = folder.write("f.mcl", "[true . true] false");
  EXPECT_THAT(
      run_command({"check", folder_of_models + "cash-machine-fault.bp", "--ltl", "true"}).text,
      HasSubstr("not decided"));
  const Answer endless = run_command(
      {"check", folder_of_models + "retry-for-ever.bp", never, "--keep-going", "--json"});
  const auto checks = nlohmann::json::parse(endless.text).at("checks");
  EXPECT_EQ(checks.back().at("verdict"), "fail");
  for (const auto& check : checks) {
    if (check.at("kind") == "infinite-activity") {
      EXPECT_NE(check.at("verdict"), "pass");
    }
  }
}

TEST_F(PropertySearch, IsReportedAsTextAndAsJson) {
  const std::string model = folder.write("m.aut", aut_of("0a1 1b1 1c0"));
  const std::string list = folder.write(
      "p.props", "reply: a leads to c\nseen: sometimes c\nidle: after c then c, never a");
  const Answer text = run_command({"check", model, list});
  EXPECT_EQ(text.status, 1);
  for (const char* part : {"FAILS on an endless run, shown in 2 steps",
                           "step 2 can repeat for ever", "Witness for 'seen'", "only vacuously"}) {
    EXPECT_THAT(text.text, HasSubstr(part));
  }
  const std::string both = run_command({"check", model, list, "--json"}).text;
  const auto checks = nlohmann::json::parse(both.substr(both.find("{\n"))).at("checks");
  EXPECT_EQ(checks.at(0).at("loop_start"), 1);
  EXPECT_EQ(checks.at(1).at("witness").size(), 2U);
  EXPECT_FALSE(checks.at(1).contains("trace"));
  EXPECT_EQ(checks.at(2).at("vacuous"), true);
  EXPECT_EQ(run_command({"check", model, list, "--fair"}).status, 0);
}

TEST_F(PropertySearch, ACheckpointIsForTheSameProperties) {
  const std::string model = folder.write("m.aut", aut_of("0a0 0b1"));
  const auto check = [&](std::vector<std::string> flags) {
    flags.insert(flags.begin(), {"check", model, "--checkpoint", folder.path() / "saved"});
    return run_command(flags).status;
  };
  EXPECT_EQ(check({"--ltl", "F [b]", "--fair"}), 0);
  EXPECT_EQ(check({"--ltl", "F [b]", "--fair"}), 0);
  EXPECT_EQ(check({"--ltl", "F [b]"}), 2);
  EXPECT_EQ(check({"--ltl", "G [b]", "--fair"}), 2);
}

}  // namespace
}  // namespace statewave::testing
