// Behaviours, and what a specification must obey.
#include "tests/explore/running.hpp"
#include "tests/lotos/behaving.hpp"

namespace statewave::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

class Lotos : public Behaving {
 protected:
  std::string of(const std::string& behaviour, std::size_t longest = 8) {
    return runs("s.lotos", lotos(behaviour), longest);
  }

  std::string ending(const std::string& behaviour, const std::string& sorts = "") {
    return runs("s.lotos", lotos(behaviour, "", "exit " + sorts));
  }

  SearchResult check(const std::string& behaviour, const std::string& types = "") {
    SearchOptions options = on_cpu();
    options.max_states = 3'000'000;
    return run({{"s.lotos", lotos(behaviour, types)}}, options);
  }
};

constexpr const char* kListType =
    "type L is Natural sorts List opns nil : -> List  cons : Nat, List -> List endtype";

TEST_F(Lotos, AHiddenStepDecidesAChoiceAndADisabling) {
  EXPECT_EQ(of("a; stop [] i; b; stop"), "A | i, B");
  EXPECT_EQ(of("a; b; stop [> i; c; stop"), "A, B, i, C | A, i, C | i, C");
}

TEST_F(Lotos, ExitIsSharedAndEndsADisabling) {
  EXPECT_EQ(ending("a; exit ||| b; exit"), "A, B, exit | B, A, exit");
  EXPECT_EQ(ending("exit [> a; exit"), "A, exit | exit");
  EXPECT_EQ(of("exit ||| a; stop"), "A");
  EXPECT_EQ(of("(a; exit ||| exit) >> b; stop"), "A, i, B");
  EXPECT_EQ(check("exit >> stop").verdict, Verdict::kFail);
}

TEST_F(Lotos, ExitValuesMustAgreeAndAnyTakesThePartners) {
  EXPECT_EQ(ending("exit (1) ||| exit (2)", "(Nat)"), "");
  EXPECT_EQ(ending("exit (9 * 9 * 9, any Bool) ||| exit (any Nat, any Bool)", "(Nat, Bool)"),
            "exit !729 !FALSE | exit !729 !TRUE");
  EXPECT_EQ(of("exit (any Bool, 2) >> accept x : Bool, n : Nat in a !n !x; stop"),
            "i, A !2 !FALSE | i, A !2 !TRUE");
}

TEST_F(Lotos, OperatorsBindAsTheStandardSays) {
  EXPECT_EQ(of("[false] -> a; stop [] b; stop"), "B");
  EXPECT_EQ(of("a; stop [] b; stop |[a]| c; stop"), "B, C | C, B");
  EXPECT_EQ(of("a; stop ||| a; stop |[a]| stop"), "A");
  EXPECT_EQ(of("b; hide a in a; exit >> a; stop"), "B, i, i, i");
  EXPECT_EQ(of("a;stop|[a]|[true]->a;stop|||b;stop"), "A, B | B, A");
}

TEST_F(Lotos, ARendezvousNeedsTheSameSortsAndAllPredicates) {
  EXPECT_EQ(of("a !1; stop || (a !true; stop [] a !1 !1; stop [] a; stop)"), "");
  EXPECT_EQ(of("a ?x : Nat [x > 1]; b !x; stop |[a]| a ?y : Nat [y < 4]; stop"),
            "A !2, B !2 | A !3, B !3");
  EXPECT_EQ(of("a !1 ?y : Nat; b !y; stop |[a]| a ?x : Nat !2; c !x; stop |[c]| stop"),
            "A !1 !2, B !2");
  EXPECT_EQ(of("a !1 [1 = 2]; stop [] b [true]; stop"), "B");
}

TEST_F(Lotos, AnOfferTakesValuesThatCouldNeverBeListed) {
  EXPECT_EQ(of("a !9 ** 5; stop |[a]| a ?n : Nat; b !n + 1; stop"), "A !59049, B !59050");
  const std::string passing = "a !cons (1, nil); stop |[a]| a ?l : List; b !l; stop";
  for (const std::string start : {"", "i; "}) {
    EXPECT_THAT(runs("s.lotos", lotos(fmt::format("{}({})", start, passing), kListType)),
                ::testing::EndsWith("A !CONS (1, NIL), B !CONS (1, NIL)"));
  }
}

TEST_F(Lotos, AnOfferWithNoPartnerIgnoresWhatOthersGive) {
  const StateSpace whole = space("s.lotos", lotos("a ?n : Nat; stop ||| a !9 * 9 * 9; stop"));
  EXPECT_EQ(whole.graph.from(0).size(), 257U);
  EXPECT_THAT(warnings(), HasSubstr("only 0 to 255 are tried"));
  EXPECT_EQ(check("a ?n : Nat; a !n + 1; stop").counts.transitions, 512U);
}

