#include "tests/rebeca/acting.hpp"

namespace statewave::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

using RebecaSemantics = Acting;

// One server is busy for 3, and the second job may wait for so long.
std::string two_jobs(int allowed) {
  return fmt::format(R"(
    reactiveclass Server(2) {{ statevars {{ int waited; }}
      msgsrv job() {{ waited = currentMessageWaitingTime; delay(3); }} }}
    reactiveclass Client(1) {{ knownrebecs {{ Server s; }}
      Client() {{ s.job(); s.job() after(1) deadline({}); }} }}
    main {{ Server s():(); Client c(s):(); }})",
                     allowed);
}

TEST_F(RebecaSemantics, AMissedDeadlineIsTheLastStep) {
  const Counterexample late = counterexample(check(two_jobs(2)), "deadline");
  ASSERT_THAT(labels_of(late),
              ElementsAre("s.job() from c", "time(3)", "s.resume.job() from c", "s.job() from c"));
  EXPECT_EQ(value_in(late.initial, "(time)"), "0");
  EXPECT_EQ(value_in(late.initial, "s"), "[job() from c; job() from c after 1 deadline 2]");
  EXPECT_EQ(value_in(late.steps[1].changes, "(time)"), "3");
  EXPECT_EQ(late.detail, "the deadline of the message passed 1 ago");

  const SearchResult just = check(two_jobs(3));
  EXPECT_THAT(failed_kinds(just), ElementsAre("deadlock"));
  EXPECT_EQ(value_in(counterexample(just, "deadlock").steps[3].changes, "s.waited"), "2");
}

TEST_F(RebecaSemantics, FloatingTimeHasNoStepsOfTime) {
  settings.semantics = "ftts";
  const Counterexample late = counterexample(check(two_jobs(2)), "deadline");
  ASSERT_THAT(labels_of(late), ElementsAre("s.job() from c", "s.job() from c"));
  EXPECT_EQ(value_in(late.steps[0].changes, "(time)"), "3");
  EXPECT_THAT(failed_kinds(check(two_jobs(3))), ElementsAre("deadlock"));
  const Counterexample later = counterexample(
      check("reactiveclass A(1) { A() { m() after(7); } msgsrv m() {} } main { A a():(); }"),
      "deadlock");
  EXPECT_EQ(value_in(later.initial, "(time)"), "7");
}

TEST_F(RebecaSemantics, StatesAreEqualUpToAShiftOfTime) {
  const std::string model = one_rebec("", "delay(2); go() after(3);");
  EXPECT_EQ(check(model).counts, (Counts{4, 4, 3}));
  settings.semantics = "ftts";
  EXPECT_EQ(check(model).counts, (Counts{1, 1, 0}));
}

