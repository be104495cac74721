#include "host/explore/commands/invocation.hpp"

#include "compiler/languages.hpp"
#include "host/cli/surroundings.hpp"
#include "host/report/progress.hpp"
#include "host/search/tasks.hpp"

namespace statewave::explore {
namespace {

// With this much, a tiny --memory still gets its messages.
constexpr u64 kLeastBytes = u64{16} << 20;

[[noreturn]] void refuse_start(const ModelFiles& files, const std::string& reason) {
  Source(files.front(), "").fail(0, "the model cannot start: " + reason);
}

std::string words_for(Stop stop, const std::string& obstacle) {
  switch (stop) {
    case Stop::kMaxStates:
      return "stopped by --max-states";
    case Stop::kTimeLimit:
      return "stopped by --time-limit";
    case Stop::kInterrupt:
      return "interrupted";
    case Stop::kUndecidable:
      return "cannot decide: " + obstacle;
    default:
      return obstacle.empty() ? "out of memory" : "out of memory; " + obstacle;
  }
}

}  // namespace

ModelFiles as_model(std::span<const std::string> words) {
  const ModelFiles files(words.begin(), words.end());
  if (files.empty() || files.front().empty()) throw UsageError("a model file is missing");
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (is_property_file(files[i])) {
      throw UsageError(fmt::format("'{}' goes with 'check'", words[i]));
    }
    if (i > 1 || (i == 1 && !goes_with(files[0], files[1]))) {
      throw UsageError(fmt::format("'{}' cannot go with '{}'", words[i], words[0]));
    }
  }
  return files;
}

void add_model_options(cxxopts::Options& options) {
  borrow_options(options, "Limit", {"memory", "time-limit"});
  borrow_options(
      options, "Model",
      {"search-path", "define", "set-size", "minint", "maxint", "undefined-guards", "semantics"});
  options.add_options("Model")("process", "CSP-M: this process (default: MAIN)",
                               cxxopts::value<std::string>(), "NAME")(
      "assertion-line", "CSP-M: the process that the assertion on this line is about",
      cxxopts::value<std::string>(), "N");
}

void add_search_options(cxxopts::Options& options) {
  borrow_options(options, "Limit", {"backend", "threads", "spill", "max-states"});
}

Invocation::Invocation(const cxxopts::ParseResult& parsed, const Console& console)
    : parsed_(parsed), console_(console) {
  for (const cxxopts::KeyValue& option : parsed.arguments()) read_option(option, options_);
  if (options_.reading.process && options_.reading.assertion_line) {
    throw UsageError("--process and --assertion-line cannot go together");
  }
}

std::vector<cxxopts::KeyValue> Invocation::given(std::string_view name) const {
  std::vector<cxxopts::KeyValue> found;
  std::ranges::copy_if(parsed_.arguments(), std::back_inserter(found),
                       [&](const cxxopts::KeyValue& option) { return option.key() == name; });
  return found;
}

std::optional<u64> Invocation::number(std::string_view name, std::int64_t least,
                                      std::int64_t most) const {
  std::optional<u64> last;
  for (const cxxopts::KeyValue& option : given(name)) {
    last = integer(option, least, most, fmt::format("a whole number from {} to {}", least, most));
  }
  return last;
}

std::function<void()> Invocation::poll() const {
  return [this] {
    if (console_.interrupt != nullptr && *console_.interrupt) throw Stopped(Stop::kInterrupt);
    if (clock_.seconds() >= options_.search.time_limit) throw Stopped(Stop::kTimeLimit);
  };
}

AllocationLimit Invocation::limit_memory() const {
  return AllocationLimit(std::max(memory_left(options_), kLeastBytes));
}

ReadContext& Invocation::make_context(const ModelFiles& files, const ReadSettings& settings) {
  ReadContext& context = contexts_.emplace_back();
  context.settings = settings;
  if (!files.empty()) context.companions.assign(files.begin() + 1, files.end());
  context.search_path = options_.search_path;
  context.poll = poll();
  return context;
}

