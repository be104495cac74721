#include <gmock/gmock.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "compiler/languages.hpp"
#include "tests/support/networks.hpp"
#include "tests/support/ranks.hpp"
#include "tests/support/scripts.hpp"

namespace statewave::testing {
namespace {

namespace fs = std::filesystem;

// Sets and sequences as values, slots that widen past a word, and a fault on the way.
constexpr const char* kHoard = R"(
  MACHINE hoard VARIABLES n, bag, row, a, b, c, d, e, f, g, h, i
  INVARIANT n : NATURAL & bag <: NATURAL * BOOL & row : seq(INTEGER) & card(bag) < 3
  INITIALISATION n, bag, row, a, b, c, d, e, f := 0, {}, [], 0, 0, 0, 0, 0, 0 || g, h, i := 0, 0, 0
  OPERATIONS put(x) = PRE x : BOOL & n < 3 THEN n, bag := n + 1, bag \/ {n |-> x} END;
             push = SELECT size(row) < 2 THEN row := row <- n END;
             spin = SELECT n = 3 & a < 5 THEN
               ANY k WHERE k : 1..60 & (a = 0 or k = 1) THEN
                 IF row = [] THEN b, c, d, e, f := k + b, k - c, k + d, k - e, k + f
                 || g, h, i := k + g, k + h, k + i END || a := a + 1
               END END;
             once = SELECT n = 0 & row = [] THEN skip END;
             never = SELECT n > 9 THEN skip END END)";

constexpr const char* kGuided = R"(
  MACHINE till VARIABLES sum INVARIANT sum : 0..6 INITIALISATION sum := 0
  OPERATIONS add(n) = PRE n : 1..3 & sum < 7 THEN sum := sum + n END;
             take(n) = PRE n : 1..3 & sum >= n THEN sum := sum - n END END)";

class Checkpoints : public ::testing::Test {
 protected:
  using Compile = std::function<Model()>;

  [[nodiscard]] fs::path saved() const { return folder.path() / "saved"; }

  // Each leg of the relay ends a little further on, and has other processors than the last.
  void expect_relay_agrees(const Compile& compile, bool with_gpu) {
    const SearchResult whole = search(compile(), on_cpu());
    remove_all(saved());
    const std::vector<std::vector<SearchOptions>> teams{{on_cpu(3, true)},
                                                        {on_cpu(1, true), on_cpu(2)},
                                                        {with_gpu ? on_gpu(true) : on_cpu()},
                                                        {on_cpu(), on_cpu(), on_cpu(1, true)}};
    u64 reached = 0;
    for (u64 leg = 1;; ++leg) {
      Archive archive(saved(), {}, leg % 2 == 0 ? 0 : 1e9,
                      [](const auto& text) { FAIL() << text; });
      std::vector<SearchOptions> team = teams[leg % teams.size()];
      team[0].checkpoint = &archive;
      team[0].checkpoint_name = "search";
      team[0].max_states = leg * (whole.counts.states / 7 + 1);
      const Model model = compile();
      const SearchResult part =
          team.size() == 1 ? search(model, team[0]) : search_on_ranks(model, team);
      EXPECT_EQ(part.resumed_states, std::exchange(reached, part.counts.states));
      if (part.stop != Stop::kMaxStates) return expect_same(part, whole);
    }
  }

  Compile compiler_of(const std::string& file, const std::string& guide = "") {
    return [this, file, guide] {
      folder.context.companions.assign(guide.empty() ? 0 : 1, guide);
      return pack(compile_file(file, folder.context));
    };
  }

  Answer check(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"check", "--checkpoint", saved()});
    return run_command(arguments);
  }

  [[nodiscard]] std::map<fs::path, std::string> snapshot() const {
    std::map<fs::path, std::string> files;
    for (const auto& entry : fs::directory_iterator(saved())) {
      files[entry.path()] = (std::ostringstream() << std::ifstream(entry.path()).rdbuf()).str();
    }
    return files;
  }

  void expect_refused(const std::vector<std::string>& arguments, const std::string& reason) {
    const auto before = snapshot();
    const Answer answer = check(arguments);
    EXPECT_EQ(answer.status, 2) << answer.text;
    EXPECT_THAT(answer.text, ::testing::HasSubstr(reason));
    EXPECT_TRUE(snapshot() == before);
  }

  Folder folder;
};

// All of a result that no clock, machine or race has a part in.
nlohmann::json findings_of(const Answer& answer) {
  nlohmann::json all = nlohmann::json::parse(answer.text.substr(answer.text.find("{\n")));
  nlohmann::json kept;
  for (const char* name : {"verdict", "complete", "states", "transitions", "depth", "checks",
                           "never_fired", "diagnostics"}) {
    kept[name] = all[name];
  }
  return kept;
}

