// statewave replay: whether a model allows a trace or a log.
#include "compiler/languages.hpp"
#include "host/explore/commands/invocation.hpp"
#include "host/explore/commands/recording.hpp"
#include "host/explore/explore.hpp"
#include "host/explore/stepping/follower.hpp"
#include "host/report/units.hpp"

namespace statewave::explore {
namespace {

class Replayer {
 public:
  explicit Replayer(Invocation& invocation) : invocation_(invocation) {}

  Status run() {
    const std::vector<std::string>& words = invocation_.parsed().unmatched();
    if (words.size() < 2 || is_model_file(words.back())) {
      throw UsageError("'replay' needs a model and then a trace, or - for standard input");
    }
    if (is_property_file(words.back())) as_model({&words.back(), 1});
    files_ = as_model(std::span(words).first(words.size() - 1));
    for (const cxxopts::KeyValue& option : invocation_.given("component")) {
      part_.component = option.value();
    }
    Feed feed(words.back(), invocation_.poll());
    invocation_.until_stopped([&] {
      const AllocationLimit limit = invocation_.limit_memory();
      // A wrong model is told of at once, though the log be long in coming.
      if (!is_script(files_.front())) open(std::nullopt);
      if (!feed.holds_json()) return replay_log(feed);
      for (const Recording& recording : read_recordings(feed)) replay(recording, feed.name());
    });
    return invocation_.finish(status_, {{"traces", traces_}});
  }

 private:
  using Events = std::function<std::optional<std::string_view>()>;

  static constexpr std::size_t kEventsShown = 20;

  Stepper& open(std::optional<u32> assertion, const std::string& search = "") {
    if (!is_script(files_.front())) assertion.reset();
    if (stepper_ && assertion == part_.assertion && search == part_.search) return *stepper_;
    part_.search = search;
    part_.assertion = assertion;
    stepper_.reset();
    stepper_ = invocation_.open(files_, part_);
    Invocation::confirm_start(*stepper_, files_);
    return *stepper_;
  }

  Replay follow(const Events& next) {
    Follower follower(*stepper_, invocation_.options().hidden, invocation_.poll());
    Replay replay;
    replay.verdict = Verdict::kIncomplete;
    invocation_.until_stopped([&] {
      while (const std::optional<std::string_view> event = next()) {
        if (follower.skips(*event)) continue;
        if (!follower.take(*event)) {
          std::string refused(*event);
          if (follower.faults_on(refused) && !next()) {
            ++replay.steps;
            break;
          }
          replay.possible = follower.possible();
          replay.refused = std::move(refused);
          replay.detail = follower.obstacle();
          if (replay.detail.empty()) replay.verdict = Verdict::kFail;
          return;
        }
        ++replay.steps;
      }
      replay.may_have_finished = follower.may_have_finished();
      if (invocation_.has("to-end") && replay.may_have_finished != true) {
        replay.possible = follower.possible();
      }
      replay.verdict = Verdict::kPass;
    });
    return replay;
  }

  void replay_log(Feed& feed) {
    Stepper& stepper = open(std::nullopt);
    const Replay replay = follow([&] {
      std::optional<std::string_view> line = feed.next_line();
      while (line && (line->empty() || (line->starts_with('#') && !stepper.find_label(*line)))) {
        line = feed.next_line();
      }
      return line;
    });
    if (replay.steps == 0 && replay.verdict == Verdict::kPass)
      invocation_.warn("the log holds no event");
    report(replay, feed.name(), "", replay.refused ? feed.line_number() : 0);
  }

  void replay(const Recording& recording, const std::string& file) {
    Stepper& stepper = open(recording.assertion, recording.component);
    auto step = recording.steps.begin();
    const auto next = [&] {
      return step == recording.steps.end() ? std::nullopt
                                           : std::optional<std::string_view>(step++->label);
    };
    const Replay replay =
        recording.is_exact() && !invocation_.has("events-only") &&
                invocation_.options().hidden.empty()
            ? retrace(stepper, recording, !is_script(files_.front()), invocation_.poll())
            : follow(next);
    if (!replay.unknown_names.empty()) {
      invocation_.warn("the model has no such names, so their values are not compared: " +
                       list_some(replay.unknown_names, kEventsShown));
    }
    report(replay, file, recording.name, 0);
  }

