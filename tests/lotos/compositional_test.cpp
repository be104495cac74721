// Compositional checks against flat ones. Every trace is replayed on the original by the checker
// itself, which throws if one does not.
#include "tests/explore/running.hpp"
#include "tests/lotos/hierarchies.hpp"
#include "tests/support/sanitizers.hpp"
#include "tests/support/scripts.hpp"

namespace statewave::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

using Property = std::pair<std::string, std::string>;

// Labels are drawn for %, & and $.
const std::vector<Property> kBranchingProperties{
    {"p.mcl", R"([true* . "%" . (not "&")* . "$"] false)"},
    {"p.mcl", R"([true*] <true> true)"},
    {"p.mcl", R"([true* . "%"] mu X . (<true> true and [not "&"] X))"},
    {"p.mcl", R"([true* . "%" . (not "&")*] <(not "&")* . "&"> true)"},
    {"p.mcl", R"(<true* . "%"> <not "&"> @)"},
    {"p.mcl", R"(<true* . "%" . true* . "&"> true or [(not "$")*] <true> true)"},
    {"p.mcl", R"(mu X . ([true* . "%"] false or (<true> true and [not "&"] X)))"},
    {"p.mcl", R"([true*] mu X . [tau] X)"},
    {"p.mcl", R"(<true* . "%" . tau* . "&"> true)"},
    {"--ltl", "G ([%] => F [&])"},
    {"--ltl", "G F [%] or F deadlock"},
    {"--ltl", "not [%] W [&]"},
    {"p.props", "% leads to &"},
    {"p.props", "after %, never & until $"},
    {"p.props", "% stays reachable"},
    {"p.props", "between % and &, eventually $"},
    {"p.props", "right after % comes &"},
    {"p.props", "sometimes % then & then later $"},
    {"p.props", "never % then later &"},
    {"p.props", "always not %"},
};

const std::vector<Property> kStrongProperties{
    {"p.mcl", R"([true* . "%" . "&"] false)"},
    {"p.mcl", R"([true*] (<"%"> true implies <"&"> true))"},
    {"p.mcl", R"(<true . true> ["%"] false)"},
    {"p.mcl", R"([true* . "%" . not "&"] false)"},
    {"p.mcl", R"(<true* . "%"> <"&"> @)"},
    {"--ltl", "G ([%] => X not [&])"},
    {"--ltl", "G (e(%) => F [&])"},
    {"--ltl", "F ([%] U [&])"},
    {"--ltl", "WEF => G F [%]"},
    {"p.props", "never % then i"},
    {"p.props", "never % then deadlock"},
};

class Compositional : public Behaving {
 protected:
  SearchResult reduced(const Inputs& inputs) {
    folder.context = {};  // It counts warnings, and gives only the first few.
    settings.is_compositional = true;
    SearchResult result = run(inputs);
    settings.is_compositional = false;
    return result;
  }

  // Returns whether it passes.
  bool expect_agreement(const Inputs& inputs) {
    const SearchResult flat = run(inputs);
    const SearchResult result = reduced(inputs);
    const std::string context = inputs.front().second + '\n' + inputs.back().second;
    EXPECT_EQ(result.verdict, flat.verdict) << context;
    EXPECT_EQ(failed_kinds(result), failed_kinds(flat)) << context;
    for (std::size_t i = 0; i < flat.checks.size(); ++i) {
      EXPECT_EQ(result.checks.at(i).is_vacuous, flat.checks[i].is_vacuous) << context;
      EXPECT_EQ(result.checks[i].counterexample.has_value(),
                flat.checks[i].counterexample.has_value());
    }
    shrunk_ += result.counts.states < flat.counts.states ? 1U : 0U;
    return flat.verdict == Verdict::kPass;
  }

  static Property fill(Property property, std::mt19937& random) {
    for (const char hole : {'%', '&', '$'})
      std::ranges::replace(property.second, hole, static_cast<char>('a' + random() % 5));
    return property;
  }

