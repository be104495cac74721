#include "compiler/languages.hpp"
#include "host/explore/commands/feed.hpp"
#include "host/explore/stepping/follower.hpp"
#include "tests/explore/running.hpp"
#include "tests/explore/toy.hpp"

namespace statewave::testing {
namespace {

class Replaying : public ::testing::Test {
 protected:
  Reply replay(const Words& model, std::string_view trace) {
    return call(Words{"replay", "--json"} + model + Words{folder.write("trace", trace)});
  }

  // The result for the one trace.
  nlohmann::json outcome(const Words& model, std::string_view trace) {
    const Reply reply = replay(model, trace);
    EXPECT_EQ(reply.status, reply.json()["verdict"] == "pass" ? 0 : 1) << reply.err;
    return reply.json().at("traces").at(0);
  }

  // Each trace and witness must replay, and must not with one step more. Returns their checks.
  std::vector<nlohmann::json> replay_results(const Words& model, const Words& more = {}) {
    const Reply result = call(Words{"check", "--json", "--keep-going"} + model + more);
    std::vector<nlohmann::json> traced;
    const nlohmann::json document = result.json();
    for (nlohmann::json check : document["checks"]) {
      const char* run = check.contains("witness") ? "witness" : "trace";
      if (!check.contains(run)) continue;
      const std::size_t steps = traced.emplace_back(check)[run].size();
      check[run].push_back({{"label", "nonsense"}});
      const nlohmann::json spoiled = outcome(model, check.dump());
      EXPECT_EQ(spoiled["verdict"], "fail");
      EXPECT_EQ(spoiled["steps"], steps);
    }
    const Reply reply = replay(model, result.out);
    EXPECT_EQ(reply.status, 0) << reply.out << result.out;
    EXPECT_EQ(reply.json()["traces"].size(), traced.size());
    return traced;
  }