  void report(Replay replay, const std::string& file, const std::string& name, u64 line) {
    if (invocation_.has("to-end") && replay.verdict == Verdict::kPass &&
        replay.may_have_finished != true) {
      replay.verdict = Verdict::kFail;
      replay.detail = replay.may_have_finished ? "the model has not finished where the trace ends"
                                               : "the model has no state in which it has finished";
    }
    if (replay.verdict == Verdict::kFail) status_ = command::kViolation;
    if (replay.verdict == Verdict::kIncomplete && !replay.detail.empty())
      invocation_.stop(Stop::kUndecidable, replay.detail);
    if (invocation_.options().json) return add_json(replay, name, line);
    std::string place = line != 0 ? fmt::format("{}:{}", file, line) : file;
    if (!name.empty()) place += fmt::format(", '{}'", name);
    write_text(replay, place);
  }

  void add_json(const Replay& replay, const std::string& name, u64 line) {
    Json& json = traces_.emplace_back(Json::object());
    if (!name.empty()) json["name"] = name;
    json["verdict"] = name_of(replay.verdict);
    json["steps"] = replay.steps;
    if (line != 0) json["line"] = line;
    if (replay.refused) json["refused"] = *replay.refused;
    if (replay.refused || !replay.possible.empty()) json["possible"] = replay.possible;
    if (!replay.detail.empty()) json["detail"] = replay.detail;
    if (replay.may_have_finished) json["finished"] = *replay.may_have_finished;
    for (const u32 check : replay.failed) json["ends_in"].push_back(stepper_->checks()[check].kind);
  }

  void write_text(const Replay& replay, const std::string& place) const {
    const auto say = [this](const std::string& line) {
      invocation_.console().out << printable(line) << '\n';
    };
    const std::string steps = counted(replay.steps, "step");
    if (replay.verdict == Verdict::kPass) {
      say(fmt::format("{}: the model allows it ({})", place, steps));
      if (replay.may_have_finished == false) say("  The model has not finished there.");
      for (const u32 check : replay.failed) {
        say(fmt::format("  It can end in a state that fails '{}'.",
                        stepper_->checks()[check].name));
      }
      return;
    }
    const char* outcome = replay.verdict == Verdict::kFail ? "not allowed" : "not decided";
    say(fmt::format("{}: {}{} after {}{}{}", place,
                    replay.refused ? fmt::format("'{}' is ", *replay.refused) : "", outcome, steps,
                    replay.detail.empty() ? "" : ": ", replay.detail));
    if (replay.possible.empty()) {
      if (replay.refused) say("  Nothing was possible there.");
      return;
    }
    say("  Possible there:");
    const std::size_t shown = std::min(replay.possible.size(), kEventsShown);
    for (const std::string& event : std::span(replay.possible).first(shown)) say("    " + event);
    if (shown < replay.possible.size()) {
      say(fmt::format("    and {} more, which --json lists", replay.possible.size() - shown));
    }
  }

  Invocation& invocation_;
  ModelFiles files_;
  Part part_;
  std::unique_ptr<Stepper> stepper_;
  Json traces_ = Json::array();
  Status status_ = command::kSuccess;
};

}  // namespace
}  // namespace statewave::explore

int statewave::run_replay(std::span<const char* const> arguments, const Console& console) {
  cxxopts::Options options(
      "statewave replay",
      "Says whether a model allows a trace, or where it stops and what was possible there.\n"
      "TRACE is a JSON result or text with one event a line; - is standard input.\n");
  options.custom_help("FILE [GUIDE] TRACE [OPTION...]");
  auto add = options.add_options();
  add("component", "Protocols, Fractal: this component alone, with the directions of its events",
      cxxopts::value<std::string>(), "NAME");
  add("hide", "Take such events for hidden steps; may be repeated", cxxopts::value<std::string>(),
      "EVENT");
  add("to-end", "The model must also have finished where the trace ends");
  add("events-only", "Leave out the hidden steps, the values and the loop of a JSON trace");
  explore::add_model_options(options);
  return explore::invoke(
      std::move(options),
      "0 allowed, 1 not allowed, 2 bad input or usage, 3 incomplete, 4 an internal failure.",
      [](explore::Invocation& invocation) { return explore::Replayer(invocation).run(); },
      arguments, console);
}
