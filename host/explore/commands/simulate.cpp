// statewave simulate: steps by hand, or random walks in search of a violation.
#include <unistd.h>

#include "compiler/languages.hpp"
#include "host/explore/commands/dialogue.hpp"
#include "host/explore/commands/invocation.hpp"
#include "host/explore/explore.hpp"
#include "host/explore/stepping/watched_stepper.hpp"
#include "host/report/report.hpp"
#include "host/report/units.hpp"

namespace statewave::explore {
namespace {

class Simulator {
 public:
  explicit Simulator(Invocation& invocation)
      : invocation_(invocation), out_(invocation.console().out) {}

  Status run() {
    constexpr std::int64_t kMost = std::numeric_limits<std::int64_t>::max();
    const bool is_random = invocation_.has("random");
    const std::optional<u64> walks = invocation_.number("walks", 1, kMost);
    const std::optional<u64> length = invocation_.number("steps", 1, kMost);
    if (!is_random && (walks || length)) throw UsageError("--walks and --steps go with --random");
    const SearchOptions& wishes = invocation_.options().search;
    options_ = {invocation_.number("seed", 0, kMost).value_or(options_.seed),
                walks.value_or(std::isfinite(wishes.time_limit) ? ~u64{0} : options_.walks),
                length.value_or(options_.length), wishes.check_deadlock};
    std::vector<std::string> words = invocation_.parsed().unmatched();
    const auto properties = std::stable_partition(
        words.begin(), words.end(), [](const auto& word) { return !is_property_file(word); });
    files_ = as_model({words.begin(), properties});
    const AllocationLimit limit = invocation_.limit_memory();
    read_properties({properties, words.end()});
    stepper_ = invocation_.open(files_, {.is_checked = is_random && !formulas_});
    if (formulas_) stepper_ = watch(std::move(stepper_), *formulas_);
    return is_random ? hunt() : converse();
  }

 private:
  // As for 'check', they take the place of the check for deadlock.
  void read_properties(std::span<const std::string> files) {
    constexpr const char* kReason =
        "a walk can only watch small safety formulas in .mcl files, such as [true* . \"a\"] false";
    if (!invocation_.options().reading.ltl.empty()) {
      throw UsageError(fmt::format("--ltl goes with 'check': {}", kReason));
    }
    for (const std::string& file : files) {
      if (!formulas_) formulas_.emplace(invocation_.make_context({}, {}));
      formulas_->read_file(file);
      if (!can_watch(*formulas_)) {
        throw UsageError(fmt::format("'{}' goes with 'check': {}", file, kReason));
      }
      options_.check_deadlock = false;
    }
  }

  // With --json the dialogue goes to standard error, and the document has only the walk.
  Status converse() {
    Invocation::confirm_start(*stepper_, files_);
    const bool as_json = invocation_.options().json;
    const bool is_scripted = isatty(STDIN_FILENO) == 0;
    Dialogue dialogue(*stepper_, options_, as_json ? invocation_.console().err : out_,
                      invocation_.poll());
    Feed input("-", invocation_.poll());
    invocation_.until_stopped([&] { dialogue.run(input, is_scripted); });
    if (as_json && !dialogue.walk().empty()) {
      write_checks({{"simulation", "simulation", Verdict::kIncomplete,
                     as_trace(*stepper_, dialogue.walk())}});
    }
    const bool has_slipped = is_scripted && dialogue.mistakes() != 0;
    return invocation_.finish(has_slipped ? command::kBadInput : command::kSuccess,
                              {{"verdict", has_slipped ? "error" : "incomplete"}});
  }

  [[nodiscard]] CheckResult failure(u32 number, Counterexample example) const {
    const Check& check = stepper_->checks()[number];
    return {check.name, check.kind, Verdict::kFail, std::move(example), check.assertion};
  }

  std::vector<CheckResult> failures_at_start() {
    std::vector<CheckResult> found;
    for (u32 number = 0; number < stepper_->checks().size(); ++number) {
      const Check& check = stepper_->checks()[number];
      if (!check.fails_at_start) continue;
      if (check.trigger == Check::kGivesUp) {
        invocation_.stop(Stop::kUndecidable, *check.fails_at_start);
      } else {
        found.push_back(failure(number, {.detail = *check.fails_at_start, .has_state = false}));
      }
    }
    return found;
  }