TEST_F(Lotos, PredicatesNarrowEachOfferBeforeTheyAreMultiplied) {
  EXPECT_EQ(
      check("a ?w : Nat ?x : Nat ?y : Nat ?z : Nat [(w < 2) and (x < 2) and (y < 2) and (z < 3) "
            "and (w <= z)]; stop")
          .counts.transitions,
      20U);
  EXPECT_EQ(warnings(), "");
  EXPECT_EQ(check("a ?x : Nat ?y : Nat [x + y < 3]; stop").counts.transitions, 6U);
  EXPECT_THAT(of("a ?x : Nat ?y : Nat ?z : Nat; stop"), HasSubstr("combinations of values to try"));
}

TEST_F(Lotos, ASortThatCannotBeListedIsAnErrorOnlyWhereItMustBe) {
  const std::string halves =
      "a !nil; a ?l : List; stop |[a]| a ?l : List; ";  // Each takes in turn.
  EXPECT_EQ(runs("s.lotos", lotos(halves + "a !l; stop", kListType)), "A !NIL, A !NIL");
  for (const std::string& behaviour :
       {halves + "a ?m : List; stop", std::string("hide h in h ?l : List; stop"),
        std::string("choice l : List [] a !l; stop")}) {
    EXPECT_THAT(runs("s.lotos", lotos(behaviour, kListType)),
                ::testing::ContainsRegex("^3:.*the sort LIST cannot be enumerated"));
  }
}

TEST_F(Lotos, AnErrorCountsOnlyIfItIsReached) {
  EXPECT_EQ(of("a; b !1 div 0; stop |[a]| stop"), "");
  EXPECT_EQ(of("a; b !1 div 0; stop"), "3:7: division by zero");
  EXPECT_EQ(of("a ?n : Nat [6 div n = 3]; stop |[a]| (a !2; stop [] b; a !0; stop) |[b]| stop"),
            "A !2");
  EXPECT_EQ(of("a ?n : Nat [6 div n = 3]; stop |[a]| a !0; stop"), "3:13: division by zero");
}

TEST_F(Lotos, ChoiceAndParRangeOverGatesAndValues) {
  EXPECT_EQ(of("choice g, h in [a, b] [] g; h; stop"), "A, A | A, B | B, A | B, B");
  EXPECT_EQ(of("par g in [a, b] |[c]| g; c; stop"), "A, B, C | B, A, C");
  EXPECT_EQ(of("choice x : Nat, y : Bool [] [x < 2] -> [y] -> a !x; stop"), "A !0 | A !1");
  EXPECT_EQ(of("let x : Nat = 1 in let x : Nat = x + 1, y : Nat = x in a !x !y; stop"), "A !2 !1");
}

TEST_F(Lotos, AHiddenGateIsNoOuterGateOfItsName) {
  EXPECT_EQ(of("(hide a in a; b; stop) |[a]| stop"), "i, B");
  EXPECT_EQ(of("P [a] where process P [g] : noexit := hide a in g; a; stop endproc"), "A, i");
  EXPECT_EQ(of("P [a] where process P [g] : noexit := hide h in (g; P [h] |[h]| stop) endproc", 3),
            "A");
}

TEST_F(Lotos, GatesThatBecomeOneAreStillToldApartInside) {
  const std::string body = " where process P [x, y] : noexit := x; stop |[x]| y; stop endproc";
  EXPECT_EQ(of("P [a, a]" + body), "A");
  EXPECT_EQ(of("P [a, a] |[a]| a; b; stop" + body), "A, B");
  EXPECT_EQ(of("P [a, a] |[a]| a !3; stop where process P [x, y] : noexit := stop |[x]| y ?n : "
               "Nat; stop endproc"),
            "A !3");
}

TEST_F(Lotos, RecursionWithoutAGuardOrThroughHidingIsFinite) {
  EXPECT_EQ(of("P [a, b] where process P [x, y] : noexit := x; y; stop [] P [y, x] endproc"),
            "A, B | B, A");
  EXPECT_EQ(of("P [a] (0) where process P [g] (n : Nat) : noexit := g !n; stop [] [n < 2] -> P [g] "
               "(n + 1) endproc"),
            "A !0 | A !1 | A !2");
  EXPECT_EQ(
      check("P [a] where process P [g] : noexit := hide h in g; h; P [g] endproc").counts.states,
      2U);
  EXPECT_EQ(check("P [a] where process P [g] : noexit := hide h in g; Q [h] endproc "
                  "process Q [g] : noexit := hide k in g; k; P [k] endproc")
                .verdict,
            Verdict::kPass);
}

