#include "tests/rebeca/acting.hpp"

namespace statewave::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class RebecaLanguage : public Acting {
 protected:
  // What the server leaves in a variable "r" of the type, or how it fails.
  std::string result(const std::string& type, const std::string& body,
                     const std::string& methods = "") {
    const SearchResult found = check(one_rebec(type + " r;", body, methods));
    if (found.stop == Stop::kUndecidable) return found.obstacle;
    const Counterexample end = counterexample(found, "deadlock");
    if (end.steps.empty()) return counterexample(found, "assertion").detail;
    const std::string changed = value_in(end.steps[0].changes, "a.r");
    return changed != "(none)" ? changed : value_in(end.initial, "a.r");
  }

  std::string body_refusal(const std::string& body, const std::string& methods = "") {
    return refusal(one_rebec("int r;", body, methods));
  }
};

TEST_F(RebecaLanguage, IntegersWrapAndDivideAsInC) {
  EXPECT_EQ(result("byte", "r = 100 + 100;"), "-56");
  EXPECT_EQ(result("byte", "r = 127; r++;"), "-128");
  EXPECT_EQ(result("short", "r = 40000;"), "-25536");
  EXPECT_EQ(result("int", "r = 2147483647 + 1;"), "-2147483648");
  EXPECT_EQ(result("int", "byte b = 100; r = b + b;"), "200");
  EXPECT_EQ(result("int", "r = -7 / 2 * 10 + -7 % 2;"), "-31");
  EXPECT_EQ(result("int", "r = -2147483648 / -1;"), "-2147483648");
  EXPECT_EQ(result("int", "r = (1 << 4 | 3) ^ ~0 & 0x0F;"), "28");
  EXPECT_EQ(result("int", "r = -16 >> 2; r *= 010; r -= 1; r %= 20;"), "-13");
  EXPECT_EQ(result("int", "r = ((byte)300) + 1;"), "45");
}

TEST_F(RebecaLanguage, ACastReachesOverArithmetic) {
  EXPECT_EQ(result("int", "r = ((int)2.5) * 2 + (int)(2.5 * 2);"), "9");
  EXPECT_EQ(result("boolean", "r = (int)2.5 == 2 && (int)2.5 < 3;"), "true");
  EXPECT_EQ(warnings(), "");
  EXPECT_EQ(result("int", "r = (int)2.5 * 2;"), "5");
  EXPECT_THAT(warnings(), HasSubstr("this cast converts all of '2.5 * 2'"));
  EXPECT_EQ(result("byte", "r = (byte)200 / 2;"), "100");
  EXPECT_EQ(result("int", "r = (byte)-1 & 255;"), "-1");
  EXPECT_EQ(result("double", "r = 2 * (double)1 / 2 + 1;"), "2");
}

TEST_F(RebecaLanguage, RealsMixWithIntegers) {
  EXPECT_EQ(result("double", "r = 1 / 2 + 1 / 2.0;"), "0.5");
  EXPECT_EQ(result("double", "r = 0.1f;"), "0.10000000149011612");
  EXPECT_EQ(result("float", "r = 1e-1; r += .2;"), "0.3");
  EXPECT_EQ(result("int", "r = (int)-2.9 - 1;"), "-3");
  EXPECT_EQ(result("int", "r = 3; r *= 1.5;"), "4");
  EXPECT_EQ(result("double", "r = r == 0 ? 1 : 2.5;"), "1");
  EXPECT_EQ(result("double", "r = sqrt(pow(3, 2) + 16);"), "5");
  EXPECT_EQ(result("boolean", "r = -1.5 < -1 && 2 >= 2.0;"), "true");
}

TEST_F(RebecaLanguage, EffectsHappenInOrder) {
  EXPECT_EQ(result("int", "int i = 5; r = i++ * 10; r += ++i;"), "57");
  EXPECT_EQ(result("int", "int i; r = i = 4; r += i--; r += i;"), "11");
  EXPECT_EQ(result("int", "if (false && r++ > 0 || true || r++ > 0) r += 7;"), "7");
  EXPECT_EQ(result("int", "int r = 3; self.r = r + 1;"), "4");
}

TEST_F(RebecaLanguage, HasLoopsAndSwitches) {
  EXPECT_EQ(
      result("int", "for (int i = 0, j = 9; i < j; i++, j--) { if (i == 1) continue; r += j; }"),
      "27");
  EXPECT_EQ(result("int", "while (true) { int fresh; fresh++; r += fresh; if (r > 2) break; }"),
            "3");
  EXPECT_EQ(
      result("int",
             "for (int i = 0; i < 4; i++) switch (i) { case 0: r += 1; case 1: r += 10; break;"
             "default: r += 100; continue; case 2: r += 1000; }"),
      "1121");
  EXPECT_EQ(result("int", "if (r == 1) r = 5; else if (r == 2) r = 6; else r = 7; return; r = 8;"),
            "7");
}

