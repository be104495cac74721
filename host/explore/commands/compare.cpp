// statewave compare: whether two models behave alike.
#include "compiler/languages.hpp"
#include "host/explore/commands/invocation.hpp"
#include "host/explore/explore.hpp"
#include "host/explore/graphs/pair.hpp"
#include "host/report/units.hpp"

namespace statewave::explore {
namespace {

struct RelationName {
  Relation relation;
  const char* option;
  const char* adjective;
};

constexpr std::array kRelations{
    RelationName{Relation::kStrong, "strong", "strongly bisimilar"},
    RelationName{Relation::kBranching, "branching", "branching bisimilar"},
    RelationName{Relation::kTraces, "traces", "trace equivalent"}};

constexpr std::array kSideNames{"A", "B"};

class Comparer {
 public:
  explicit Comparer(Invocation& invocation) : invocation_(invocation) {}

  Status run() {
    for (const cxxopts::KeyValue& option : invocation_.given("relation")) {
      const auto* found = std::ranges::find(kRelations, option.value(), &RelationName::option);
      if (found == kRelations.end()) refuse(option, "strong, branching or traces");
      relation_ = *found;
    }
    divide_files();
    divide_settings();
    std::array spaces{list_states(sides_[0]), list_states(sides_[1])};
    const AllocationLimit limit = invocation_.limit_memory();
    const std::vector<EventPattern>& hidden = invocation_.options().hidden;
    const bool in_any_case = ignores_case(sides_[0].files[0]) || ignores_case(sides_[1].files[0]);
    Pair pair = pair_up(std::move(spaces[0]), std::move(spaces[1]), hidden, in_any_case);
    for (std::string& warning :
         idle_hiding(hidden, {pair.hidden_events.begin(), pair.hidden_events.end()})) {
      invocation_.warn(std::move(warning));
    }
    const bool is_ambiguous = has_visible_i(pair);
    Comparison result = compare(std::move(pair), relation_.relation, invocation_.poll());
    if (is_ambiguous && result.distinction) {
      result.distinction.reset();
      result.obstacle = "one could not tell the visible event 'i' from a hidden step";
    }
    if (!invocation_.options().json) write_text(result);
    return invocation_.finish(result.are_equivalent ? command::kSuccess : command::kViolation,
                              as_json(result));
  }

 private:
  struct Side {
    ModelFiles files;
    ReadSettings settings;
    Counts counts;
  };

  static bool has_visible_i(const Pair& pair) {
    return std::any_of(pair.spellings.begin() + 1, pair.spellings.end(),
                       [](const auto& texts) { return texts[0] == "i" || texts[1] == "i"; });
  }

  [[nodiscard]] std::vector<cxxopts::KeyValue> processes() const {
    return invocation_.given(invocation_.options().reading.process ? "process" : "assertion-line");
  }

  // A script after a machine is its guide, unless that would leave no second model.
  void divide_files() {
    const std::span words(invocation_.parsed().unmatched());
    if (words.size() == 1 && processes().size() == 2) {
      sides_[0].files = sides_[1].files = as_model(words);
      return;
    }
    if (words.size() < 2) throw UsageError("'compare' needs two models");
    const std::size_t first = words.size() > 2 && goes_with(words[0], words[1]) ? 2 : 1;
    sides_[0].files = as_model(words.first(first));
    sides_[1].files = as_model(words.subspan(first));
  }

  // A setting goes to each side whose language has it. If neither has, the reader refuses it.
  void divide_settings() {
    const std::vector<cxxopts::KeyValue> named = processes();
    if (named.size() > 2) throw UsageError(fmt::format("--{} may come twice", named[0].key()));
    const auto has_actors = [](const Side& side) { return goes_with(side.files[0], "a.property"); };
    const auto has_constants = [&](const Side& side) {
      return is_script(side.files[0]) || is_machine(side.files[0]) || has_actors(side);
    };
    for (u32 number = 0; number < 2; ++number) {
      Side& side = sides_[number];
      const Side& other = sides_[1 - number];
      Options options = invocation_.options();
      if (named.size() == 2) {
        read_option(named[number], options);
      } else if (!is_script(side.files[0]) && is_script(other.files[0])) {
        options.reading.process.reset();
        options.reading.assertion_line.reset();
      }
      if (!has_constants(side) && has_constants(other)) options.reading.defines.clear();
      if (!has_actors(side) && has_actors(other)) options.reading.semantics.reset();
      side.settings = std::move(options.reading);
    }
  }

