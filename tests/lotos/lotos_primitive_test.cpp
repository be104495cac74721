// LOTOS processes as the primitives of a Fractal architecture.
#include "tests/architectures/writing.hpp"
#include "tests/lotos/behaving.hpp"

namespace statewave::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class LotosPrimitives : public Behaving {
 protected:
  void SetUp() override {
    folder.write("p.lotos", lotos(R"(stop where
      process Times [g] (n : Nat) : exit := [n > 0] -> g; Times [g] (n - 1) [] [n = 0] -> exit endproc
      process Serve [g] : noexit := g; Serve [g] endproc
      process Halt [g] : noexit := g; stop endproc
      process Say [g] (n : Nat) : exit := g !n; exit endproc
      process Hear [g] : noexit := g ?n : Nat [n < 3]; Hear [g] endproc
      process Sets [g] : noexit := g !{}; g !<>; stop endproc)",
                                  "type T is sorts Set opns {}, <> : -> Set endtype"));
  }

  static std::string process(const std::string& name, const std::string& gates,
                             const std::string& values = "") {
    return fmt::format(R"(<protocol file="p.lotos" process="{}" gates="{}" values="{}"/>)", name,
                       gates, values);
  }

  static std::string written(const std::string& protocol) {
    return "<protocol value=\"" + protocol + "\"/>";
  }

  static std::string pair(const std::string& client, const std::string& server) {
    return definition(component("c", "!r", "", client) + component("s", "?p", "", server) +
                      binding("c.r", "s.p"));
  }

  // The kinds that fail, which must be the same with --compositional.
  Words faults(const std::string& client, const std::string& server) {
    const Words flat = failed_kinds(run({{"m.fractal", pair(client, server)}}));
    settings.is_compositional = true;
    EXPECT_EQ(failed_kinds(run({{"m.fractal", pair(client, server)}})), flat);
    settings.is_compositional = false;
    return flat;
  }

  std::string errors(const std::string& client) {
    return call({"check", folder.write("m.fractal", pair(client, written("?p.a*")))}).err;
  }
};

TEST_F(LotosPrimitives, HaveFinishedOnlyWhereTheyCanExitOrAtTheStartOfAServer) {
  EXPECT_THAT(faults(process("Times", "!r.a", "2"), written("?p.a; ?p.a")), IsEmpty());
  EXPECT_THAT(faults(process("Times", "!r.a", "3"), written("?p.a; ?p.a")),
              ElementsAre("bad-activity"));
  EXPECT_THAT(faults(written("!r.a"), process("Serve", "?p.a")), IsEmpty());
  EXPECT_THAT(faults(written("!r.a"), process("Halt", "?p.a")), ElementsAre("no-activity"));
  EXPECT_THAT(faults(written("NULL"), process("Times", "?p.a", "1")), ElementsAre("no-activity"));
}

TEST_F(LotosPrimitives, PassValuesInTheNamesOfMethods) {
  EXPECT_THAT(faults(process("Say", "!r.a_*", "2"), process("Hear", "?p.a_*")), IsEmpty());
  EXPECT_THAT(faults(process("Say", "!r.a_*", "30"), written("?p.a_30")), IsEmpty());
  EXPECT_THAT(faults(process("Say", "!r.a_*", "3"), process("Hear", "?p.a_*")),
              ElementsAre("bad-activity"));
  EXPECT_THAT(errors(process("Say", "!r.a", "2")), HasSubstr("drops the values of its gate"));
}

TEST_F(LotosPrimitives, CompositesThatDifferOnlyInAValueAreBothChecked) {
  const auto composite = [](const std::string& name, const std::string& times) {
    return component(
        name, "!r:optional", "!r.a",
        component("in", "!q", "", process("Times", "!q.a", times)) + binding("in.q", "this.r"));
  };
  const std::string model =
      folder.write("m.fractal", definition(composite("one", "1") + composite("two", "2")));
  EXPECT_THAT(call({"check", model}).out, HasSubstr("'/two: no bad activity'"));
}

TEST_F(LotosPrimitives, AreRefusedAtTheirFault) {
  const std::vector<std::pair<std::string, const char*>> cases{
      {R"(<protocol file="p.lotos"/>)", "needs 'gates'"},
      {R"(<protocol value="!r.a" gates="!r.a"/>)", "only a LOTOS file has a process"},
      {process("Serve", ""), "expected an event for each gate"},
      {process("Serve", "!r.a, !r.b"), "takes 1 gates and 0 values, and gets 2 and 0"},
      {process("Absent", "!r.a"), "has no process 'Absent'"},
      {process("Serve", "!q.a"), "the interface 'q'"},
      {process("Serve", "!r.a; !r.b"), "a label must be"},
      {process("Sets", "!r.a_*"), "the offers !{} and !<> both give !r.a_"},
  };
  for (const auto& [client, message] : cases)
    EXPECT_THAT(errors(client), ::testing::AllOf(HasSubstr("m.fractal:2:"), HasSubstr(message)));
}

}  // namespace
}  // namespace statewave::testing
