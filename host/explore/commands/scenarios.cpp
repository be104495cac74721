// statewave scenarios: the distinct sequences of events.
#include "compiler/store/sorted.hpp"
#include "host/cli/surroundings.hpp"
#include "host/explore/commands/invocation.hpp"
#include "host/explore/explore.hpp"
#include "host/explore/graphs/scenario_automaton.hpp"
#include "host/report/units.hpp"

namespace statewave::explore {
namespace {

class ScenarioLister {
 public:
  explicit ScenarioLister(Invocation& invocation)
      : invocation_(invocation),
        out_(invocation.console().out),
        as_json_(invocation.options().json) {}

  Status run() {
    constexpr std::int64_t kMostEvents = 1'000'000'000;
    Selection selection;
    selection.loops = static_cast<u32>(invocation_.number("loops", 0, kMostEvents).value_or(1));
    selection.most_events = static_cast<u32>(
        invocation_.number("max-events", 1, kMostEvents).value_or(selection.most_events));
    const std::optional<u64> most = invocation_.number("limit", 0, kMostEvents * kMostEvents);
    if (most && invocation_.has("count"))
      throw UsageError("--limit and --count cannot go together");
    if (invocation_.given("with").size() > Selection::kMostRequired) {
      throw UsageError(fmt::format("--with may come at most {} times", Selection::kMostRequired));
    }
    space_ = invocation_.list_states(as_model(invocation_.parsed().unmatched()),
                                     invocation_.options().reading);
    const AllocationLimit limit = invocation_.limit_memory();
    select(selection);
    for (const std::string& label : space_.labels) {
      texts_.push_back(as_json_ ? Json(label).dump(-1, ' ', false, Json::error_handler_t::replace)
                                : printable(label));
    }
    ScenarioAutomaton automaton(std::move(space_), std::move(selection), poll_and_flush());
    return invocation_.has("count") ? count(automaton)
                                    : list(automaton, most.value_or(kDefaultLimit));
  }

 private:
  static constexpr u64 kDefaultLimit = 100'000;

  // A pattern that fits nothing is a slip, and at either end of a scenario it is of no use.
  Selection::Events matching(std::span<const cxxopts::KeyValue> patterns) {
    Selection::Events events(space_.labels.size());
    for (const cxxopts::KeyValue& option : patterns) {
      const EventPattern pattern(option.value());
      bool fits = false;
      for (u32 label = 0; label < events.size(); ++label) {
        if (label == space_.hidden || !pattern.matches(space_.labels[label])) continue;
        events[label] = fits = true;
      }
      if (!fits) complain_of(option);
    }
    return events;
  }

  void complain_of(const cxxopts::KeyValue& option) {
    constexpr std::size_t kNamesShown = 12;
    std::vector<std::string> names;
    for (u32 label = 0; label < space_.labels.size(); ++label) {
      if (label != space_.hidden) names.push_back(split_event(space_.labels[label]).name);
    }
    sort_and_drop_repeats(names);
    std::string message =
        fmt::format("--{} '{}' fits no event that can happen", option.key(), option.value());
    if (!names.empty()) message += "; there are " + list_some(names, kNamesShown);
    if (option.key() == "from" || option.key() == "to") throw UsageError(message);
    invocation_.warn(std::move(message));
  }

  void select(Selection& selection) {
    if (!space_.hidden) {
      space_.hidden = static_cast<u32>(space_.labels.size());
      space_.labels.emplace_back();
    }
    Selection::Events hidden = matching(invocation_.given("hide"));
    const auto visible = [&](std::span<const cxxopts::KeyValue> patterns) {
      Selection::Events events = matching(patterns);
      for (u32 label = 0; label < events.size(); ++label) {
        if (events[label]) hidden[label] = false;
      }
      return events;
    };
    if (const auto from = invocation_.given("from"); !from.empty()) selection.from = visible(from);
    if (const auto to = invocation_.given("to"); !to.empty()) selection.to = visible(to);
    for (const cxxopts::KeyValue& option : invocation_.given("with")) {
      selection.required.push_back(visible({&option, 1}));
    }
    selection.forbidden = visible(invocation_.given("without"));
    for (Graph::Edge& edge : space_.graph.edges) {
      if (hidden[edge.label]) edge.label = *space_.hidden;
    }
  }

