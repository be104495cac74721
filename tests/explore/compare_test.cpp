#include <map>

#include "tests/explore/running.hpp"
#include "tests/explore/toy.hpp"

namespace statewave::testing {
namespace {

// A few edits, most of which keep at least the traces.
Toy relative_of(Toy toy, std::mt19937& random) {
  for (auto edits = 1 + random() % 3; edits > 0; --edits) {
    const std::size_t place = random() % toy.edges.size();
    const Toy::Edge edge = toy.edges[place];
    const auto kind = random() % 6;
    if (kind == 0) {
      toy.edges[place].to = static_cast<unsigned>(random() % toy.size);
      continue;
    }
    const unsigned copy = toy.size++;
    if (kind == 1) {
      toy.edges[place].to = copy;
      toy.edges.push_back({copy, "i", edge.to});
      continue;
    }
    toy.edges.push_back(kind == 2 ? Toy::Edge{edge.to, "i", copy}
                                  : Toy::Edge{edge.from, edge.label, copy});
    for (const Toy::Edge& next : std::vector(toy.edges)) {
      if (next.from == edge.to && (kind == 3 || random() % 2 == 0)) {
        toy.edges.push_back({copy, next.label, next.to});
      }
    }
  }
  return toy;
}

class Compare : public ::testing::Test {
 protected:
  void expect_opposite_verdicts(const Words& left, const Words& right,
                                const nlohmann::json& result) {
    const std::string text = result.at("formula");
    const Words rest{folder.write("formula.mcl", text), "--threads=1"};
    const bool is_left = result.at("holds_in") == "A";
    ASSERT_EQ(call(Words{"check"} + left + rest).status, is_left ? 0 : 1) << text;
    ASSERT_EQ(call(Words{"check"} + right + rest).status, is_left ? 1 : 0) << text;
  }