TEST_F(Lotos, RecursionWithNoEndIsALocatedError) {
  EXPECT_THAT(of("P [a] where process P [g] : noexit := g; stop ||| P [g] endproc"),
              ::testing::ContainsRegex("^3:.*leads back to itself before any action"));
  EXPECT_THAT(of("P (0) where process P (n : Nat) : noexit := stop [] P (n + 1) endproc"),
              ::testing::ContainsRegex("^3:.*nested too deeply"));
}

TEST_F(Lotos, AnEndlessSystemNeverPasses) {
  SearchOptions options = on_cpu();
  options.max_states = 1000;
  const std::string counter =
      "P [a] (0) where process P [g] (n : Nat) : noexit := g !n; P [g] (n + 1) endproc";
  EXPECT_EQ(run({{"s.lotos", lotos(counter)}}, options).verdict, Verdict::kIncomplete);
}

TEST_F(Lotos, ValuesPassBackAndForthAsFarAsTheContextLetsThem) {
  const SearchResult result = check(R"(
    Echo [a, b] |[a, b]| a !0; Step [a, b] |[b]| Bound [b] (0)
    where
      process Echo [x, y] : noexit := x ?n : Nat; y !n + 1; Echo [x, y] endproc
      process Step [x, y] : noexit := y ?n : Nat; x !n; Step [x, y] endproc
      process Bound [y] (k : Nat) : noexit := [k < (9 * 9 * 9 * 2)] -> y !k + 1; Bound [y] (k + 1) endproc)");
  EXPECT_EQ(result.counts.states, 2 * 1458 + 2U);
  EXPECT_EQ(counterexample(result, "deadlock").steps.back().label, "A !1458");
}

// A composition that only starts later still gets a slot for each of its components.
TEST_F(Lotos, ALargeCompositionPassesValuesInAndOutOfItsContext) {
  std::string workers = "W [a] (0)";
  for (int id = 1; id < 8; ++id) workers += fmt::format(" ||| W [a] ({})", id);
  const std::string text = lotos("(b; (" + workers + R"() >> accept x : Bool in c !x; stop)
    |[a]| F [a]
    where
      process W [g] (id : Nat) : exit (Bool) := g !id ?n : Nat; g !id !n; exit (any Bool) endproc
      process F [g] : noexit := g ?id : Nat !9 * 9 * 9; F [g] endproc)");
  EXPECT_GT(compile_file(folder.write("s.lotos", text), folder.context).slots.size(), 9U);
  const SearchResult result = run({{"s.lotos", text}});
  EXPECT_EQ(result.counts.states, 1 + 6561 + 2 + 1U);
  EXPECT_EQ(result.counts.transitions, 1 + 8 * 2 * 2187 + 2 + 2U);
}

TEST_F(Lotos, TracesNameProcessesAndWhatIsHidden) {
  const Counterexample example =
      counterexample(check("hide h in P [h] (1) |[h]| Q [h, a] where process P [g] (n : Nat) : "
                           "noexit := g !n; P [g] (n + 1) "
                           "endproc process Q [g, x] : noexit := g ?n : Nat; stop endproc"),
                     "deadlock");
  EXPECT_EQ(example.initial, (Assignments{{"P", "P (1)"}, {"Q", "Q [H, A]"}}));
  EXPECT_EQ(example.steps.at(0).hides, "H !1");
  EXPECT_EQ(example.detail, "nothing can happen: P waits for H !2; Q has stopped");
}

TEST_F(Lotos, ParametersOfTheSpecificationAreDefined) {
  const std::string text =
      "SPECIFICATION s [G] (Size : Nat) : NOEXIT library natural endlib BEHAVIOR g !size; STOP "
      "ENDSPEC";
  EXPECT_EQ(runs("s.lot", text), "1:22: this parameter needs a value: --define Size=VALUE");
  settings.defines = {{"size", "40 + 2"}};
  EXPECT_EQ(runs("s.lot", text), "G !42");
  settings.defines = {{"length", "1"}};
  EXPECT_THAT(runs("s.lot", text), HasSubstr("no parameter 'length'"));
}