  Folder folder;
  Words queue{example("b/queue-fault.mch")};
  Words door{folder.write("door.aut",
                          "des (0, 4, 4)\n(0, open, 1)\n(1, i, 2)\n"
                          "(2, close, 0)\n(2, \"lock !1\", 3)\n")};
  std::vector<Words> in_each_language{door,
                                      {example("networks/link/link.exp")},
                                      {example("protocols/cash-machine.bp")},
                                      {example("b/store.mch"), example("b/store.csp")},
                                      {example("csp/lock.csp")}};
};

TEST_F(Replaying, TakesTheCounterexamplesOfProtocols) {
  EXPECT_FALSE(replay_results({example("protocols/cash-machine-fault.bp")}).empty());
  EXPECT_EQ(replay_results({example("protocols/retry-for-ever.bp")}).at(0)["kind"],
            "infinite-activity");
}

TEST_F(Replaying, TakesTheCounterexamplesOfMachines) {
  EXPECT_EQ(replay_results(queue).at(0)["kind"], "invariant");
  const std::string store = example("b/store.mch");
  const std::string guide = folder.write("crash.csp", "MAIN = crash?R -> crash?S -> STOP;;");
  EXPECT_FALSE(replay_results({store}).empty());
  EXPECT_FALSE(replay_results({store, guide}).empty());
}

TEST_F(Replaying, TakesTheCounterexamplesOfNetworks) {
  EXPECT_EQ(replay_results(door).size(), 1U);
  EXPECT_EQ(replay_results({example("networks/philosophers/table.exp")}).size(), 1U);
}

TEST_F(Replaying, TakesTheCounterexampleOfEachAssertion) {
  const std::string script = folder.write("s.csp", R"(
    channel a, b, c
    Loop = b -> c -> Loop
    Count(n) = n < 3 & a -> Count(n + 1) [] b -> Count(n)
    assert a -> STOP :[deadlock free]
    assert (a -> Loop) \ {b, c} :[divergence free]
    assert a -> b -> STOP [T= a -> (b -> STOP |~| c -> STOP)
    assert a -> (b -> STOP [] c -> STOP) [F= a -> (b -> STOP |~| c -> STOP)
    assert a -> b -> STOP [] a -> c -> STOP :[deterministic]
    assert a -> STOP [T= (a -> SKIP ||| b -> SKIP) \ {b}
    assert Count(1) [T= Count(0))");
  const std::vector<nlohmann::json> checks = replay_results({script});
  ASSERT_EQ(checks.size(), 7U);
  EXPECT_TRUE(checks[1].contains("loop_start"));
  EXPECT_TRUE(replay_results({example("csp/lock.csp")}).back().contains("loop_start"));
}

TEST_F(Replaying, TakesTheLassosOfPropertiesInEachLanguage) {
  const Words endless{folder.write("ends.mcl", "[true] -|")};
  for (const Words& model : in_each_language) {
    EXPECT_TRUE(replay_results(model, endless).at(0).contains("loop_start")) << model[0];
    EXPECT_TRUE(replay_results(model, {"--ltl=F deadlock"}).at(0).contains("loop_start"));
    EXPECT_EQ(replay_results(model, {folder.write("f.mcl", "[true . true] false")}).size(), 1U);
  }
}

TEST_F(Replaying, TakesTheWitnessesOfPropertiesInEachLanguage) {
  const Words possibilities{folder.write("three.mcl", "<true . true . true> true"),
                            folder.write("two.props", "sometimes * then *")};
  for (const Words& model : in_each_language) {
    const std::vector<nlohmann::json> checks = replay_results(model, possibilities);
    ASSERT_EQ(checks.size(), 2U) << model[0];
    for (const nlohmann::json& check : checks) EXPECT_GE(check.at("witness").size(), 2U);
  }
}

TEST_F(Replaying, WantsTheLoopOfALassoToGoOn) {
  const auto lasso = [&](int start) {
    return outcome(door, R"({"trace": ["open", "i", "close", "open"], "loop_start": )" +
                             std::to_string(start) + "}")["verdict"];
  };
  EXPECT_EQ(lasso(1), "pass");
  EXPECT_EQ(lasso(0), "fail");
  EXPECT_EQ(lasso(3), "fail");
}

TEST_F(Replaying, ComparesValuesUnlessAskedNotTo) {
  nlohmann::json check = replay_results(queue).at(0);
  EXPECT_THAT(outcome(queue, check.dump())["ends_in"].get<Words>(), ElementsAre("invariant"));
  check["trace"][0]["changes"]["free"] = "7";
  EXPECT_EQ(outcome(queue, check.dump())["detail"], "it leads to free = 1, where the trace has 7");
  EXPECT_EQ(outcome(queue + Words{"--events-only"}, check.dump())["verdict"], "pass");
}

TEST_F(Replaying, SaysWhereALogStopsAndWhatWasPossible) {
  const std::string log = folder.write("door.log", "# Monday\nopen\n\nopen\nclose\n");
  const Reply reply = call({"replay", door[0], log});
  EXPECT_EQ(reply.status, 1);
  EXPECT_EQ(reply.out, log +
                           ":4: 'open' is not allowed after 1 step\n"
                           "  Possible there:\n    close\n    lock !1\n");
}

TEST_F(Replaying, ReadsALogHoweverItWasSaved) {
  for (const char* log :
       {"open\nlock !1\n", "open\r\nlock !1\r\n", "open\rlock !1", "\xEF\xBB\xBFopen\nlock !1",
        "\topen \n\n lock\t!1\t\n\n", "open\ni\nlock(1)\n", "open\nlock.1\n",
        "\xEF\xBB\xBF\r\n[\t\"open\",\r\n{\"label\": \"lock !1\"}]"}) {
    const nlohmann::json result = outcome(door, log);
    EXPECT_EQ(result["verdict"], "pass") << log;
    EXPECT_EQ(result["steps"], 2) << log;
  }
  EXPECT_EQ(outcome(door, "open\r\n\r\nlock\r\n")["line"], 3);
}

TEST_F(Replaying, FillsInTheEventsThatALogDoesNotShow) {
  const Words link{example("networks/link/link.exp"), "--hide=send", "--hide=frame", "--hide=reply",
                   "--hide=ack"};
  const nlohmann::json result = outcome(link, "accept\nsend !0\ndeliver\naccept\naccept");
  EXPECT_EQ(result["line"], 5);
  EXPECT_THAT(result["possible"].get<Words>(), ElementsAre("deliver"));
  EXPECT_EQ(outcome(queue + Words{"--hide=submit"}, "cancel\nprint-->JOB2")["verdict"], "pass");
  EXPECT_EQ(outcome(queue + Words{"--hide=submit(JOB1)"}, "cancel")["verdict"], "fail");
}

TEST_F(Replaying, HoldsOneComponentToItsProtocol) {
  const Words reader{example("protocols/cash-machine.bp"), "--component=CardReader"};
  const std::string half = "?reader.lock^\n!reader.lock$\n";
  EXPECT_EQ(outcome(reader, half)["verdict"], "pass");
  EXPECT_EQ(outcome(reader, half + half)["refused"], "?reader.lock^");
  EXPECT_EQ(outcome(reader + Words{"--to-end"}, half)["verdict"], "fail");
  EXPECT_EQ(outcome(reader + Words{"--to-end"}, half + "?reader.eject^\n!reader.eject$")["verdict"],
            "pass");
}

TEST_F(Replaying, FollowsAProcessThatHasNoBound) {
  const Words counter{folder.write(
      "c.csp", "channel up, down C(n) = up -> C(n + 1) [] n > 0 & down -> C(n - 1) MAIN = C(0)")};
  const nlohmann::json result =
      outcome(counter, repeated("up\n", 20'000) + repeated("down\n", 20'001));
  EXPECT_EQ(result["verdict"], "fail");
  EXPECT_EQ(result["steps"], 40'000);
}

TEST_F(Replaying, RefusesWhatIsNoTrace) {
  const auto refusal = [&](std::string_view text) {
    return refusal_of({"replay", door[0], folder.write("bad", text)});
  };
  EXPECT_THAT(refusal(std::string_view("open\no\0p\0", 9)), HasSubstr("bad:2:1: error: a zero"));
  EXPECT_THAT(refusal(std::string(explore::Feed::kLongestLine + 1, 'a')),
              HasSubstr("longer than the limit"));
  EXPECT_THAT(refusal("{\"trace\":\n[\"open\""), HasSubstr("bad:2:8: error: syntax error"));
  EXPECT_THAT(refusal(R"({"trace": [{}]})"), HasSubstr("step 1 has no \"label\""));
  EXPECT_THAT(refusal(R"({"trace": [], "loop_start": 0})"), HasSubstr("index of a step"));
  EXPECT_THAT(refusal(R"({"format": 2})"), HasSubstr("must be 1"));
  EXPECT_THAT(refusal(R"({"checks": []})"), HasSubstr("holds no trace"));
  EXPECT_THAT(refusal_of({"replay", door[0]}), HasSubstr("needs a model and then a trace"));
}

TEST_F(Replaying, AgreesWithNaiveSetsOfStatesHoweverSmallItsCache) {
  unsigned taken = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    const Toy toy = Toy::random(random, 9, "aabci");
    const auto stepper =
        explore::step_tables(compile_file(folder.write("toy.aut", toy.aut()), folder.context));
    explore::Follower follower(*stepper, {}, [] {}, seed % 2 == 0 ? 0 : 1 << 20);
    Toy::States states = toy.closed({0});
    for (unsigned i = 0; i < 100; ++i) {
      const std::string event(1, "abc"[random() % 3]);
      const Toy::States next = toy.closed(toy.after(states, event));
      ASSERT_EQ(follower.take(event), !next.empty()) << toy.aut();
      if (next.empty()) continue;
      states = next;
      ++taken;
    }
  }
  EXPECT_GT(taken, 1000U);
}

}  // namespace
}  // namespace statewave::testing