  StateSpace list_states(Side& side) {
    StateSpace space = invocation_.list_states(side.files, side.settings);
    side.counts = {space.graph.states(), space.graph.edges.size()};
    return space;
  }

  static std::string title_of(const Side& side) {
    std::string title = side.files[0].string();
    if (side.files.size() > 1) title += " with " + side.files[1].string();
    if (side.settings.process) title += ", " + *side.settings.process;
    if (side.settings.assertion_line) title += fmt::format(":{}", *side.settings.assertion_line);
    return title;
  }

  void write_text(const Comparison& result) const {
    const auto say = [this](const std::string& line) {
      invocation_.console().out << printable(line) << '\n';
    };
    say(fmt::format("A and B are {}{}.", result.are_equivalent ? "" : "NOT ", relation_.adjective));
    for (u32 number = 0; number < 2; ++number) {
      const Side& side = sides_[number];
      say(fmt::format("  {}  {}: {}, {}", kSideNames[number], title_of(side),
                      counted(side.counts.states, "state"),
                      counted(side.counts.transitions, "transition")));
    }
    if (result.are_equivalent) return;
    say("");
    if (result.side) {
      say(fmt::format("A shortest trace of {}, whose last step {} cannot follow:",
                      kSideNames[*result.side], kSideNames[1 - *result.side]));
      const std::size_t digits = std::to_string(result.trace.size()).size();
      for (std::size_t i = 0; i < result.trace.size(); ++i) {
        say(fmt::format("  {:>{}}  {}", i + 1, digits, result.trace[i]));
      }
      return;
    }
    if (result.have_same_traces) say("They have the same traces.");
    if (const std::optional<Distinction>& found = result.distinction) {
      say(fmt::format("This formula holds in {}, and not in {}:", kSideNames[found->side],
                      kSideNames[1 - found->side]));
      say("  " + found->formula);
    } else {
      say(fmt::format("There is no formula to show: {}.", result.obstacle));
    }
  }

  [[nodiscard]] Json as_json(const Comparison& result) const {
    Json json{{"relation", relation_.option}};
    for (const Side& side : sides_) {
      json["models"].push_back({{"name", title_of(side)},
                                {"states", side.counts.states},
                                {"transitions", side.counts.transitions}});
    }
    if (result.side) {
      json["trace_of"] = kSideNames[*result.side];
      for (const std::string& label : result.trace) json["trace"].push_back({{"label", label}});
    }
    if (result.have_same_traces) json["same_traces"] = true;
    if (result.distinction) {
      json["formula"] = result.distinction->formula;
      json["holds_in"] = kSideNames[result.distinction->side];
    }
    if (!result.obstacle.empty()) json["no_formula"] = result.obstacle;
    return json;
  }

  Invocation& invocation_;
  RelationName relation_ = kRelations[0];
  std::array<Side, 2> sides_;
};

}  // namespace
}  // namespace statewave::explore

int statewave::run_compare(std::span<const char* const> arguments, const Console& console) {
  cxxopts::Options options(
      "statewave compare",
      "Says whether two models behave alike, or shows a trace or a formula that tells them apart.\n"
      "A process that is named twice is that of A, and then that of B.\n");
  options.custom_help("A [GUIDE] B [GUIDE] [OPTION...]");
  auto add = options.add_options();
  add("relation", "What counts as alike (default: strong)", cxxopts::value<std::string>(),
      "strong|branching|traces");
  add("hide", "Take such events for hidden steps; may be repeated", cxxopts::value<std::string>(),
      "EVENT");
  explore::add_search_options(options);
  explore::add_model_options(options);
  return explore::invoke(
      std::move(options),
      "0 alike, 1 different, 2 bad input or usage, 3 incomplete, 4 a device or internal failure.",
      [](explore::Invocation& invocation) { return explore::Comparer(invocation).run(); },
      arguments, console);
}