TEST_F(RebecaLanguage, ArraysAreValues) {
  EXPECT_EQ(result("int[2][3]", "int[2][3] m = {{1, 2}, {4}}; r = m; m[0][0] = 9; r[1][2] = 6;"),
            "[[1,2,0],[4,0,6]]");
  EXPECT_EQ(result("byte[2]", "r[0] = 1; byte[2] y = f(r); r[1] = y[0];",
                   "byte[2] f(byte[2] x) { x[0]++; return x; }"),
            "[1,2]");
  EXPECT_EQ(
      result("int", "int[40] big; big[39] = 2; r = f(big);", "int f(int[40] x) { return x[39]; }"),
      "2");
}

TEST_F(RebecaLanguage, MethodsRecurseAndAreOverloaded) {
  EXPECT_EQ(
      result("int", "r = f(10);", "int f(int n) { return n < 2 ? n : f(n - 1) + self.f(n - 2); }"),
      "55");
  EXPECT_EQ(result("int", "r = f(1) * 100 + f(1.0) * 10 + f(true);",
                   "int f(int n) { return 1; } int f(double n) { return 2; } int f(boolean n) { "
                   "return 3; }"),
            "123");
}

TEST_F(RebecaLanguage, FaultsSayWhereTheyAre) {
  EXPECT_EQ(result("int", "r = 1 / r;"), "in a, '1 / r' (m.rebeca:2) divides by zero");
  EXPECT_EQ(result("int[2]", "r[r[0] - 1] = 1;"),
            "in a, 'r[r[0] - 1]' (m.rebeca:2) has no element -1");
  EXPECT_EQ(result("int[2][2]", "r[0][2] = 1;"), "in a, 'r[0][2]' (m.rebeca:2) has no element 2");
  EXPECT_EQ(result("A", "r.go();"), "in a, 'r.go()' (m.rebeca:2) sends to null");
  EXPECT_EQ(result("int", R"(assertion(r > 0, "no {} yet");)"),
            "in a, the assertion 'r > 0' (m.rebeca:2) is false: no {} yet");
  EXPECT_EQ(result("int", "delay(r - 1);"),
            "in a, 'delay(r - 1)' (m.rebeca:2) has the negative time -1");
}

TEST_F(RebecaLanguage, AServerThatNeverEndsLeavesTheVerdictOpen) {
  EXPECT_THAT(result("int", "f();", "void f() { f(); }"), HasSubstr("calls deep"));
  EXPECT_THAT(result("int", "for (;;);"), HasSubstr("has not ended"));
  EXPECT_EQ(check(one_rebec("", "f();", "void f() { f(); }")).verdict, Verdict::kIncomplete);
  EXPECT_THAT(failed_kinds(check(one_rebec("", "while (true) go();"))),
              ElementsAre("queue-overflow"));
}

TEST_F(RebecaLanguage, ClassesInheritAndOverride) {
  const SearchResult found = check(R"(
    interface Sink { msgsrv put(int x); }
    abstract reactiveclass Base implements Sink (1) {
      knownrebecs { Sink next; } statevars { int got; }
      Base(int first) { got = first; }
      abstract int weigh(int x);
      msgsrv put(int x) { got += weigh(x); if (next != null) next.put(got); }
    }
    reactiveclass Twice extends Base (2) {
      Twice() { super(1); put(3); }
      int weigh(int x) { return 2 * x; }
    }
    reactiveclass Last extends Base (1) {
      statevars { boolean sorted; }
      Last() { super(100); }
      int weigh(int x) {
        sorted = sender instanceof Base && !(sender instanceof Last) && (Last)sender == null;
        return x;
      }
    }
    main { Twice t(l):(); Last l(null):(); })");
  const Counterexample end = counterexample(found, "deadlock");
  ASSERT_THAT(labels_of(end), ElementsAre("t.put(3) from t", "l.put(7) from t"));
  EXPECT_EQ(value_in(end.steps[1].changes, "l.got"), "107");
  EXPECT_EQ(value_in(end.steps[1].changes, "l.sorted"), "true");
}

TEST_F(RebecaLanguage, ServersOfOneNameKeepTheirLabelsApart) {
  EXPECT_THAT(
      first_steps(one_rebec("", "m((byte)1); m(1);", "msgsrv m(byte x) {} msgsrv m(int x) {}"), 3),
      ElementsAre("a.go() from a", "a.m((byte)1) from a", "a.m((int)1) from a"));
}

TEST_F(RebecaLanguage, ConstantsCanBeDefined) {
  const std::string model = "env int N = 2; env int[2] STEP = {1, N - 1};" +
                            one_rebec("int r; boolean[N] b;", "r = (r + STEP[0]) % N; go();");
  EXPECT_EQ(check(model).counts.states, 2U);
  settings.defines = {{"N", "2 + 3"}};
  EXPECT_EQ(check(model).counts.states, 5U);
  settings.defines = {{"M", "5"}};
  EXPECT_THAT(refusal(model), HasSubstr("no 'env' constant 'M'"));
}