TEST_F(Lotos, LibrariesAreIncludedOnce) {
  folder.write("BITS.lib",
               "library Bits, BOOLEAN endlib type Bit is sorts Bit opns 0, 1 : -> Bit endtype");
  folder.write("Send.lib",
               "library bits endlib process Send [g] : noexit := g ?x : Bit; stop endproc");
  EXPECT_EQ(runs("s.lotos", lotos("Send [a]", "library Send, BITS endlib")), "A !0 | A !1");
  EXPECT_THAT(runs("s.lotos", lotos("stop", "library Absent endlib")),
              StartsWith("2:9: there is no file 'Absent.lib'"));
}

TEST_F(Lotos, ValuesOfTwoSortsThatAreWrittenAlikeGiveOneLabel) {
  EXPECT_EQ(
      check("a !0 of Bit; stop [] a !0 of Nat; stop", "type B is sorts Bit opns 0 : -> Bit endtype")
          .counts.transitions,
      1U);
}

TEST_F(Lotos, RefusesBadBehavioursAtTheirFault) {
  const std::vector<std::pair<std::string, const char*>> cases{
      {"a; e; stop", "3:4: there is no gate 'e'"},
      {"a !x; stop", "3:4: there is no variable or constant 'x'"},
      {"a ?x : Nat !x; stop", "3:13: there is no variable or constant 'x'"},
      {"a !10; stop", "3:4: there is no variable or constant '10'; the library"},
      {"a ?x : Real; stop", "3:8: there is no sort 'Real'"},
      {"a ?x : Nat ?x : Nat; stop", "3:13: 'x' is declared twice"},
      {"[1] -> stop", "3:2: '1' is of sort NAT, and a condition must be of sort BOOL"},
      {"[1 < 2 and 2 < 3] -> stop", "3:8: no operation 'and' takes (BOOL, NAT); infix operations"},
      {"P [a]", "3:1: there is no process 'P'"},
      {"P where process P [g] : noexit := stop endproc", "3:1: 'P' takes 1 gates and 0 values"},
      {"P where process P : noexit := a; stop endproc", "3:31: there is no gate 'a'"},
      {"exit", "1:15: 'S' is declared 'noexit', but its behaviour can end with 'exit'"},
      {"exit (1) >> stop",
       "3:10: the left side ends with 'exit (NAT)', and the right side accepts no"},
      {"(exit (1) [] exit) >> stop",
       "3:11: one operand ends with 'exit (NAT)', and another with 'exit'"},
      {"hide i in stop", "3:6: 'i' is the hidden action"},
      {"i !1; stop", "3:3: expected ';'"},
      {"a; stop |[a] stop", "3:12: expected ']|'"},
      {"a !\"x\"; stop", "3:4: LOTOS has no strings"},
      {"a;", "4:1: expected a behaviour, found 'endspec'"},
      {repeated("(", 20'000) + "stop", "3:10001: this is nested more than 10000 deep"},
      {"a !1" + repeated(" + 1", 2000) + "; stop", "3:4002: this is nested more than 1000 deep"},
  };
  for (const auto& [text, message] : cases) EXPECT_THAT(of(text), StartsWith(message));
}

TEST_F(Lotos, TheOtherCommandsWorkOnAnEndlessSpecification) {
  const std::string model =
      folder.write("s.lotos", lotos("P [a] (0) where process P [g] (n : Nat) : noexit := g !n ?x : "
                                    "Bool; P [g] (n + 1) endproc"));
  EXPECT_EQ(call({"replay", model, folder.write("good.txt", "A !0 !TRUE\nA !1 !FALSE\n")}).status,
            0);
  EXPECT_EQ(call({"replay", model, folder.write("bad.txt", "A !0 !TRUE\nA !2 !FALSE\n")}).status,
            1);
  EXPECT_EQ(call({"eval", model, "max (12, 3) * 2"}).out, "24\n");
}

TEST_F(Lotos, TheBundledModelsHaveTheirVerdicts) {
  const std::string models = STATEWAVE_MODELS "/lotos/";
  EXPECT_EQ(call({"check", models + "election.lotos", models + "election.mcl"}).status, 0);
  EXPECT_EQ(call({"check", models + "print-shop.lotos", models + "print-shop.props"}).status, 1);
  const std::string queue = folder.write("queue.lotos", R"(specification Queue [put, get] : noexit
    type T is sorts T opns m1, m2 : -> T endtype
    behaviour hide mid in Cell [put, mid] |[mid]| Cell [mid, get]
    where process Cell [a, b] : noexit := a ?x : T; b !x; Cell [a, b] endproc endspec)");
  EXPECT_EQ(call({"compare", models + "window.lotos", queue, "--relation", "traces"}).status, 0);
}

}  // namespace
}  // namespace statewave::testing