  static std::string state_formula(std::mt19937& random, int depth,
                                   const std::string& variables = "") {
    const auto among = [&](const auto& items) { return items[random() % std::size(items)]; };
    const auto inner = [&] { return state_formula(random, depth - 1, variables); };
    const auto action = [&] {
      return among(
          std::array{"\"a\"", "\"b\"", "true", "true", "(not \"a\")", "(not \"b\")", "tau"});
    };
    if (depth == 0)
      return variables.empty() || random() % 2 == 0 ? among(std::array{"true", "false"})
                                                    : variables;
    const std::string path =
        fmt::format("{}{}", action(), among(std::array{"", "*", "* . \"a\"", "* . \"b\"", "+"}));
    switch (random() % 7) {
      case 0:
      case 1:
        return fmt::format("<{}> {}", path, inner());
      case 2:
      case 3:
        return fmt::format("[{}] {}", path, inner());
      case 4:
        return fmt::format("{} X . {}", among(std::array{"mu", "nu"}),
                           state_formula(random, depth, "X"));
      default:
        return fmt::format("({} {} {})", inner(), among(std::array{"and", "or"}), inner());
    }
  }

  static std::string ltl_formula(std::mt19937& random, int depth) {
    if (depth == 0) return std::array{"[a]", "[b]", "not [a]", "not [c]", "deadlock"}[random() % 5];
    const std::string left =
        ltl_formula(random, static_cast<int>(random() % static_cast<u32>(depth)));
    const std::string right = ltl_formula(random, depth - 1);
    const char* sign =
        std::array{"G", "F", "G", "F", "not", "U", "W", "R", "&", "or"}[random() % 10];
    const bool is_unary = std::string_view("GFn").find(sign[0]) != std::string_view::npos;
    return fmt::format("({} {} {})", is_unary ? "" : left, sign, right);
  }

  u32 shrunk_ = 0;
};

TEST_F(Compositional, AgreesWithTheFlatCheckOnRandomHierarchies) {
  constexpr u32 kSeeds = kIsSanitized ? 500 : 1500;
  u32 passed = 0;
  for (u32 seed = 0; seed < kSeeds && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const Property model{"n.exp", RandomHierarchy(seed, 2 + seed % 8, folder).text()};
    expect_agreement({model});
    passed += expect_agreement(
                  {model, fill(kBranchingProperties[seed % kBranchingProperties.size()], random)})
                  ? 1U
                  : 0U;
    EXPECT_THAT(warnings(), ::testing::Not(HasSubstr("only strong")));
    expect_agreement({model, fill(kStrongProperties[seed % kStrongProperties.size()], random)});
    EXPECT_THAT(warnings(), HasSubstr("only strong"));
  }
  EXPECT_THAT(passed, ::testing::AllOf(::testing::Gt(kSeeds / 5), ::testing::Lt(kSeeds * 4 / 5)));
  EXPECT_GT(shrunk_, kSeeds);
}

TEST_F(Compositional, PicksAnEquivalenceThatKeepsAnyFormula) {
  constexpr u32 kSeeds = kIsSanitized ? 5000 : 15'000;
  u32 branching = 0;
  for (u32 seed = 0; seed < kSeeds && !HasFailure(); ++seed) try {
      SCOPED_TRACE(seed);
      std::mt19937 random(seed);
      const Property model{"n.exp", RandomHierarchy(seed, 1 + seed % 2, folder).text()};
      expect_agreement(
          {model,
           seed % 3 == 0
               ? Property{"--ltl", ltl_formula(random, 3)}
               : Property{"p.mcl", state_formula(random, 1 + static_cast<int>(random() % 3))}});
      branching += warnings().find("only strong") == std::string::npos ? 1U : 0U;
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), HasSubstr("alternation-free"));
    }
  EXPECT_GT(branching, kSeeds / 75);
}

