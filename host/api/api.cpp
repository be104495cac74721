#include <algorithm>

#include "compiler/languages.hpp"
#include "host/search/search.hpp"
#include "host/search/tasks.hpp"
#include "host/system/resources.hpp"
#include "host/system/stopwatch.hpp"
#include "statewave/statewave.hpp"

namespace statewave::api {
namespace {

Message message_of(const Diagnostic& diagnostic) {
  return {diagnostic.message, diagnostic.file, diagnostic.line, diagnostic.column};
}

ModelError error_of(const InputError& error) {
  return {render(error.diagnostic()), message_of(error.diagnostic())};
}

Verdict verdict_of(statewave::Verdict verdict) {
  if (verdict == statewave::Verdict::kPass) return Verdict::kPass;
  return verdict == statewave::Verdict::kFail ? Verdict::kFail : Verdict::kIncomplete;
}

Check check_of(CheckResult result) {
  Check check{std::move(result.name), std::move(result.kind), verdict_of(result.verdict)};
  if (!result.counterexample) return check;
  Counterexample& found = *result.counterexample;
  check.initial = std::move(found.initial);
  for (TraceStep& step : found.steps) {
    check.trace.push_back({std::move(step.label), std::move(step.changes)});
  }
  check.loop_start = found.loop_start;
  check.detail = std::move(found.detail);
  return check;
}

void require(bool holds, const char* complaint) {
  if (!holds) throw std::invalid_argument(std::string("statewave::api::") + complaint);
}

ReadSettings settings_for(const LoadOptions& options) {
  require(options.set_size.value_or(1) > 0, "load: set_size must be positive");
  require(options.minint.value_or(0) <= 0, "load: minint must not be above 0");
  require(options.maxint.value_or(0) >= 0, "load: maxint must not be below 0");
  require(!options.process || !options.assertion_line,
          "load: process and assertion_line cannot go together");
  ReadSettings settings;
  settings.defines = options.defines;
  settings.check_invariant = options.check_invariant;
  settings.semantics = options.semantics;
  settings.set_size = options.set_size;
  settings.minint = options.minint;
  settings.maxint = options.maxint;
  settings.goal = options.goal;
  settings.process = options.process;
  settings.assertion_line = options.assertion_line;
  return settings;
}

SearchOptions settings_for(const CheckOptions& options) {
  SearchOptions settings;
  if (options.backend == Backend::kCpu) settings.engine.backend = BackendChoice::kCpu;
  if (options.backend == Backend::kGpu) settings.engine.backend = BackendChoice::kGpu;
  settings.engine.cpu.threads = options.threads != 0 ? options.threads : available_cores();
  settings.engine.device_memory = options.memory.value_or(~u64{0});
  settings.engine.cpu.free_bytes =
      std::min(available_memory() / 10 * 9, options.memory.value_or(~u64{0}));
  settings.max_states = options.max_states.value_or(settings.max_states);
  settings.time_limit = options.time_limit.value_or(settings.time_limit);
  settings.keep_going = options.keep_going;
  settings.check_deadlock = options.check_deadlock;
  settings.check_infinite_activity = options.check_infinite_activity;
  settings.interrupt = options.cancel;
  return settings;
}

}  // namespace

struct Model::Loaded {
  ReadContext context;
  std::vector<Task> tasks;  // They refer to the context.
};

Model::Model(std::unique_ptr<Loaded> loaded) : loaded_(std::move(loaded)) {}
Model::Model(Model&& other) noexcept = default;
Model& Model::operator=(Model&& other) noexcept = default;
Model::~Model() = default;

Model load(const std::filesystem::path& file, const LoadOptions& options) try {
  u32 guides = 0;
  for (const std::filesystem::path& companion : options.companions) {
    require(is_property_file(companion) || (goes_with(file, companion) && ++guides == 1),
            "load: these companions cannot go with the model");
  }
  auto loaded = std::make_unique<Model::Loaded>();
  loaded->context.settings = settings_for(options);
  loaded->context.companions = options.companions;
  loaded->context.search_path = options.search_path;
  loaded->tasks = plan_tasks(file, loaded->context);
  return Model(std::move(loaded));
} catch (const InputError& error) {
  throw error_of(error);
}

// Unlike the program, this sets no AllocationLimit: it would bind the caller's other threads too.
Result check(Model model, const CheckOptions& options) try {
  require(model.loaded_ != nullptr, "check: the model has been moved from");
  ReadContext& context = model.loaded_->context;
  const SearchOptions settings = settings_for(options);
  const Stopwatch clock;
  context.poll = [&] {
    if (options.cancel != nullptr && *options.cancel) throw Stopped(Stop::kInterrupt);
    if (clock.seconds() >= settings.time_limit) throw Stopped(Stop::kTimeLimit);
  };
  const auto explore = [&](const statewave::Model& packed, SearchNumber /*number*/) {
    SearchOptions remaining = settings;
    remaining.time_limit -= clock.seconds();
    SearchResult found = search(packed, remaining);
    if (packed.network.evaluator) packed.network.evaluator->add_warnings(context);
    return found;
  };
  SearchResult found =
      run_tasks(model.loaded_->tasks, {[](const std::function<void()>& work) { work(); }, explore});
  Result result{verdict_of(found.verdict), found.stop == Stop::kNone, found.resources.on_gpu,
                found.counts.states,       found.counts.transitions,  found.counts.depth};
  for (CheckResult& made : found.checks) result.checks.push_back(check_of(std::move(made)));
  for (const Diagnostic& warning : context.warnings) result.warnings.push_back(message_of(warning));
  return result;
} catch (const InputError& error) {
  throw error_of(error);
}

const char* version() {
  return STATEWAVE_VERSION;
}

}  // namespace statewave::api
