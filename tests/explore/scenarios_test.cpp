#include <map>

#include "host/explore/graphs/scenario_automaton.hpp"
#include "tests/explore/running.hpp"
#include "tests/explore/toy.hpp"
#include "tests/support/scripts.hpp"

namespace statewave::testing {
namespace {

// From "s" to "e". Tries every event after every sequence, and counts the visits to each set of
// states from which "e" can still happen.
class NaiveScenarios {
 public:
  NaiveScenarios(const Toy& toy, unsigned loops, std::size_t most_events)
      : toy_(toy), loops_(loops), most_events_(most_events) {
    for (unsigned round = 0; round < toy.size; ++round) {
      for (const Toy::Edge& edge : toy.edges) {
        if (edge.label == "e" || live_.contains(edge.to)) live_.insert(edge.from);
      }
    }
    Toy::States all;
    for (unsigned state = 0; state < toy.size; ++state) all.insert(state);
    go(all, "s");
    std::ranges::stable_sort(found, {}, &Words::size);
  }

  std::vector<Words> found;

 private:
  void go(const Toy::States& from, const std::string& label) {
    Toy::States states = toy_.closed(toy_.after(from, label));
    if (states.empty() || path_.size() == most_events_) return;
    std::erase_if(states, [&](unsigned state) { return !live_.contains(state); });
    path_.push_back(label);
    if (label == "e") {
      found.push_back(path_);
    } else if (visits_[states] <= loops_) {
      ++visits_[states];
      for (const char* next : {"a", "b", "e", "s"}) go(states, next);
      --visits_[states];
    }
    path_.pop_back();
  }

  const Toy& toy_;
  unsigned loops_;
  std::size_t most_events_;
  Toy::States live_;
  Words path_;
  std::map<Toy::States, unsigned> visits_;
};

class Scenarios : public ::testing::Test {
 protected:
  Reply run(const Words& options) { return call(Words{"scenarios", desk} + options); }

  Folder folder;
  std::string desk = folder.write("desk.csp", R"(
    channel open, look, close
    channel pay : {1, 2}
    MAIN = open -> Desk
    Desk = look -> Desk [] pay?x -> close -> MAIN)");
};

TEST_F(Scenarios, AgreeWithANaiveListOnRandomGraphs) {
  std::size_t total = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    Toy toy = Toy::random(random, 7, "aaabbsii");
    toy.edges.push_back({seed % toy.size, "s", 0});
    toy.edges.push_back({toy.size - 1, "e", seed % toy.size});
    SCOPED_TRACE(toy.aut());
    const unsigned loops = seed % 7 == 0 ? 8 : seed % 3;
    const bool is_filtered = seed % 4 == 0;
    std::vector<Words> expected = NaiveScenarios(toy, loops, 8).found;
    std::erase_if(expected, [&](const Words& events) {
      return is_filtered &&
             (std::ranges::count(events, "a") == 0 || std::ranges::count(events, "b") != 0);
    });
    const Words command = Words{"scenarios",
                                folder.write("toy.aut", toy.aut()),
                                "--json",
                                "--from=s",
                                "--to=e",
                                "--max-events=8",
                                "--threads=1",
                                "--loops",
                                std::to_string(loops)} +
                          (is_filtered ? Words{"--with=a", "--without=b"} : Words());
    ASSERT_EQ(call(command).json()["scenarios"].get<std::vector<Words>>(), expected);
    ASSERT_EQ(call(command + Words{"--count"}).json()["count"], expected.size());
    total += expected.size();
  }
  EXPECT_GT(total, 1000U);
}

TEST_F(Scenarios, TakeEachLoopAsOftenAsAsked) {
  EXPECT_EQ(run({"--loops=0"}).out, "open -> pay.1 -> close\nopen -> pay.2 -> close\n");
  const Reply reply = run({"--from=open", "--to=pay.1", "--without=close", "--loops=2"});
  EXPECT_EQ(reply.out, "open -> pay.1\nopen -> look -> pay.1\nopen -> look -> look -> pay.1\n");
  EXPECT_EQ(reply.err, "3 scenarios\n");
  EXPECT_EQ(reply.status, 0);
}

TEST_F(Scenarios, ThatDifferOnlyInHiddenEventsAreOne) {
  EXPECT_EQ(run({"--hide=pay", "--hide=l*"}).out, "open -> close\n");
}

TEST_F(Scenarios, EndWhereTheModelDoes) {
  const std::string fork =
      folder.write("fork.aut", "des (0, 4, 4)\n(0,a,1)\n(0,a,2)\n(2,b,3)\n(2,b,1)");
  EXPECT_EQ(call({"scenarios", fork}).out, "a\na -> b\n");
}

TEST_F(Scenarios, AreCountedPastSixtyFourBits) {
  const std::string coins = folder.write("coins.csp", R"(
    channel toss : Bool
    P(n) = n > 0 & toss?x -> P(n - 1)
    MAIN = P(100))");
  EXPECT_EQ(call({"scenarios", coins, "--count"}).out, "1267650600228229401496703205376\n");
}

TEST_F(Scenarios, AreCountedByLengthWhereLoopsAreNoBound) {
  const std::string coin =
      folder.write("coin.aut", "des (0, 3, 2)\n(0, heads, 0)\n(0, tails, 0)\n(0, stop, 1)");
  EXPECT_EQ(
      call({"scenarios", coin, "--to=stop", "--loops=130", "--max-events=130", "--count"}).out,
      "1361129467683753853853498429727072845823\n");
}

TEST_F(Scenarios, ThatAreCutShortAreIncomplete) {
  EXPECT_EQ(run({"--limit=4"}).status, 0);
  const Reply cut = run({"--limit=3", "--json"});
  EXPECT_EQ(cut.status, 3);
  EXPECT_EQ(cut.json()["stopped"], "limit");
  EXPECT_EQ(cut.json()["scenarios"].size(), 3U);
  const Reply small = run({"--max-states=1", "--count"});
  EXPECT_EQ(small.status, 3);
  EXPECT_EQ(small.out, "");
}

TEST_F(Scenarios, HaveALowerBoundWhileTheyAreCounted) {
  explore::Tally tally;
  std::vector<u64> bounds;
  explore::ScenarioAutomaton automaton(
      space_of("channel a, b P(n) = n > 0 & (a -> P(n - 1) [] b -> P(n - 1))", "P(12)"), {},
      [&] { bounds.push_back(std::stoull(tally.decimal())); });
  tally.count(automaton, 0);
  EXPECT_EQ(tally.decimal(), "4096");
  EXPECT_TRUE(std::ranges::is_sorted(bounds));
  EXPECT_THAT(bounds.back(), ::testing::AllOf(::testing::Gt(2048U), ::testing::Le(4096U)));
}

TEST_F(Scenarios, NameAPatternThatFitsNothing) {
  EXPECT_THAT(refusal_of({"scenarios", desk, "--from=Open"}),
              HasSubstr("'Open' fits no event that can happen; there are close, look, open, pay"));
  EXPECT_THAT(run({"--without=pay.3"}).err, HasSubstr("warning: --without 'pay.3' fits no event"));
}

}  // namespace
}  // namespace statewave::testing