TEST_F(Compositional, ShowsTracesInTheOriginalEvents) {
  folder.write("ring.aut", aut_of("0a1 1b2 2c0 2d3"));
  const Counterexample stuck =
      counterexample(reduced({{"n.exp", R"(hide b in "ring")"}}), "deadlock");
  EXPECT_THAT(labels_of(stuck), ElementsAre("a", "i", "d"));
  EXPECT_EQ(stuck.steps.at(1).hides, "b");
  EXPECT_EQ(stuck.detail, "nothing can happen: ring has stopped");

  const SearchResult result =
      reduced({{"n.exp", R"(cut d in "ring" end cut)"}, {"--ltl", "F [e]"}});
  EXPECT_EQ(result.counts.states, 1U);
  const Counterexample loop = counterexample(result, "ltl");
  EXPECT_THAT(labels_of(loop), ElementsAre("a", "b", "c"));
  EXPECT_EQ(loop.loop_start, 0U);
  EXPECT_THAT(loop.detail, ::testing::StartsWith("steps 1 to 3 can repeat"));
}

TEST_F(Compositional, KeepsTheFaultsAndEndsOfProtocols) {
  for (const char* name : {"cash-machine.bp", "cash-machine-fault.bp", "retry-for-ever.bp"}) {
    const Source source =
        Source::read(std::filesystem::path(STATEWAVE_MODELS) / "protocols" / name);
    EXPECT_EQ(expect_agreement({{name, std::string(source.text())}}),
              name == std::string("cash-machine.bp"));
  }
}

TEST_F(Compositional, KeepsThePropertiesThatALanguageBringsAlong) {
  const auto verdicts = [](const Words& flags) {
    const Words command{"check", STATEWAVE_MODELS "/banking/banking-fault.ifte", "--json",
                        "--keep-going"};
    const nlohmann::json result = call(command + flags).json();
    std::map<std::string, std::string> found;
    for (const nlohmann::json& check : result["checks"]) found[check["name"]] = check["verdict"];
    return found;
  };
  EXPECT_EQ(verdicts({"--compositional"}), verdicts({}));
}

TEST_F(Compositional, FollowsALeafThatIsListedInPart) {
  const std::string text =
      lotos(R"(Count [a] (0) |[a]| Count [a] (0) where process Count [g] (n : Nat) : noexit :=
    [n < (9 ** 5)] -> (choice x, y : Bool [] g !x !y; Count [g] (n + 1)) endproc)");
  EXPECT_EQ(counterexample(reduced({{"s.lotos", text}}), "deadlock").steps.size(), 59049U);
}

TEST_F(Compositional, ChecksSystemsWithOverTenToTheFifteenStates) {
  const std::string models = STATEWAVE_MODELS "/networks/";
  const auto check = [&](const std::string& model, const std::string& size,
                         const std::string& properties) {
    return run_command({"check", models + model, models + properties, "--compositional", "--define",
                        size, "--max-states", "1000000"});
  };
  EXPECT_EQ(check("chain/chain.exp", "N=40", "chain/delivery.mcl").status, 0);
  const Answer answer = check("scheduler/scheduler.exp", "N=50", "scheduler/order.props");
  EXPECT_EQ(answer.status, 1);
  EXPECT_THAT(answer.text,
              ::testing::ContainsRegex("in_turn +holds\n +once +holds\n +alone +FAILS"));
  EXPECT_THAT(answer.text, HasSubstr("After hiding and minimising"));
}

TEST_F(Compositional, RefusesWhatItCannotKeep) {
  settings.is_compositional = true;
  const Property model{"m.aut", aut_of("0a1")};
  EXPECT_THAT(outcome({model, {"--ltl", "G {m = 0}"}}), HasSubstr("this is about its states"));
  EXPECT_THAT(outcome({model, {"--ltl", "F sink"}}), HasSubstr("this is about its states"));
  EXPECT_THAT(outcome({model, {"p.props", "never a where {m = 0}"}}),
              HasSubstr("this is about its states"));
  EXPECT_THAT(outcome({{"m.mch", kCounterMachine}}), HasSubstr("does not apply"));
  EXPECT_THAT(outcome({{"s.csp", "assert STOP [F= STOP"}}), HasSubstr("does not apply"));
}

}  // namespace
}  // namespace statewave::testing
