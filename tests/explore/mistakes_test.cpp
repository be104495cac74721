// What the program says to a newcomer's ordinary mistakes.
#include "tests/explore/running.hpp"

namespace statewave::testing {
namespace {

class Mistakes : public ::testing::Test {
 protected:
  Folder folder;
  std::string lotos = folder.write(
      "s.lotos",
      "specification S [put] : noexit library Boolean endlib behaviour put !true; stop endspec");
};

TEST_F(Mistakes, ALotosEventInSmallLettersNeverPasses) {
  for (const Words& check : {Words{"check", lotos}, Words{"check", lotos, "--compositional"}}) {
    for (const std::string event : {"put", "Put(_)", "PUT(true)"}) {
      const std::string patterns = folder.write("p.props", "quiet: never " + event);
      EXPECT_THAT(refusal_of(check + Words{patterns}), HasSubstr("the model writes 'PUT !TRUE'"));
      EXPECT_THAT(refusal_of(check + Words{"--ltl", "G not [" + event + "]"}),
                  HasSubstr("the model writes 'PUT !TRUE'"));
    }
    EXPECT_EQ(call(check + Words{"--ltl", "G not [PUT]"}).status, 1);
    EXPECT_EQ(call(check + Words{"--ltl", "G not [PUT(FALSE)]"}).status, 0);
  }
}

TEST_F(Mistakes, ACallWithoutItsSuffixNeverPasses) {
  const Words check{"check", example("protocols/cash-machine.bp")};
  for (const Words& property : {Words{"--ltl", "G not [bank.debit]"},
                                Words{folder.write("p.props", "free: never bank.debit")}}) {
    EXPECT_THAT(refusal_of(check + property), HasSubstr("the model writes 'bank.debit^'"));
  }
}

TEST_F(Mistakes, ExactLabelsKeepTheirMeaningAndGetAHint) {
  const Reply formula = call({"check", lotos, folder.write("p.mcl", R"([true* . "put"] false)")});
  EXPECT_EQ(formula.status, 0);
  EXPECT_THAT(formula.err, HasSubstr("the model writes 'PUT !TRUE'"));
  const std::string automaton = folder.write("m.aut", "des (0, 1, 1)\n(0, go, 0)");
  const Reply ltl = call({"check", automaton, "--ltl", "G not [GO]"});
  EXPECT_EQ(ltl.status, 0);
  EXPECT_THAT(ltl.err, HasSubstr("the model writes 'go'"));
}

TEST_F(Mistakes, AFileInTheWrongPlaceIsToldWhereItGoes) {
  const std::string patterns = folder.write("p.props", "quiet: never PUT");
  EXPECT_THAT(refusal_of({"check", patterns, lotos}), HasSubstr("the model comes before"));
  EXPECT_THAT(refusal_of({"parse", example("b/store.csp")}), HasSubstr("after its B machine"));
  EXPECT_THAT(refusal_of({"check", folder.write("r.fptc", "")}),
              ::testing::EndsWith("go with 'contracts' and 'generate'\n"));
  EXPECT_THAT(refusal_of({"check", example("csp/lock.csp"), "--compositional"}),
              HasSubstr("it takes ':[deadlock free [F]]'"));
}

TEST_F(Mistakes, ARunThatChecksNothingSaysSo) {
  const std::string script = folder.write("s.csp", "assert STOP :[deadlock free]");
  EXPECT_THAT(call({"check", script, "--no-deadlock"}).err, HasSubstr("nothing to check"));
  EXPECT_THAT(call({"export", lotos, "-o", folder.write("out.aut", "")}).out,
              HasSubstr("s.lotos: exported\n"));
}

}  // namespace
}  // namespace statewave::testing