  // A reader gets each scenario soon, however long the next one takes.
  std::function<void()> poll_and_flush() {
    constexpr double kSecondsBetweenFlushes = 0.05;
    return [this, poll = invocation_.poll(), clock = Stopwatch()]() mutable {
      poll();
      if (clock.seconds() < kSecondsBetweenFlushes) return;
      out_ << std::flush;
      clock = {};
      show_progress();
    };
  }

  void show_progress() {
    if (!counting_ || counting_->seconds() < progress_due_) return;
    progress_due_ *= 2;
    invocation_.console().err << fmt::format(
        "{} scenarios so far; --max-events, --loops and --hide leave fewer\n", tally_.decimal());
  }

  Status count(ScenarioAutomaton& automaton) {
    constexpr u64 kMostMemoBytes = u64{1} << 30;
    const u64 memo_bytes = std::min(kMostMemoBytes, memory_left(invocation_.options()) / 4);
    bool is_whole = false;
    counting_.emplace();
    invocation_.until_stopped([&] {
      tally_.count(automaton, memo_bytes);
      is_whole = true;
    });
    if (as_json_) {
      invocation_.open_member(is_whole ? "count" : "at_least") << tally_.decimal();
    } else {
      out_ << (is_whole ? "" : "at least ") << tally_.decimal() << '\n';
    }
    return invocation_.finish(command::kSuccess);
  }

  void write(std::span<const u32> labels, bool is_first) {
    line_ = !as_json_ ? "" : is_first ? "\n    [" : ",\n    [";
    for (const u32& label : labels) {
      if (&label != labels.data()) line_ += as_json_ ? ", " : " -> ";
      line_ += texts_[label];
    }
    line_ += as_json_ ? ']' : '\n';
    out_ << line_;
  }

  Status list(ScenarioAutomaton& automaton, u64 limit) {
    u64 listed = 0;
    bool is_cut = false;
    if (as_json_) invocation_.open_member("scenarios") << '[';
    invocation_.until_stopped([&] {
      list_scenarios(automaton, [&](std::span<const u32> labels) {
        is_cut = listed == limit && limit != 0;
        if (!is_cut) write(labels, listed++ == 0);
        return !is_cut && out_.good();
      });
    });
    Json members{{"count", listed}};
    if (is_cut) members["stopped"] = "limit";
    if (as_json_) {
      out_ << ']';
    } else {
      out_ << std::flush;
      invocation_.console().err << counted(listed, "scenario")
                                << (is_cut ? ", and there are more; --limit 0 lists all\n" : "\n");
    }
    return invocation_.finish(is_cut ? command::kIncomplete : command::kSuccess, members);
  }

  Invocation& invocation_;
  std::ostream& out_;
  bool as_json_;
  StateSpace space_;
  std::vector<std::string> texts_;  // Of the labels, as they are written.
  std::string line_;
  Tally tally_;
  std::optional<Stopwatch> counting_;
  double progress_due_ = 4;
};

}  // namespace
}  // namespace statewave::explore

int statewave::run_scenarios(std::span<const char* const> arguments, const Console& console) {
  cxxopts::Options options(
      "statewave scenarios",
      "Lists the distinct sequences of events, one a line and the shortest first.\n"
      "An EVENT is a pattern such as 'pay', 'pay(1,_)' or 'Client*', and its option may be "
      "repeated.\n");
  options.custom_help("FILE [GUIDE] [OPTION...]");
  const auto text = [] { return cxxopts::value<std::string>(); };
  auto add = options.add_options();
  add("from", "Start with this event, wherever it happens (default: at the start)", text(),
      "EVENT");
  add("to", "End with this event (default: at a dead end, or back at the start)", text(), "EVENT");
  add("loops", "How often a scenario may come back to a point (default: 1)", text(), "N");
  add("max-events", "Only scenarios of at most this many events", text(), "N");
  add("with", "Only scenarios that have such an event", text(), "EVENT");
  add("without", "Only scenarios that have no such event", text(), "EVENT");
  add("hide", "Take such events for hidden steps", text(), "EVENT");
  add("limit", "Stop after this many; 0 for no limit (default: 100000)", text(), "N");
  add("count", "Print only how many there are");
  explore::add_search_options(options);
  explore::add_model_options(options);
  return explore::invoke(
      std::move(options),
      "0 the list is whole, 2 bad input or usage, 3 incomplete, 4 a device or internal failure.",
      [](explore::Invocation& invocation) { return explore::ScenarioLister(invocation).run(); },
      arguments, console);
}
