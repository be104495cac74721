#include "tests/rebeca/acting.hpp"

namespace statewave::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// Each counts to 2 and starts again, but the second may stay where it is.
constexpr const char* kTwoCounters = R"(
  reactiveclass Counter(2) { statevars { byte n; boolean lazy; int[2] spare; }
    Counter(boolean l) { lazy = l; step(); }
    msgsrv step() { if (!lazy || ?(true, false)) n = (n + 1) % 3; step(); } }
  main { Counter a():(false); Counter b():(true); })";

// It is on for 2 or 5, and then off for 3.
constexpr const char* kBlinker = R"(
  env int LONG = 5;
  reactiveclass Lamp(2) { statevars { boolean on; }
    Lamp() { light(); }
    msgsrv light() { on = true; dim() after(?(2, LONG)); }
    msgsrv dim() { on = false; light() after(3); } }
  main { Lamp l():(); })";

class RebecaProperties : public Acting {
 protected:
  CheckResult ltl(const std::string& formula) {
    return check(kTwoCounters,
                 "define { a2 = a.n == 2; b2 = b.n == 2; } LTL { f: " + formula + "; }")
        .checks.back();
  }

  CheckResult tctl(const std::string& formula) {
    return check(kBlinker, "define { on = l.on; } TCTL { f: " + formula + "; }").checks.back();
  }

  static Counterexample trace_of(const CheckResult& check) {
    return check.counterexample.value_or(Counterexample{.detail = "it holds"});
  }
};

TEST_F(RebecaProperties, AssertionsHoldInEveryStateFromTheFirst) {
  const SearchResult found = check(kTwoCounters, R"(
    define { moved = a.n > 0; small = a.n < 3 && b.n < 3; sum = a.n + b.n; }
    Assertion { first: moved; second: small; third: small && sum < 4; fourth: a.spare[a.n] == 0; })");
  const std::span<const CheckResult> own = std::span(found.checks).last(4);
  EXPECT_EQ(own[0].verdict, Verdict::kFail);
  EXPECT_THAT(trace_of(own[0]).steps, IsEmpty());
  EXPECT_EQ(trace_of(own[0]).detail, "'a.n > 0' (m.property:2) is false");
  EXPECT_EQ(own[1].verdict, Verdict::kPass);
  EXPECT_EQ(trace_of(own[2]).steps.size(), 4U);
  EXPECT_THAT(trace_of(own[3]).detail, HasSubstr("has no element 2"));
  for (u32 i = 0; i < 4; ++i) EXPECT_EQ(own[i].assertion, i);
  EXPECT_EQ(found.counts.states, 9U);
}

TEST_F(RebecaProperties, LtlIsFairToEachRebecAndNotToItsChoices) {
  EXPECT_EQ(ltl("G(F(a2))").verdict, Verdict::kPass);
  EXPECT_EQ(ltl("G(a2 -> F(!a2))").verdict, Verdict::kPass);
  EXPECT_EQ(ltl("U(!a2, a.n == 1) && !X(a2)").verdict, Verdict::kPass);
  EXPECT_EQ(ltl("a2 -> G(b2)").verdict, Verdict::kPass);
  EXPECT_EQ(ltl("!a2 -> G(b2)").verdict, Verdict::kFail);
  EXPECT_EQ(trace_of(ltl("G(!a2)")).steps.size(), 2U);
  const CheckResult lazy = ltl("F(b2)");
  EXPECT_EQ(lazy.kind, "ltl");
  EXPECT_TRUE(trace_of(lazy).loop_start);
  EXPECT_THAT(labels_of(trace_of(lazy)),
              ::testing::IsSupersetOf({"a.step() from a", "b.step() from b"}));
}

TEST_F(RebecaProperties, TctlHasSharpBounds) {
  for (const char* formula :
       {"AG(time <= 100, on -> AF(time <= LONG, !on))",
        "AG(!on -> EF(time < 6, on && EF(time == 2, !on)))", "AF(time == 0, on)",
        "EF(time == 8, on)", "AG(time < 2, AF(time <= 0, on))", "AF(time >= 1000000, !on)",
        "EU(time > 4, on || AF(time == 0, on), !on)", "!EG(on)", "AU(time <= 0, !on, on)"}) {
    EXPECT_EQ(tctl(formula).verdict, Verdict::kPass) << formula;
  }
  for (const char* formula :
       {"AG(time <= 100, on -> AF(time < LONG, !on))", "AG(on -> EF(time < 2, !on))",
        "EF(time == 1, true)", "AF(time == 2, true)", "AU(time >= 1, !on, on)", "!on -> AG(on)"}) {
    EXPECT_EQ(tctl(formula).verdict, Verdict::kFail) << formula;
  }
}