TEST_F(RebecaSemantics, TheServedMessageKeepsItsSlot) {
  for (const char* semantics : {"core", "tts", "ftts"}) {
    settings.semantics = semantics;
    const auto sending = [](std::size_t count) {
      return one_rebec("", repeated("m();", count), "msgsrv m() {}");
    };
    EXPECT_THAT(failed_kinds(check(sending(3))), ElementsAre("deadlock"));
    const SearchResult full = check(sending(4));
    EXPECT_THAT(failed_kinds(full), ElementsAre("queue-overflow"));
    EXPECT_THAT(labels_of(counterexample(full, "queue-overflow")), ElementsAre("a.go() from a"));
  }
  settings.semantics.reset();
  EXPECT_THAT(failed_kinds(check(R"(
    reactiveclass A(1) { A() { m(); } msgsrv m() { delay(2); } }
    reactiveclass B(1) { knownrebecs { A a; } B() { n() after(1); } msgsrv n() { a.m(); } }
    main { A a():(); B b(a):(); })")),
              ElementsAre("queue-overflow"));
}

TEST_F(RebecaSemantics, AConstructorCanFault) {
  const SearchResult found =
      check("reactiveclass A(1) { A() { m(); m(); } msgsrv m() {} } main { A a():(); }");
  EXPECT_EQ(found.verdict, Verdict::kFail);
  EXPECT_THAT(counterexample(found, "queue-overflow").detail, HasSubstr("at the start, 'm()'"));
}

TEST_F(RebecaSemantics, ALongQueueKeepsItsOrder) {
  const SearchResult found = check(R"(
    reactiveclass A(50) { knownrebecs { A other; } statevars { int next; }
      A(boolean sends) { if (sends) { fill(0); fill(10); fill(20); fill(30); } }
      msgsrv fill(int from) { for (int i = 0; i < 10; i++) other.take(from + i); }
      msgsrv take(int i) { assertion(i == next++); } }
    main { A a(b):(true); A b(a):(false); })");
  EXPECT_THAT(failed_kinds(found), ElementsAre("deadlock"));
  EXPECT_EQ(found.counts.states, 1U + 11 + 21 + 31 + 41);
}

TEST_F(RebecaSemantics, AModelWithoutConstructorsStartsWithInitial) {
  EXPECT_THAT(
      first_steps("reactiveclass A(1) { msgsrv initial(byte x) { assertion(sender == null); } }"
                  "main { A a():(4); A b():(5); }"),
      ElementsAre("a.initial(4) from main", "b.initial(5) from main"));
}

TEST_F(RebecaSemantics, AChoiceHoldsForTheWholeStep) {
  EXPECT_EQ(check(one_rebec("int r;", "for (int i = 0; i < 3; i++) r += ?(1, 2);")).counts.states,
            3U);
  EXPECT_EQ(check(one_rebec("int r;", "r = ?(1, 2) + ?(1, 2);")).counts, (Counts{4, 3, 1}));
}

// Whether the two outcomes differ depends on a variable that neither reads.
TEST_F(RebecaSemantics, EqualOutcomesAreOneTransition) {
  EXPECT_EQ(check(one_rebec("boolean b;", "if (?(true, false)) b = true; go();")).counts,
            (Counts{2, 3, 1}));
}

TEST_F(RebecaSemantics, StatesMayDifferOnlyInABooleanArray) {
  for (const int size : {3, 40}) {
    const std::string model =
        one_rebec(fmt::format("boolean[{}] b;", size),
                  fmt::format("int i = ?(0, 1, {}); b[i] = !b[i]; go();", size - 1));
    EXPECT_EQ(check(model).counts, (Counts{8, 24, 3}));
  }
}

TEST_F(RebecaSemantics, TheSenderIsPartOfTheState) {
  EXPECT_EQ(check(R"(
    reactiveclass Sink(2) { msgsrv put() {} }
    reactiveclass Source(1) { knownrebecs { Sink s; } Source() { go(); } msgsrv go() { s.put(); } }
    main { Sink s():(); Source a(s):(); Source b(s):(); })")
                .counts.states,
            10U);
}

TEST_F(RebecaSemantics, TwoHundredRebecsPassATokenRound) {
  std::string rebecs;
  for (int i = 0; i < 200; ++i)
    rebecs += fmt::format("Node n{}(n{}):({});", i, (i + 1) % 200, i == 0);
  const auto ring = [&](const char* after) {
    return fmt::format(
        "reactiveclass Node(2) {{ knownrebecs {{ Node next; }} statevars {{ boolean odd; }}"
        "Node(boolean first) {{ if (first) pass(); }} msgsrv pass() {{ odd = !odd; next.pass() {}; "
        "}} }}"
        "main {{ {} }}",
        after, rebecs);
  };
  EXPECT_EQ(check(ring("")).counts, (Counts{401, 401, 400}));
  const SearchResult timed = check(ring("after(2)"), "Assertion { early: !n199.odd; }", on_cpu(2));
  EXPECT_EQ(timed.counts, (Counts{801, 801, 800}));
  const Counterexample trace = counterexample(timed, "assertion");
  ASSERT_EQ(trace.steps.size(), 399U);
  EXPECT_EQ(trace.steps.back().label, "n199.pass() from n198");
  EXPECT_EQ(value_in(trace.steps[397].changes, "(time)"), "398");
}

TEST_F(RebecaSemantics, PrioritiesDecideWhoMoves) {
  const auto model = [](const char* on_m, const char* on_n, const char* on_b) {
    return fmt::format(
        "reactiveclass A(3) {{ A(boolean both) {{ if (both) m(); n(); }} {} msgsrv m() {{}} {} "
        "msgsrv n() {{}} }}"
        "main {{ A a():(true); {} A b():(false); }}",
        on_m, on_n, on_b);
  };
  const std::string am = "a.m() from a";
  const std::string an = "a.n() from a";
  const std::string bn = "b.n() from b";
  EXPECT_THAT(first_steps(model("", "", "@priority(1)")), ElementsAre(am, bn));
  EXPECT_THAT(warnings(), HasSubstr("ignores priorities"));
  for (const char* semantics : {"tts", "ftts"}) {
    settings.semantics = semantics;
    EXPECT_THAT(first_steps(model("", "", "@Priority(1)")), ElementsAre(am, an, bn));
    EXPECT_THAT(first_steps(model("", "", "@priority(9)")), ElementsAre(bn));
    EXPECT_THAT(first_steps(model("@priority(2)", "@priority(1)", "")), ElementsAre(an, bn));
    EXPECT_THAT(
        first_steps(model("@priority(1) @globalPriority(1)", "@globalPriority(2)", "@priority(1)")),
        ElementsAre(am));
  }
}

TEST_F(RebecaSemantics, ADelayTakesTheLocals) {
  const std::string kept = one_rebec("int r;", "int d = 2; delay(d); r = d;");
  EXPECT_THAT(refusal(kept), HasSubstr("'d' does not survive a delay"));
  EXPECT_THAT(refusal(one_rebec("", "for (int i = 0; i < 2; i++) delay(1);")),
              HasSubstr("'i' does not"));
  EXPECT_THAT(refusal(one_rebec("", "f();", "void f() { delay(1); }")),
              HasSubstr("only in a message server"));
  EXPECT_EQ(refusal(one_rebec("int r;", "int d = 2; if (r == 0) delay(d); else r = d;")),
            "accepted");
  EXPECT_THAT(warnings(), IsEmpty());
  const std::string changed =
      one_rebec("", "m(1);", "msgsrv m(int x) { x = 5; delay(0); assertion(x == 1); }");
  EXPECT_THAT(failed_kinds(check(changed)), ElementsAre("deadlock"));
  EXPECT_THAT(warnings(), HasSubstr("'x' does not survive"));
  settings.semantics = "ftts";
  EXPECT_EQ(value_in(counterexample(check(kept), "deadlock").steps.at(0).changes, "a.r"), "2");
}

TEST_F(RebecaSemantics, WalksFindAFaultBeyondWideLevels) {
  const auto crowd = [](const char* body) {
    std::string model = fmt::format(
        "reactiveclass A(2) {{ statevars {{ boolean b; }} A() {{ m(); }}"
        "msgsrv m() {{ b = ?(true, false); {} }} }} main {{",
        body);
    for (int i = 0; i < 7; ++i) model += fmt::format("A a{}():();", i);
    return model + "}";
  };
  SearchOptions options = on_cpu();
  options.keep_going = false;
  options.scout_from_states = 20;
  const SearchResult found = check(crowd(""), "", options);
  EXPECT_EQ(found.verdict, Verdict::kFail);
  EXPECT_EQ(found.counts.depth, 2U);
  EXPECT_TRUE(counterexample(found, "deadlock").is_scouted);
  EXPECT_EQ(counterexample(found, "deadlock").steps.size(), 7U);
  options.engine.cpu.threads = 3;
  expect_same(check(crowd(""), "", options), found);
  options.check_deadlock = false;
  EXPECT_EQ(check(crowd(""), "", options).counts.states, 2187U);
}

TEST_F(RebecaSemantics, WalksEndAtAStepThatNeverEnds) {
  SearchOptions options = on_cpu();
  options.keep_going = false;
  options.scout_from_states = 1;
  const std::string model =
      one_rebec("int n;", "n++; if (n == 2) sink(); self.go();", "void sink() { sink(); }");
  EXPECT_EQ(check(model, "", options).verdict, Verdict::kIncomplete);
}

}  // namespace
}  // namespace statewave::testing