  std::vector<CheckResult> failures_of(Hunt& walks) {
    const Walk walk = walks.retrace();
    Counterexample example = as_trace(*stepper_, walk);
    std::vector<CheckResult> found;
    for (const u32 check : walks.failed()) {
      example.detail = stepper_->describe_failure(check, walk.back().state);
      found.push_back(failure(check, example));
    }
    return found;
  }

  // The checks that a walk can fail.
  [[nodiscard]] std::vector<CheckResult> sought() const {
    std::vector<CheckResult> found;
    for (const Check& check : stepper_->checks()) {
      if (check.trigger == Check::kFault ||
          (check.trigger == Check::kStuck && options_.check_deadlock)) {
        found.push_back({check.name, check.kind, Verdict::kIncomplete, {}, check.assertion});
      }
    }
    return found;
  }

  Status hunt() {
    std::vector<CheckResult> failures = failures_at_start();
    Hunt walks(*stepper_, options_, invocation_.poll());
    if (failures.empty() && !stepper_->initial_states().empty()) {
      invocation_.until_stopped([&] { walks.run(); });
    }
    if (!walks.obstacle().empty()) {
      invocation_.warn("not every step could be listed: " + walks.obstacle());
    }
    // The violation stands, even if a limit then keeps its trace from being made.
    for (const u32 check : walks.failed()) {
      failures.push_back(
          failure(check, {.detail = "a limit left no room for its trace", .has_state = false}));
    }
    if (!walks.failed().empty()) invocation_.until_stopped([&] { failures = failures_of(walks); });
    if (invocation_.options().json) {
      write_checks(failures.empty() ? sought() : failures);
    } else {
      write_text(failures, walks);
    }
    return invocation_.finish(
        failures.empty() ? command::kIncomplete : command::kViolation,
        {{"seed", options_.seed}, {"walks", walks.walks()}, {"steps", walks.steps()}});
  }

  void write_checks(const std::vector<CheckResult>& checks) {
    invocation_.open_member("checks") << '[';
    for (const CheckResult& check : checks) {
      if (&check != checks.data()) out_ << ", ";
      write_check_as_json(check, out_);
    }
    out_ << ']';
  }

  void write_text(const std::vector<CheckResult>& failures, const Hunt& walks) {
    out_ << fmt::format("{}: {}\n", printable(files_[0].string()),
                        failures.empty() ? "incomplete" : "fail");
    for (const CheckResult& check : failures) {
      const Counterexample example = check.counterexample.value_or(Counterexample());
      if (example.has_state && &check == failures.data()) write_steps(example, out_);
      out_ << printable(fmt::format("  '{}' FAILS: {}.", check.name, example.detail)) << '\n';
    }
    if (failures.empty()) {
      for (const CheckResult& check : sought()) {
        out_ << printable(fmt::format("  '{}' failed on no walk.", check.name)) << '\n';
      }
    }
    out_ << fmt::format("{} of {} in all, from seed {}{}\n", counted(walks.walks(), "walk"),
                        counted(walks.steps(), "step"), options_.seed,
                        failures.empty() ? ", found no violation. That proves nothing." : ".");
  }

  Invocation& invocation_;
  std::ostream& out_;
  HuntOptions options_;
  ModelFiles files_;
  std::optional<logic::Specification> formulas_;
  std::unique_ptr<Stepper> stepper_;
};

}  // namespace
}  // namespace statewave::explore

int statewave::run_simulate(std::span<const char* const> arguments, const Console& console) {
  cxxopts::Options options(
      "statewave simulate",
      "Steps through a model in the terminal, or hunts for violations by random walks.\n");
  options.custom_help("FILE [GUIDE] [SAFETY.mcl...] [OPTION...]");
  const auto text = [] { return cxxopts::value<std::string>(); };
  auto add = options.add_options();
  add("random", "Walk at random until a check fails");
  add("seed", "The same seed gives the same walks (default: 1)", text(), "N");
  add("walks", "How many (default: 1000, or until the time limit)", text(), "N");
  add("steps", "The longest walk (default: 1000)", text(), "N");
  borrow_options(options, "", {"no-deadlock", "no-invariant", "no-ltl", "goal"});
  add("ltl", "Refused: only 'check' decides LTL", text(), "FORMULA");
  explore::add_model_options(options);
  return explore::invoke(
      std::move(options),
      "0 a dialogue has ended, 1 a walk found a violation, 2 bad input or usage, 3 the walks found "
      "none, 4 an internal failure.",
      [](explore::Invocation& invocation) { return explore::Simulator(invocation).run(); },
      arguments, console);
}
