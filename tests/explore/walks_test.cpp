#include "tests/explore/running.hpp"
#include "tests/explore/toy.hpp"

namespace statewave::testing {
namespace {

class Walks : public ::testing::Test {
 protected:
  static Reply hunt(const Words& arguments) {
    return call(Words{"simulate", "--random", "--json"} + arguments);
  }

  // The check that a walk fails, whose trace must replay.
  nlohmann::json violation(const Words& model, const Words& more = {}) {
    const Reply reply = hunt(model + more);
    EXPECT_EQ(reply.status, 1) << reply.out << reply.err;
    const Reply again = call(Words{"replay"} + model + Words{folder.write("walk", reply.out)});
    EXPECT_EQ(again.status, 0) << again.out << again.err;
    return reply.json().at("checks").at(0);
  }

  Folder folder;
  std::string table = example("networks/philosophers/table.exp");
};

TEST_F(Walks, FindViolationsInEachLanguage) {
  EXPECT_EQ(violation({table})["kind"], "deadlock");
  EXPECT_EQ(violation({example("b/queue-fault.mch")})["kind"], "invariant");
  EXPECT_EQ(violation({example("protocols/cash-machine-fault.bp")})["kind"], "bad-activity");
  const std::string script =
      folder.write("s.csp", "channel a, b P = a -> P [] b -> STOP MAIN = (P ||| P) \\ {b}");
  EXPECT_EQ(violation({script})["kind"], "deadlock");
}

TEST_F(Walks, WatchSafetyFormulas) {
  const auto breaks = [&](const Words& model, const char* formula) {
    const nlohmann::json check = violation(model, {folder.write("f.mcl", formula)});
    EXPECT_EQ(check["name"], "f.mcl");
    return check["trace"].back()["label"];
  };
  EXPECT_EQ(breaks({example("networks/link/link.exp")}, R"([true* . "i" . "deliver"] false)"),
            "deliver");
  EXPECT_EQ(breaks({example("protocols/cash-machine.bp")}, R"([true* . "panel.cancel$"] false)"),
            "panel.cancel$");
  EXPECT_EQ(breaks({example("b/store.mch"), example("b/store.csp")},
                   R"([true* . 'crash.*' . "repair.left"] false)"),
            "repair.left");
  EXPECT_EQ(breaks({example("csp/lock.csp")}, R"([true* . "leave.0" . tau* . "enter.0"] false)"),
            "enter.0");
}

TEST_F(Walks, BreakJustTheFormulasThatFail) {
  const std::string formula = folder.write(
      "f.mcl", R"([true* . "a" . (not "b")* . "a" . tau] false and ["b"] ["b"] false)");
  std::set<int> statuses;
  for (unsigned seed = 0; seed < 60; ++seed) {
    std::mt19937 random(seed);
    const std::string toy = folder.write("toy.aut", Toy::random(random, 5, "abi").aut());
    const int status = call({"check", toy, formula, "--threads=1"}).status;
    statuses.insert(status);
    EXPECT_EQ(hunt({toy, formula, "--steps=12"}).status, status == 0 ? 3 : status) << seed;
  }
  EXPECT_THAT(statuses, ElementsAre(0, 1));
}

TEST_F(Walks, RefuseThePropertiesThatTheyCannotWatch) {
  for (const std::string& property :
       {folder.write("f.mcl", "[true*] <true> true"), folder.write("p.props", "never a"),
        std::string("--ltl=G true")}) {
    EXPECT_THAT(refusal_of({"simulate", "--random", table, property}),
                HasSubstr("goes with 'check': a walk can only watch"));
  }
}

TEST_F(Walks, NameTheAssertionsThatTheyLeaveOut) {
  const std::string machine = folder.write("m.mch", R"(
    MACHINE m DEFINITIONS ASSERT_LTL == "G {x = 0}" VARIABLES x INVARIANT x : 0..1
    INITIALISATION x := 0 OPERATIONS flip = x := 1 - x END)");
  EXPECT_THAT(hunt({machine, "--walks=1"}).err, HasSubstr("walks leave out ASSERT_LTL"));
  EXPECT_EQ(hunt({machine, "--walks=1", "--no-ltl"}).err, "");
  EXPECT_THAT(hunt({example("csp/lock.csp"), "--walks=1", "--assertion-line=27"}).err,
              HasSubstr("lock.csp:27:8: warning: walks only look for a deadlock"));
}

TEST_F(Walks, FollowTheirSeed) {
  const auto walk = [&](const char* seed) { return violation({table}, {"--seed", seed}).dump(); };
  EXPECT_EQ(walk("5"), walk("5"));
  EXPECT_GT(std::set({walk("1"), walk("2"), walk("3"), walk("4")}).size(), 1U);
}

TEST_F(Walks, NeverPass) {
  for (const Words& model :
       {Words{folder.write("one.aut", "des (0, 1, 1)\n(0, a, 0)")}, Words{table, "--no-deadlock"},
        Words{example("protocols/cash-machine.bp")}, Words{example("csp/lock.csp")},
        Words{example("b/store.mch"), example("b/store.csp")}}) {
    const Reply reply = hunt(model + Words{"--walks=7", "--steps=20"});
    EXPECT_EQ(reply.status, 3) << model[0];
    EXPECT_EQ(reply.json()["verdict"], "incomplete");
    EXPECT_EQ(reply.json()["walks"], 7);
    EXPECT_THAT(reply.out, Not(HasSubstr("pass")));
  }
}

TEST_F(Walks, ReachAFaultAmongMoreStatesThanCouldBeStored) {
  const std::string machine = folder.write("bits.mch", R"(
    MACHINE bits VARIABLES on INVARIANT on <: 1..200 & card(on) < 150 INITIALISATION on := {}
    OPERATIONS set(x) = PRE x : 1..200 & x /: on THEN on := on \/ {x} END END)");
  EXPECT_EQ(violation({machine})["trace"].size(), 150U);
  EXPECT_EQ(hunt({machine, "--steps=149", "--walks=2"}).status, 3);
}

TEST_F(Walks, LeaveTheirLoopsOutOfATrace) {
  const std::string model = folder.write(
      "loops.aut", "des (0, 5, 3)\n(0, a, 0)\n(0, b, 1)\n(1, c, 0)\n(1, d, 1)\n(1, e, 2)\n");
  for (const char* seed : {"1", "2", "3", "4"}) {
    EXPECT_EQ(violation({model}, {"--seed", seed})["trace"].size(), 2U);
  }
}

}  // namespace
}  // namespace statewave::testing