TEST_F(Checkpoints, RandomNetworksResumeOnAnyProcessors) {
  for (u32 seed = 0; seed < 60 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    expect_relay_agrees([seed] { return pack(random_network(seed)); }, seed < 15);
  }
}

TEST_F(Checkpoints, MachinesResumeWithTheirValuesAndWiderSlots) {
  const Compile compile = compiler_of(folder.write("hoard.mch", kHoard));
  EXPECT_GT(search(compile(), on_cpu()).evaluation.state_bits, 64U);
  expect_relay_agrees(compile, false);
}

TEST_F(Checkpoints, GuidesOfBothDialectsResume) {
  const std::string machine = folder.write("till.mch", kGuided);
  for (const char* guide :
       {"channel add, take : {1..3} channel rest\n"
        "MAIN = P(0) ||| (rest -> STOP)\n"
        "P(k) = add?n -> (P((k + n) % 4) |~| take!n -> P(k))",
        "MAIN = add?x -> add?y -> P(x, y);;\n"
        "P(x, y) = (take.x -> add?z -> P(y, z)) [] (rest -> add.y -> P(x, y));;"}) {
    SCOPED_TRACE(guide);
    expect_relay_agrees(compiler_of(machine, folder.write("guide.csp", guide)), true);
  }
}

TEST_F(Checkpoints, AnInterruptedMarkingResumesAfterTheLastLevel) {
  const Model model = pack(ladder(50));
  std::atomic<bool> interrupt = false;
  Archive archive(saved(), {}, 1e9, nullptr);
  SearchOptions options = on_cpu();
  options.checkpoint = &archive;
  options.checkpoint_name = "search";
  options.interrupt = &interrupt;
  options.on_progress = [&](const Progress& now) { interrupt = now.phase == Progress::kMarking; };
  EXPECT_EQ(search(model, options).stop, Stop::kInterrupt);
  interrupt = false;
  options.on_progress = [](const Progress& now) { EXPECT_NE(now.phase, Progress::kExploring); };
  expect_same(search(model, options), search(model, on_cpu()));
}

TEST_F(Checkpoints, AScriptKeepsItsFinishedAssertionsAndResumesTheOthers) {
  const std::string script = folder.write("s.csp", R"(
    channel a, b, c : {0..5}
    Count(e, n) = n < 5 & e.n -> Count(e, n + 1) [] n == 5 & e.5 -> Count(e, 5)
    All = Count(a, 0) ||| Count(b, 0) ||| Count(c, 0)
    assert a.0 -> STOP :[deadlock free]
    assert All \ {c.5} :[divergence free]
    assert All :[deadlock free])");
  const Answer whole = run_command({"check", script, "--json"});
  EXPECT_EQ(findings_of(check({script, "--json", "--max-states", "40"}))["complete"], false);
  for (int run = 0; run < 2; ++run) {
    const Answer resumed = check({script, "--json", "--threads", "3"});
    EXPECT_EQ(resumed.status, 1);
    EXPECT_EQ(findings_of(resumed), findings_of(whole));
    EXPECT_THAT(resumed.text, ::testing::Not(::testing::HasSubstr("\"resumed_states\": 0")));
  }
}

TEST_F(Checkpoints, AWarningFromBeforeTheBreakIsStillGiven) {
  const std::string machine = folder.write("m.mch", R"(
    MACHINE m VARIABLES x INVARIANT x : 0..9 INITIALISATION x := 0
    OPERATIONS up = SELECT x < 9 THEN x := x + 1 END; odd = SELECT 1 / x = 0 THEN skip END END)");
  const Answer whole = run_command({"check", machine, "--json", "--undefined-guards=false"});
  EXPECT_EQ(findings_of(whole)["diagnostics"].size(), 1U);
  EXPECT_EQ(check({machine, "--undefined-guards=false", "--max-states=5"}).status, 3);
  for (int run = 0; run < 2; ++run) {
    EXPECT_EQ(findings_of(check({machine, "--json", "--undefined-guards=false"})),
              findings_of(whole));
  }
}

TEST_F(Checkpoints, OnlyWhatIsNewIsWritten) {
  const std::string machine = folder.write("hoard.mch", kHoard);
  EXPECT_EQ(check({machine, "--keep-going", "--max-states=10"}).status, 3);
  const std::string before = snapshot().at(saved() / "search-0-0.records");
  check({machine, "--keep-going", "--max-states=200"});
  const std::string after = snapshot().at(saved() / "search-0-0.records");
  EXPECT_GT(after.size(), before.size());
  EXPECT_TRUE(after.starts_with(before));
}