TEST_F(RebecaLanguage, RefusesWrongStatementsWhereTheyAre) {
  EXPECT_EQ(body_refusal("r = q;"), "2:19: there is no variable 'q'");
  EXPECT_EQ(body_refusal("if (r) r = 1;"),
            "2:19: expected a value of type boolean, but 'r' is of type int");
  EXPECT_EQ(body_refusal("r = true + 1;"),
            "2:19: '+' cannot join values of the types boolean and int");
  EXPECT_EQ(body_refusal("go(1);"), "2:15: 'go' takes 0 arguments, not 1");
  EXPECT_EQ(body_refusal("r = 1"), "2:21: expected ';', found '}'");
  EXPECT_THAT(body_refusal("stop();"), HasSubstr("no message server or method 'stop'"));
  EXPECT_THAT(body_refusal("r = ((A)sender).r;"), HasSubstr("only its own variables"));
  EXPECT_THAT(body_refusal("((A)sender).f();", "void f() {}"), HasSubstr("only its own rebec"));
  EXPECT_THAT(body_refusal("f() after(1);", "void f() {}"), HasSubstr("only a message"));
  EXPECT_THAT(body_refusal("f();", "void f() { r = ?(1, 2); }"),
              HasSubstr("only in a message server"));
  EXPECT_THAT(body_refusal("r = go();"), HasSubstr("of type void"));
  EXPECT_THAT(body_refusal("break;"), HasSubstr("no loop"));
  EXPECT_THAT(body_refusal("int i; int i;"), HasSubstr("declared twice"));
  EXPECT_THAT(body_refusal("r = 4294967296;"), HasSubstr("32 bits"));
  EXPECT_THAT(body_refusal("int[2] i = {1, 2, 3};"), HasSubstr("does not fit"));
  EXPECT_THAT(body_refusal("switch (r) { case 1: case 1: }"), HasSubstr("given twice"));
}

TEST_F(RebecaLanguage, RefusesWhatItDoesNotSupport) {
  for (const char* body : {"A b = new A():();", "Timer t;", "r = now;", "r = now();", "string s;"})
    EXPECT_THAT(body_refusal(body), HasSubstr("not supported")) << body;
  EXPECT_THAT(refusal("featurevar f;"), HasSubstr("not supported"));
  settings.semantics = "core";
  EXPECT_THAT(body_refusal("go() after(1);"), HasSubstr("uses time"));
}

TEST_F(RebecaLanguage, RefusesWrongDeclarations) {
  const std::string plain =
      "reactiveclass A(1) { knownrebecs { A peer; } } reactiveclass B(1) {}\n";
  EXPECT_EQ(refusal(plain + "main { A a():(); }"), "2:10: 'A' has 1 known rebecs, and is given 0");
  EXPECT_THAT(refusal(plain + "main { A a(b):(); B b():(); }"), HasSubstr("'b' is of type B"));
  EXPECT_THAT(refusal(plain + "main { B b():(1); }"), HasSubstr("takes 0 arguments"));
  EXPECT_THAT(refusal(plain + "main { B b():(); B b():(); }"), HasSubstr("another rebec"));
  EXPECT_THAT(refusal(plain + "main { }"), HasSubstr("no rebec"));
  EXPECT_THAT(refusal("reactiveclass A extends A(1) {} main {}"),
              HasSubstr("inherits from itself"));
  EXPECT_THAT(refusal("interface I { msgsrv m(); } reactiveclass A implements I(1) {} main {}"),
              HasSubstr("must define 'm'"));
  EXPECT_THAT(refusal("abstract reactiveclass A(1) {} main { A a():(); }"),
              HasSubstr("is abstract"));
  EXPECT_THAT(refusal("env int N = 1 / 0; main {}"), HasSubstr("divides by zero"));
}

TEST_F(RebecaLanguage, RefusesWhatIsTooDeepOrLarge) {
  for (const char* opening : {"(", "!", "(int)", "r = ", "true ? 1 : "})
    EXPECT_THAT(body_refusal("r = " + repeated(opening, 100'000)),
                HasSubstr("nested more than 256"));
  EXPECT_THAT(body_refusal(repeated("{", 100'000)), HasSubstr("nested more than 256"));
  EXPECT_THAT(body_refusal("r = 1" + repeated(" + 1", 100'000) + ";"), HasSubstr("1000 levels"));
  EXPECT_THAT(body_refusal("int[70000][70000] big;"), HasSubstr("1 to 1048576 values"));
  EXPECT_EQ(result("int", repeated("if (r == 1) r = 2; else ", 2000) + "r = 3;"), "3");
  EXPECT_EQ(result("boolean", "r = true" + repeated(" && !r", 5000) + ";"), "true");
}

}  // namespace
}  // namespace statewave::testing
