#include "host/explore/commands/dialogue.hpp"

#include <fmt/core.h>

#include <charconv>
#include <numeric>

#include "compiler/logic/events.hpp"
#include "compiler/syntax/lexer.hpp"
#include "host/report/report.hpp"

namespace statewave::explore {
namespace {

constexpr std::size_t kOptionsShown = 30;
constexpr std::size_t kAllOptions = ~std::size_t{0};
constexpr std::size_t kWidestLabel = 48;

constexpr const char* kDialogueHelp =
    "  NUMBER, EVENT  take that step; an event may be a pattern such as pay(1,_)\n"
    "  undo [N]       go back\n"
    "  random [N]     take steps at random, until a check fails\n"
    "  reset          go back to the start\n"
    "  list           show every step that is possible\n"
    "  state          show every value\n"
    "  trace          show the steps so far\n"
    "  quit\n";

std::optional<u64> whole_number(std::string_view text) {
  u64 number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::string as_text(const Assignments& values) {
  std::string text;
  for (const auto& [name, value] : values) {
    text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", name, value);
  }
  return text;
}

}  // namespace

Dialogue::Dialogue(Stepper& stepper, const HuntOptions& options, std::ostream& out,
                   std::function<void()> poll)
    : stepper_(stepper),
      check_deadlock_(options.check_deadlock),
      random_(options.seed),
      out_(out),
      poll_(std::move(poll)) {}

void Dialogue::say(std::string_view line) {
  out_ << printable(line) << '\n';
}

void Dialogue::complain(std::string_view line) {
  ++mistakes_;
  say(line);
}

// Finds what the last state offers, and what it fails.
void Dialogue::look() {
  options_.clear();
  failed_.clear();
  if (walk_.empty()) {
    for (const Valuation& state : stepper_.initial_states()) {
      poll_();
      options_.push_back({"(start)", as_text(stepper_.show(state)), {.state = state}});
    }
  } else {
    const Valuation& state = walk_.back().state;
    const Assignments values = stepper_.show(state);
    stepper_.list(state, choices_);
    failed_ = wanted_checks(stepper_, choices_.failed, check_deadlock_);
    for (const Choices::Move& move : choices_.moves) {
      poll_();
      Option option{stepper_.labels()[move.label], "", {move.label, move.cause, state}};
      if (move.cause != kNone) option.label += fmt::format(" ({})", stepper_.labels()[move.cause]);
      choices_.apply(move, option.stride.state);
      option.changes = as_text(changes_between(values, stepper_.show(option.stride.state)));
      options_.push_back(std::move(option));
    }
  }
  const auto key = [](const Option& option) {
    return std::tie(option.label, option.changes, option.stride.state);
  };
  std::ranges::sort(options_, {}, key);
  const auto repeats = std::ranges::unique(options_, {}, key);
  options_.erase(repeats.begin(), repeats.end());
}

void Dialogue::show_options(const std::vector<std::size_t>& numbers, std::size_t most) {
  const auto shown = std::span(numbers).first(std::min(most, numbers.size()));
  std::size_t width = 0;
  for (const std::size_t i : shown) width = std::max(width, options_[i].label.size());
  for (const std::size_t i : shown) {
    const Option& option = options_[i];
    say(fmt::format("  [{}] {:<{}}  {}", i + 1, option.label, std::min(width, kWidestLabel),
                    option.changes.empty() ? "(no change)" : option.changes));
  }
  if (shown.size() < numbers.size()) {
    say(fmt::format("  and {} more, which 'list' shows", numbers.size() - shown.size()));
  }
}

void Dialogue::show_place(std::size_t most_options) {
  if (!walk_.empty()) {
    const Valuation& state = walk_.back().state;
    for (const u32 check : failed_) {
      say(fmt::format("'{}' FAILS here: {}.", stepper_.checks()[check].name,
                      stepper_.describe_failure(check, state)));
    }
    if (choices_.obstacle) {
      say(fmt::format("Not every step can be listed: {}.",
                      stepper_.describe_failure(*choices_.obstacle, state)));
    }
    if (stepper_.has_finished(state) == true) {
      say(options_.empty() ? "The model has finished." : "The model may finish here.");
    } else if (options_.empty() && failed_.empty()) {
      say("No step is possible.");
    }
  }
  std::vector<std::size_t> numbers(options_.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  show_options(numbers, most_options);
}

void Dialogue::take(std::size_t option) {
  const Option taken = std::move(options_[option]);
  say(fmt::format("Step {}: {}{}{}", walk_.size(), taken.label, taken.changes.empty() ? "" : "  ",
                  taken.changes));
  walk_.push_back(taken.stride);
  look();
}

// The event itself comes before those that it fits as a pattern.
void Dialogue::take_event(std::string_view text) {
  const std::optional<u32> label = stepper_.find_label(text);
  const EventPattern pattern(text);
  std::vector<std::size_t> same;
  std::vector<std::size_t> alike;
  for (std::size_t i = 0; !walk_.empty() && i < options_.size(); ++i) {
    const u32 own = options_[i].stride.label;
    if (own == label) same.push_back(i);
    if (pattern.matches(stepper_.labels()[own])) alike.push_back(i);
  }
  const std::vector<std::size_t>& found = same.empty() ? alike : same;
  if (found.empty()) {
    complain(fmt::format("'{}' is no step here and no command; 'help' lists those.", text));
  } else if (found.size() > 1) {
    complain("That fits several steps; give the number of one.");
    show_options(found, kOptionsShown);
  } else {
    take(found[0]);
    show_place(kOptionsShown);
  }
}

void Dialogue::wander(u64 steps) {
  for (u64 i = 0; i < steps && !options_.empty() && (i == 0 || failed_.empty()); ++i) {
    take(scale(random_(), options_.size()));
  }
  show_place(kOptionsShown);
}

void Dialogue::undo(u64 steps) {
  const std::size_t least = stepper_.initial_states().size() == 1 ? 1 : 0;
  walk_.resize(walk_.size() - std::min(steps, walk_.size() - least));
  look();
  say(walk_.size() > 1 ? fmt::format("Back after step {}.", walk_.size() - 1)
                       : "Back at the start.");
  show_place(kOptionsShown);
}

void Dialogue::show_history(bool with_steps) {
  if (walk_.empty()) return say("No initial state has been picked.");
  if (with_steps) return write_steps(as_trace(stepper_, walk_), out_);
  for (const auto& [name, value] : stepper_.show(walk_.back().state)) {
    say(fmt::format("  {} = {}", name, value));
  }
}

void Dialogue::obey(std::string_view line) {
  const std::string_view word = line.substr(0, line.find_first_of(kBlanks));
  const std::optional<u64> times = word == line ? 1 : whole_number(trim(line.substr(word.size())));
  if (const std::optional<u64> number = whole_number(line)) {
    if (*number == 0 || *number > options_.size()) {
      return complain(fmt::format("There is no step [{}].", *number));
    }
    take(*number - 1);
    return show_place(kOptionsShown);
  }
  if (word == "undo" && times) return undo(*times);
  if (word == "random" && times) return wander(*times);
  if (line == "reset") return undo(walk_.size());
  if (line == "list") return show_place(kAllOptions);
  if (line == "state" || line == "trace") return show_history(line == "trace");
  if (line == "help" || line == "?") {
    out_ << kDialogueHelp;
  } else if (!line.empty()) {
    take_event(line);
  }
}

void Dialogue::run(Feed& input, bool echoes) {
  say("Type the number of a step or its event, 'undo', 'help' or 'quit'.");
  look();
  if (stepper_.initial_states().size() == 1) take(0);
  show_place(kOptionsShown);
  for (;;) {
    out_ << "> " << std::flush;
    const std::optional<std::string_view> line = input.next_line();
    if (echoes || !line) say(line.value_or(""));
    if (!line || line == "quit" || !out_.good()) return;
    obey(*line);
  }
}

}  // namespace statewave::explore