TEST_F(RebecaProperties, AFalseTctlFormulaShowsItsRun) {
  const CheckResult late = tctl("AG(on -> AF(time <= 4, !on))");
  EXPECT_EQ(late.kind, "tctl");
  EXPECT_THAT(labels_of(trace_of(late)), ElementsAre("l.light() from l", "time(5)"));
  EXPECT_EQ(trace_of(late).detail, "the time is up, so 'AF(time <= 4, !on)' is false after step 1");
  EXPECT_EQ(trace_of(tctl("AG(time > 0, on)")).detail, "'on' is false");
  EXPECT_EQ(trace_of(tctl("EF(time == 1, on)")).detail, "'EF(time == 1, on)' is false");
  EXPECT_EQ(trace_of(tctl("AF(false)")).loop_start, 0U);
}

TEST_F(RebecaProperties, ADefinitionThatNeverChangesIsNamed) {
  const std::string properties = R"(
    define { high = a.n > 2; two = a.n == 2; fine = a.n < 3; spare = b.spare[0]; }
    Assertion { idle: !(two && high); real: fine; mixed: two || !two; })";
  const auto warn = [&](const SearchOptions& options) {
    folder.context.companions = {folder.write("m.property", "property {" + properties + "}")};
    const Model model = pack(compile_file(folder.write("m.rebeca", kTwoCounters), folder.context));
    SearchResult found = search(model, options);
    model.network.evaluator->add_warnings(folder.context);
    return found;
  };
  SearchOptions cut = on_cpu();
  cut.max_states = 3;
  EXPECT_EQ(warn(cut).verdict, Verdict::kIncomplete);
  EXPECT_EQ(warnings(), "");
  const SearchResult found = warn(on_cpu(2));
  EXPECT_EQ(found.verdict, Verdict::kPass);
  EXPECT_EQ(warnings(),
            "'high' never changes: it is false in every state\n"
            "'fine' never changes: it is true in every state\n"
            "'spare' (0) never changes either\n");
  const std::span<const CheckResult> own = std::span(found.checks).last(3);
  EXPECT_TRUE(own[0].is_vacuous);
  EXPECT_FALSE(own[1].is_vacuous);
  EXPECT_FALSE(own[2].is_vacuous);
}

TEST_F(RebecaProperties, TheOtherNotationsSeeMessagesAndVariables) {
  const auto with = [&](const char* name, const char* text) {
    return outcome({{"m.rebeca", kTwoCounters}, {name, text}});
  };
  EXPECT_EQ(with("--ltl", "G {a.n < 2}"), "fails a.step() from a a.step() from a");
  EXPECT_EQ(with("--ltl", "WEF => G F [b.step]"), "holds");
  EXPECT_THAT(with("--ltl", "G F [b.step]"), HasSubstr("fails"));
  EXPECT_THAT(with("--ltl", "G {a.m < 2}"), HasSubstr("no state variable 'm'"));
  EXPECT_EQ(with("p.props", R"(never a.step."b")"), "holds");
  EXPECT_EQ(with("p.props", "for each x in {Counter}, never *.step.x"), "fails a.step() from a");
  EXPECT_EQ(with("p.mcl", "[true* . 'b.*' . 'b.*'] false"),
            "fails b.step() from b b.step() from b");
  const SearchResult both = run({{"m.rebeca", kTwoCounters},
                                 {"m.property", "property { LTL { own: G(a.n == 0); } }"},
                                 {"--ltl", "true"}});
  EXPECT_THAT(failed_kinds(both), ElementsAre("ltl"));
}

TEST_F(RebecaProperties, RefusesWrongProperties) {
  const auto of = [&](const char* properties) { return refusal(kTwoCounters, properties); };
  EXPECT_EQ(of("Assertion { x: busy; }"), "1:26: there is no definition 'busy'");
  EXPECT_THAT(of("define { x = c.n; }"), HasSubstr("no rebec 'c'"));
  EXPECT_THAT(of("define { x = a.n; x = b.n; }"), HasSubstr("defined twice"));
  EXPECT_THAT(of("define { x = a.n; } Assertion { y: x; }"), HasSubstr("expected a condition"));
  EXPECT_THAT(of("define { x = a.n = 1; }"), HasSubstr("nothing can be changed"));
  EXPECT_THAT(of("LTL { x: G(a.n); }"), HasSubstr("expected a condition"));
  EXPECT_THAT(of("LTL { x: U(true); }"), HasSubstr("two formulas"));
  EXPECT_THAT(of("LTL { x: AG(true); }"), HasSubstr("G, F, X and U"));
  EXPECT_THAT(of("LTL { x: G(true) == F(true); }"), HasSubstr("joined here only"));
  EXPECT_THAT(of("CTL { x: AG(true); }"), HasSubstr("expected 'define'"));
  EXPECT_THAT(of("TCTL { x: AG(time != 1, true); }"), HasSubstr("a bound compares"));
  EXPECT_THAT(of("TCTL { x: AG(time <= 1, true); }"), HasSubstr("needs --semantics tts"));
}

}  // namespace
}  // namespace statewave::testing