TEST_F(Checkpoints, AnotherModelOrOtherOptionsAreRefused) {
  const std::string machine = folder.write("m.mch", R"(
    MACHINE m SEES limits VARIABLES x INVARIANT x : 0..9 INITIALISATION x := 0
    OPERATIONS up = x := (x + 1) mod top END)");
  const auto set_top = [&](const char* text) {
    folder.write("limits.mch", std::string("MACHINE limits CONSTANTS top PROPERTIES\n") + text);
  };
  set_top("top = 9\nEND");
  EXPECT_EQ(check({machine}).status, 0);
  expect_refused({machine, "--no-invariant"}, "other options: none");
  expect_refused({machine, "--maxint=7"}, "other options");
  expect_refused({folder.write("till.mch", kGuided)}, "another model");
  set_top("top = 20\nEND");
  expect_refused({machine}, "another version of '" + (folder.path() / "limits.mch").string());
  set_top("top = 9\r\nEND");
  EXPECT_THAT(check({machine}).text, ::testing::HasSubstr("Resumed from the checkpoint at 9"));
}

TEST_F(Checkpoints, DamageToAnyFileIsRefused) {
  const std::string machine = folder.write("till.mch", kGuided);
  EXPECT_EQ(check({machine, "--max-states=4"}).status, 3);
  for (const auto& [path, good] : snapshot()) {
    for (std::size_t place = 0; place + 1 < good.size(); place += 23) {
      std::string bad = good;
      bad[place] ^= 1;
      std::ofstream(path) << bad;
      expect_refused({machine}, "the checkpoint in");
      std::ofstream(path) << good.substr(0, place);
      expect_refused({machine}, "is damaged");
    }
    remove(path);
    expect_refused({machine}, "is missing");
    std::ofstream(path) << good;
  }
  folder.write("saved/checkpoint.json", R"({"format": 2})");
  expect_refused({machine}, "has format 2");
}

TEST_F(Checkpoints, WhatAKilledSaveLeftBehindIsIgnored) {
  const std::string machine = folder.write("till.mch", kGuided);
  EXPECT_EQ(check({machine, "--max-states=4"}).status, 3);
  std::ofstream(saved() / "search-0-0.records", std::ios::app) << "half a record";
  folder.write("saved/search-0-0-outcome.records", repeated("half an outcome", 999));
  folder.write("saved/checkpoint.json.0123abcd.partial", "{");
  folder.write("saved/notes.txt", "mine");
  for (int run = 0; run < 2; ++run) {
    EXPECT_EQ(findings_of(check({machine, "--json"})),
              findings_of(run_command({"check", machine, "--json"})));
  }
  EXPECT_EQ(snapshot().size(), 3U);
  EXPECT_EQ(snapshot().at(saved() / "notes.txt"), "mine");
}

TEST_F(Checkpoints, AFolderServesOneRunAtATime) {
  const Archive other(saved(), {}, 1, nullptr);
  expect_refused({folder.write("till.mch", kGuided)}, "in use by another run");
}

// tests/checkpoints holds what each format wrote. Those files are never made again.
TEST_F(Checkpoints, ThoseOfEveryFormatStillResume) {
  int resumed = 0;
  for (const auto& format : fs::directory_iterator(STATEWAVE_MODELS "/../tests/checkpoints")) {
    if (!format.path().filename().string().starts_with("format-")) continue;
    for (const auto& entry : fs::directory_iterator(format.path())) {
      SCOPED_TRACE(entry.path());
      const auto manifest = nlohmann::json::parse(std::ifstream(entry.path() / "checkpoint.json"));
      std::vector<std::string> arguments{"--json", "--keep-going"};
      for (const auto& input : manifest["inputs"]) {
        const fs::path file = format.path() / "../models" / input["file"].get<std::string>();
        if (arguments.size() == 2 || file.extension() == ".csp") arguments.push_back(file);
      }
      remove_all(saved());
      copy(entry.path(), saved());
      const Answer answer = check(arguments);
      EXPECT_THAT(answer.text, ::testing::ContainsRegex("\"resumed_states\": [1-9]"));
      arguments.insert(arguments.begin(), "check");
      EXPECT_EQ(findings_of(answer), findings_of(run_command(arguments)));
      ++resumed;
    }
  }
  EXPECT_GE(resumed, 6);
}

}  // namespace
}  // namespace statewave::testing