StateSpace Invocation::list_states(const ModelFiles& files, const ReadSettings& settings) {
  ReadContext& context = make_context(files, settings);
  context.settings.wants_graph = true;
  context.settings.check_invariant = context.settings.check_ltl_assertions = false;
  const auto compile = [this](const std::function<void()>& work) {
    const AllocationLimit limit = limit_memory();
    work();
  };
  StateSpace space;
  const auto explore = [&](const Model& model, SearchNumber) {
    show_warnings();
    space = {};
    ProgressDisplay display(console_.err, console_.columns);
    SearchOptions wishes = options_.search;
    wishes.engine = engine_options(options_, {});
    wishes.keep_going = true;
    wishes.time_limit -= clock_.seconds();
    wishes.interrupt = console_.interrupt;
    wishes.on_progress = [&](const Progress& done) { display.update(done, clock_.seconds()); };
    wishes.on_graph = [&](StateSpace found) { space = std::move(found); };
    SearchResult result = search(model, wishes);
    if (model.network.evaluator) model.network.evaluator->add_warnings(context);
    return result;
  };
  std::vector<Task> tasks;
  compile([&] { tasks = plan_tasks(files.front(), context); });
  const SearchResult result = run_tasks(tasks, {compile, explore});
  show_warnings();
  for (const CheckResult& check : result.checks) {
    if (check.counterexample) refuse_start(files, check.counterexample->detail);
  }
  if (result.verdict != Verdict::kPass) {
    obstacle_ = result.obstacle;
    throw Stopped(result.stop);
  }
  if (space.initial_states == 0) refuse_start(files, "it has no initial state");
  return space;
}

std::unique_ptr<Stepper> Invocation::open(const ModelFiles& files, const Part& part) {
  ReadContext& context = make_context(files, options_.reading);
  context.settings.check_ltl_assertions &= part.is_checked;
  auto stepper = open_stepper(files.front(), context, part);
  show_warnings();
  return stepper;
}

void Invocation::confirm_start(const Stepper& stepper, const ModelFiles& files) {
  if (!stepper.initial_states().empty()) return;
  for (const Check& check : stepper.checks()) {
    if (check.fails_at_start) refuse_start(files, *check.fails_at_start);
  }
  refuse_start(files, "it has no initial state");
}

void Invocation::warn(std::string message) {
  const Diagnostic warning{Diagnostic::kWarning, std::move(message)};
  console_.err << render(warning);
  diagnostics_.push_back(command::json_of(warning));
}

void Invocation::show_warnings() {
  for (ReadContext& context : contexts_) {
    for (const Diagnostic& warning : std::exchange(context.warnings, {})) {
      console_.err << render(warning);
      diagnostics_.push_back(command::json_of(warning));
    }
  }
}

std::ostream& Invocation::open_member(std::string_view name) {
  if (!std::exchange(has_opened_, true)) console_.out << "{\n  \"format\": 1";
  return console_.out << ",\n  \"" << name << "\": ";
}

void Invocation::stop(Stop reason, std::string obstacle) {
  stop_ = reason;
  if (!obstacle.empty()) obstacle_ = std::move(obstacle);
}

void Invocation::until_stopped(const std::function<void()>& work) {
  try {
    work();
  } catch (const Stopped& stopped) {
    stop(stopped.reason == Stop::kNone ? Stop::kMemory : stopped.reason);
  } catch (const std::bad_alloc&) {
    stop(Stop::kMemory);
  }
}

Status Invocation::finish(Status status, const Json& members) {
  if (stop_ != Stop::kNone && status == command::kSuccess) status = command::kIncomplete;
  if (!options_.json) {
    if (stop_ != Stop::kNone) {
      console_.out << std::flush;
      console_.err << printable(fmt::format("incomplete: {}", words_for(stop_, obstacle_))) << '\n';
    }
    return status;
  }
  Json rest{{"verdict", command::verdict_of(status)}};
  if (stop_ != Stop::kNone) rest["stopped"] = name_of(stop_);
  if (!obstacle_.empty()) rest["obstacle"] = obstacle_;
  rest.update(members);
  rest["seconds"] = {{"total", clock_.seconds()}};
  rest["peak_bytes"] = peak_resident_bytes();
  rest["diagnostics"] = diagnostics_;
  for (const auto& member : rest.items()) {
    open_member(member.key()) << member.value().dump(-1, ' ', false,
                                                     Json::error_handler_t::replace);
  }
  console_.out << "\n}\n";
  return status;
}

int invoke(cxxopts::Options options, std::string_view statuses,
           const std::function<Status(Invocation&)>& run, std::span<const char* const> arguments,
           const Console& console) {
  const std::vector<std::string> words = spell_out(arguments);
  std::vector<const char*> texts(words.size());
  std::ranges::transform(words, texts.begin(), &std::string::c_str);
  const auto run_within_limits = [&](const cxxopts::ParseResult& parsed) {
    Invocation invocation(parsed, console);
    std::optional<Status> status;
    invocation.until_stopped([&] { status = run(invocation); });
    return status ? *status : invocation.finish(command::kIncomplete);
  };
  return command::execute({std::move(options), statuses, run_within_limits}, texts, console);
}

}  // namespace statewave::explore
