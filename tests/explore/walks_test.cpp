#include "tests/explore/running.hpp"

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
