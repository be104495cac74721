#include <fstream>

#include "tests/explore/running.hpp"
#include "tests/rebeca/acting.hpp"
#include "tests/support/ranks.hpp"

namespace statewave::testing {
namespace {

// The third parcel can find the desk full.
constexpr const char* kPostOffice = R"(
  reactiveclass Desk(2) { statevars { int done; byte[20] log; }
    msgsrv parcel(byte weight) { log[done] = weight; delay(weight); done = (done + 1) % 3; } }
  reactiveclass Van(2) { knownrebecs { Desk desk; }
    Van() { drive() after(1); }
    msgsrv drive() { desk.parcel(?(1, 5)); drive() after(2); } }
  main { Desk desk():(); Van van(desk):(); })";

constexpr const char* kPostProperties = R"(property {
  define { heavy = desk.log[0] == 5; lost = desk.done > 3; }
  Assertion { kept: !(heavy && lost); }
  TCTL { quick: AG(heavy -> AF(time <= 4, desk.done == 1)); } })";

class RebecaCommands : public ::testing::Test {
 protected:
  std::string read(const std::string& name) {
    std::ostringstream text;
    text << std::ifstream(folder.path() / name).rdbuf();
    return text.str();
  }

  Folder folder;
  std::string model = folder.write("post.rebeca", kPostOffice);
  std::string properties = folder.write("post.property", kPostProperties);
};

TEST_F(RebecaCommands, ReplayTakesAFaultingStepOnlyAtTheEnd) {
  for (const char* semantics : {"tts", "ftts"}) {
    const Words options{"--semantics", semantics};
    const Reply found = call(Words{"check", model, "--json"} + options);
    ASSERT_EQ(found.status, 1) << found.err;
    const Reply replayed =
        call(Words{"replay", model, folder.write("t.json", found.out)} + options);
    EXPECT_EQ(replayed.status, 0) << replayed.out;
    EXPECT_THAT(replayed.out, HasSubstr("fails 'no queue overflow'"));
    EXPECT_EQ(replayed.err, "");
    std::string log;
    const nlohmann::json result = found.json();
    for (const auto& step : result["checks"][1]["trace"])
      log += step["label"].get<std::string>() + '\n';
    EXPECT_EQ(call(Words{
                       "replay",
                       model,
                       folder.write("t.log", log),
                   } +
                   options)
                  .status,
              0);
    EXPECT_EQ(
        call(
            Words{"replay", model,
                  folder.write(
                      "t.log",
                      log + "van.drive() from van\nvan.drive() from van\nvan.drive() from van\n")} +
            options)
            .status,
        1);
  }
}

TEST_F(RebecaCommands, TheTraceOfAFormulaReplays) {
  const Reply found = call({"check", model, properties, "--json", "--keep-going"});
  EXPECT_EQ(found.json()["checks"].back()["verdict"], "fail");
  const Reply replayed = call({"replay", model, properties, folder.write("t.json", found.out)});
  EXPECT_EQ(replayed.status, 0) << replayed.out;
  EXPECT_THAT(call({"simulate", model, properties, "--random", "--walks", "1"}).err,
              HasSubstr("walks leave out quick"));
}

TEST_F(RebecaCommands, ADiagramHasAnArrowForEachMessage) {
  ASSERT_EQ(call({"check", model, "--trace", folder.path() / "t.puml", "--report",
                  folder.path() / "r.html"})
                .status,
            1);
  const std::string diagram = read("t.puml");
  EXPECT_THAT(diagram,
              HasSubstr("participant \"van\" as P0\nparticipant \"desk\" as P1\n== time 1 ==\n"));
  EXPECT_THAT(diagram,
              HasSubstr("P0 -> P0 : drive() at 1\nP0 -> P1 : parcel(5) at 1\n== time 3 ==\n"));
  EXPECT_THAT(read("r.html"), HasSubstr("parcel(5) at 1"));
}

TEST_F(RebecaCommands, AResumedSearchHasTheSameResultAndWarnings) {
  const Words check{"check", model, properties, "--json", "--keep-going"};
  const nlohmann::json whole = call(check).json();
  ASSERT_THAT(whole["diagnostics"].dump(), HasSubstr("'lost' never changes"));
  const Words saving = check + Words{"--checkpoint", folder.path() / "saved"};
  for (const char* most : {"10", "40"})
    EXPECT_EQ(call(saving + Words{"--max-states", most}).json()["stopped"], "max-states");
  const nlohmann::json resumed = call(saving).json();
  EXPECT_GT(resumed["resumed_states"], 20);
  for (const char* field : {"states", "transitions", "checks", "diagnostics", "never_fired"})
    EXPECT_EQ(resumed[field], whole[field]) << field;
  EXPECT_EQ(call(saving + Words{"--no-ltl", "--semantics", "ftts"}).status, 2);
}

TEST_F(RebecaCommands, RanksAgreeWithOneProcess) {
  const auto compile = [&] {
    folder.context.companions = {properties};
    return pack(compile_file(model, folder.context));
  };
  expect_same(search_on_ranks(compile(), {on_cpu(1, true), on_cpu(2)}),
              search(compile(), on_cpu()));
}

TEST_F(RebecaCommands, FilesAndOptionsMustGoTogether) {
  EXPECT_EQ(call({"parse", model, properties}).status, 0);
  EXPECT_THAT(refusal_of({"check", properties}), HasSubstr("goes after its .rebeca model"));
  EXPECT_THAT(refusal_of({"check", example("b/store.mch"), properties}),
              HasSubstr("cannot go with"));
  EXPECT_THAT(refusal_of({"check", example("b/store.mch"), "--semantics", "tts"}),
              HasSubstr("does not apply"));
  EXPECT_THAT(refusal_of({"check", model, "--semantics", "fts"}), HasSubstr("core, tts or ftts"));
}

TEST_F(RebecaCommands, CompareGivesEachSideItsOwnSettings) {
  const std::string counter =
      folder.write("c.rebeca", "env int N = 1;" + one_rebec("int r;", "if (++r < N) go();"));
  const std::string twice = folder.write(
      "t.aut", "des (0, 2, 3)\n(0, \"a.go() from a\", 1)\n(1, \"a.go() from a\", 2)\n");
  EXPECT_EQ(call({"compare", counter, twice}).status, 1);
  EXPECT_EQ(call({"compare", counter, twice, "--define", "N=2", "--semantics", "ftts"}).status, 0);
}

}  // namespace
}  // namespace statewave::testing
