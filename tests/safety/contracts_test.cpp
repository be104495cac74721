#include "tests/safety/deriving.hpp"

namespace statewave::testing {
namespace {

class Contracts : public ::testing::Test {
 protected:
  std::string rules(std::string_view text) { return folder.write("my-pump.fptc", text); }

  Reply mapped(std::string_view text, std::string_view mapping, const Words& more = {}) {
    return contracts(Words{rules(text), "--map", folder.write("m.map", mapping)} + more);
  }

  Folder folder;
};

TEST_F(Contracts, DropWhatIsNoFailure) {
  EXPECT_EQ(
      contracts({rules("R1: a.late, b.noFailure, c.wildcard -> x.omission, y.early, z.omission;\n"
                       "FLA:a.{early, late}, b.late->x.{noFailure, valueCoarse};\n"
                       "(*) -> x.commission; // It arises inside.\n"
                       "a.early, b.* -> x.noFailure")})
          .out,
      "1:\n1.A: not ( a.late )\n1.G: not ( { x , z }.omission && y.early )\n"
      "2:\n2.A: not ( a.{ early , late } && b.late )\n2.G: not ( x.valueCoarse )\n"
      "3:\n3.A: false\n3.G: not ( x.commission )\n"
      "4:\n4.A: not ( a.early )\n4.G: true\n");
}

TEST_F(Contracts, RefuseWrongRulesWhereTheyAre) {
  EXPECT_THAT(contracts_refusal({rules("a.late -> b.late;\na.omision -> b.late;")}),
              HasSubstr("fptc:2:3: error: there is no failure 'omision'"));
  EXPECT_THAT(contracts_refusal({rules("a.late -> b.wildcard;")}), HasSubstr("only on the left"));
  EXPECT_THAT(contracts_refusal({rules("a.late, a.early -> b.late;")}), HasSubstr("stands twice"));
  EXPECT_THAT(contracts_refusal({rules("a.late -> b.late\nR2: a.early -> b.late")}),
              HasSubstr("2:1: error: expected ',' or ';'"));
  EXPECT_THAT(contracts_refusal({rules("// Nothing.")}), HasSubstr("no rule"));
  EXPECT_THAT(contracts_refusal({folder.write("m.txt", "")}), HasSubstr(".fptc"));
}

TEST_F(Contracts, BecomeAssertionsThatNeedTheCause) {
  const Reply reply =
      mapped("a.late, b.{early, late} -> x.omission, y.noFailure; (*) -> x.late;",
             "a.late = p.a > 1; my_pump.b.early = (p.b); b.early = false; b.late = p.c[0];\n"
             "x.omission = !p.x; x.late = true;");
  EXPECT_EQ(reply.err, "");
  EXPECT_THAT(
      reply.out,
      ::testing::EndsWith(
          "property {\n  define {\n"
          "    a_late = p.a > 1;\n    my_pump_b_early = p.b;\n    b_late = p.c[0];\n"
          "    x_omission = !p.x;\n  }\n  Assertion {\n"
          "    my_pump_1: !(!(a_late && (my_pump_b_early || b_late)) && x_omission);\n  }\n}\n"));
}

TEST_F(Contracts, AMappingMustFitTheRules) {
  const std::string two = "a.late -> x.late; b.late -> x.late;";
  EXPECT_THAT(
      mapped(two, "a.late = true; x.late = true;").err,
      HasSubstr("contract 2 of 'my_pump' gets no assertion: the mapping lacks my_pump.b.late"));
  EXPECT_THAT(mapped(two, "a.late = true; b.late = true; x.late = true;").err,
              HasSubstr("the guarantee of contract 1"));
  for (const auto& [mapping, message] :
       {std::pair{"c.late = true;", "no contract has the failure 'c.late'"},
        {"a.late = true; a.late = true;", "mapped twice"},
        {"a.slow = true;", "no failure 'slow'"},
        {"a.late = p.a -> p.b;", "only in a property"},
        {"a.late = true;", "of no contract"}}) {
    const Reply reply = mapped(two, mapping);
    EXPECT_EQ(reply.status, 2);
    EXPECT_THAT(reply.err, HasSubstr(message));
  }
}

TEST_F(Contracts, AnEditedFileIsNotLost) {
  const std::string path = folder.write("out.property", "// Mine.");
  const auto write = [&](const Words& more) {
    return mapped("a.late -> x.late", "a.late = true; x.late = true;", Words{"-o", path} + more)
        .status;
  };
  EXPECT_EQ(write({}), 2);
  EXPECT_EQ(Source::read(path).text(), "// Mine.");
  EXPECT_EQ(write({"--force"}), 0);
  EXPECT_THAT(std::string(Source::read(path).text()), HasSubstr("!(!a_late && x_late)"));
  EXPECT_EQ(write({}), 0);
}

TEST_F(Contracts, TheExamplesGoFromTheirRulesToTheirVerdicts) {
  const auto failing = [](const Words& inputs, const std::string& stem, const Words& options) {
    const std::string properties = example(stem + ".property");
    EXPECT_EQ(contracts(inputs + Words{"--map", example(stem + ".map")}).out,
              Source::read(properties).text());
    const Reply reply = call(
        Words{"check", example(stem + ".rebeca"), properties, "--json", "--keep-going"} + options);
    EXPECT_EQ(reply.err, "");
    const nlohmann::json result = reply.json();
    Words names;
    for (const auto& check : result["checks"]) {
      if (check["verdict"] != "pass" || check.contains("vacuous")) names.push_back(check["name"]);
    }
    return names;
  };
  const Words crossing{example("safety/crossing/crossing.uml")};
  EXPECT_THAT(failing(crossing, "safety/crossing/crossing", {}), ElementsAre());
  EXPECT_THAT(failing(crossing, "safety/crossing/crossing", {"--define", "LOWERING=29"}),
              ElementsAre("barrier_1"));
  const Words door{example("safety/train-door/controller.fptc"),
                   example("safety/train-door/door.fptc")};
  EXPECT_THAT(failing(door, "safety/train-door/door", {}), ElementsAre("door_1"));
  EXPECT_THAT(failing(door, "safety/train-door/door", {"--define", "WARNING=7"}), ElementsAre());
}

}  // namespace
}  // namespace statewave::testing