  Folder folder;
  std::string vending = folder.write("vending.csp", R"(
    channel coin, tea, coffee, boil
    Late = coin -> (tea -> Late [] coffee -> Late)
    Early = coin -> tea -> Early [] coin -> coffee -> Early
    Busy = coin -> boil -> (tea -> Busy [] coffee -> Busy))");
};

class RandomPairs : public Compare, public ::testing::WithParamInterface<std::string> {};

TEST_P(RandomPairs, AgreeWithTheDefinitionAndAreToldApart) {
  const std::string& relation = GetParam();
  const bool is_weak = relation != "strong";
  std::map<std::string, unsigned> outcomes;
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    const bool hides = seed % 4 == 0;
    Toy left = Toy::random(random, 7, hides ? "abhi" : "abi");
    Toy right = relative_of(left, random);
    if (seed % 2 != 0) std::swap(left, right);
    SCOPED_TRACE(left.aut() + right.aut());
    const Words files{folder.write("A.aut", left.aut()), folder.write("B.aut", right.aut())};
    const Reply reply = call(Words{"compare", "--json", "--threads=1", "--relation", relation} +
                             files + (hides ? Words{"--hide=h"} : Words()));
    left = left.hiding("h");
    right = right.hiding("h");
    const std::size_t shortest = shortest_difference(left, right, is_weak);
    const bool are_alike =
        relation == "traces" ? shortest == 0 : are_bisimilar(left, right, is_weak);
    ASSERT_EQ(reply.status, are_alike ? 0 : 1) << reply.err;
    ++outcomes[are_alike ? "alike" : shortest != 0 ? "trace" : "formula"];
    if (are_alike) continue;

    nlohmann::json result = reply.json();
    Words trace;
    for (const nlohmann::json& step : result["trace"]) trace.push_back(step["label"]);
    ASSERT_EQ(trace.size(), shortest);
    if (shortest != 0) {
      ASSERT_EQ(left.has_trace(trace, is_weak), result["trace_of"] == "A");
      ASSERT_EQ(right.has_trace(trace, is_weak), result["trace_of"] == "B");
    }
    ASSERT_NO_FATAL_FAILURE(expect_opposite_verdicts({files[0]}, {files[1]}, result));
  }
  EXPECT_EQ(outcomes.size(), relation == "traces" ? 2U : 3U);
  for (const auto& [outcome, times] : outcomes) EXPECT_GT(times, 10U) << outcome;
}

INSTANTIATE_TEST_SUITE_P(Relations, RandomPairs, ::testing::Values("strong", "branching", "traces"),
                         [](const auto& instance) { return instance.param; });

TEST_F(Compare, TakesTwoProcessesOfOneScript) {
  const Words command{"compare", vending, "--process=Late", "--process=Early"};
  EXPECT_EQ(call(command + Words{"--relation=traces"}).status, 0);
  const Reply reply = call(command);
  EXPECT_EQ(reply.status, 1);
  EXPECT_THAT(reply.out, HasSubstr("They have the same traces.\nThis formula holds in A"));
  for (const Words& more : {Words(), Words{"--relation=branching", "--hide=coin"}}) {
    expect_opposite_verdicts({vending, "--process=Late"}, {vending, "--process=Early"},
                             call(command + more + Words{"--json"}).json());
  }
}

TEST_F(Compare, HidesEventsAndWarnsOfAPatternThatFitsNone) {
  const Words command{"compare", vending, "--process=Late", "--process=Busy",
                      "--relation=branching"};
  EXPECT_EQ(call(command + Words{"--hide=boil"}).status, 0);
  const Reply reply = call(command + Words{"--hide=Boil"});
  EXPECT_EQ(reply.status, 1);
  EXPECT_THAT(reply.err, HasSubstr("--hide 'Boil' fits no event"));
}

TEST_F(Compare, MatchesTheEventsOfTwoLanguages) {
  const std::string machine = folder.write("cell.mch", R"(
    MACHINE cell VARIABLES x INVARIANT x : 0..1 INITIALISATION x := 0
    OPERATIONS put(v) = PRE v : 0..1 THEN x := v END; r <-- get = r := x END)");
  const std::string script = folder.write("cell.csp", R"(
    channel put, get : {0, 1}
    Cell(x) = put?v -> Cell(v) [] get!x -> Cell(x))");
  EXPECT_EQ(call({"compare", machine, script, "--process=Cell(0)"}).status, 0);
  const Reply reply = call({"compare", machine, script, "--process=Cell(1)", "--json"});
  EXPECT_EQ(reply.status, 1);
  EXPECT_EQ(reply.json()["trace"].size(), 1U);
  expect_opposite_verdicts({machine}, {script, "--process=Cell(1)"}, reply.json());
}

TEST_F(Compare, IgnoresCaseOnlyAgainstLotos) {
  const std::string script = folder.write("s.csp", "channel put : Bool\nMAIN = put.true -> STOP");
  const std::string lotos = folder.write(
      "s.lotos",
      "specification S [put] : noexit library Boolean endlib behaviour put !true; stop endspec");
  EXPECT_EQ(call({"compare", lotos, script}).status, 0);
  EXPECT_EQ(call({"compare", script, lotos}).status, 0);
  const std::string automaton = folder.write("s.aut", "des (0, 1, 2)\n(0, \"PUT !TRUE\", 1)");
  EXPECT_EQ(call({"compare", automaton, script}).status, 1);
  const std::string both = folder.write(
      "both.csp", "channel put, Put : Bool\nMAIN = put.true -> STOP [] Put.true -> STOP");
  EXPECT_EQ(call({"compare", lotos, both}).status, 1);
}

TEST_F(Compare, MatchesEachInitialState) {
  const auto machine = [&](const std::string& name, const std::string& starts) {
    return folder.write(name + ".mch", "MACHINE " + name + R"(
      VARIABLES x INVARIANT x : 0..2 INITIALISATION x :: )" +
                                           starts + R"(
      OPERATIONS down = SELECT x > 0 THEN x := x - 1 END END)");
  };
  const Words command{"compare", machine("one", "{2}"), machine("two", "{1, 2}")};
  expect_opposite_verdicts({command[1]}, {command[2]}, call(command + Words{"--json"}).json());
  EXPECT_EQ(call(command + Words{"--relation=traces"}).status, 0);
}

TEST_F(Compare, WritesFormulasForHiddenStepsAndQuotes) {
  const std::string script = folder.write("say.csp", R"(
    channel say : {"yes", "no"}
    Offer = say."yes" -> STOP [] say."no" -> STOP
    Pick = say."yes" -> STOP |~| say."no" -> STOP)");
  for (const char* relation : {"strong", "branching"}) {
    const Reply reply = call(
        {"compare", script, "--process=Offer", "--process=Pick", "--json", "--relation", relation});
    expect_opposite_verdicts({script, "--process=Offer"}, {script, "--process=Pick"}, reply.json());
  }
}

TEST_F(Compare, NeverPassesOnPartOfAModel) {
  const std::string link = example("networks/link/link.exp");
  EXPECT_EQ(call({"compare", link, link}).status, 0);
  EXPECT_EQ(call({"compare", link, link, "--max-states=3"}).status, 3);
}

TEST_F(Compare, RefusesWrongUse) {
  EXPECT_THAT(refusal_of({"compare", vending}), HasSubstr("needs two models"));
  EXPECT_THAT(refusal_of({"compare", vending, vending, "--relation=weak"}),
              HasSubstr("strong, branching or traces"));
}

}  // namespace
}  // namespace statewave::testing
