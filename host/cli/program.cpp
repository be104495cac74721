#include "host/cli/program.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "compiler/languages.hpp"
#include "host/cli/options.hpp"
#include "host/report/export.hpp"
#include "host/report/progress.hpp"
#include "host/report/report.hpp"
#include "host/search/tasks.hpp"
#include "host/system/resources.hpp"
#include "host/system/stopwatch.hpp"

namespace statewave {
namespace {

constexpr int kExitFailure = 4;

// What this process may still take on the host. A tenth of what is free is left to the system.
u64 memory_left(const Options& options) {
  const u64 free = available_memory() / 10 * 9;
  if (!options.memory) return free;
  return std::min(free, *options.memory - std::min(*options.memory, resident_bytes()));
}

ModelSummary summarise(const Model& model, const SearchResult& result) {
  const Network& network = model.network;
  const Evaluator* evaluator = network.evaluator.get();
  ModelSummary summary{
      .bits = evaluator != nullptr ? result.evaluation.state_bits : model.layout.bits,
      .rules = evaluator != nullptr ? evaluator->chains().size() - 1 : network.rules.size(),
      .tables = evaluator != nullptr ? evaluator->chains().back() : network.tables.size(),
      .has_evaluator = evaluator != nullptr};
  for (u32 slot = 0; slot < network.slots.size(); ++slot) {
    summary.components.push_back({network.slots[slot].name, evaluator != nullptr
                                                                ? evaluator->count_values(slot)
                                                                : network.slots[slot].size});
  }
  return summary;
}

class Run {
 public:
  explicit Run(const Console& console) : console_(console) {}

  int execute(std::span<const char* const> arguments) {
    void (*write)(const Report&, std::ostream&) = write_text;
    json_ = wants_json(arguments);
    try {
      const Options options = parse_options(arguments);
      json_ = options.json;
      context_.search_path = options.search_path;
      context_.settings = options.reading;
      if (options.command == Options::kPrint) {
        console_.out << options.text;
        return finish(0);
      }
      if (options.command == Options::kParse || options.command == Options::kEval) {
        within_limits(options, [&] { read(options); });
        write = write_values;
      } else {
        check(options);
        if (options.command == Options::kInfo) write = write_info;
      }
    } catch (const UsageError& error) {
      fail({.message = error.what()});
    } catch (const InputError& error) {
      fail(error.diagnostic());
    } catch (const std::bad_alloc&) {
      report_.search.stop = Stop::kMemory;
    } catch (const Stopped& stopped) {
      report_.search.stop = stopped.reason;
    } catch (const DeviceError& error) {
      fail({.message = error.what()}, kExitFailure);
    } catch (const std::exception& error) {
      fail({.message = std::string("internal failure: ") + error.what()}, kExitFailure);
    }
    show_warnings();
    report_.inputs = context_.inputs;
    report_.total_seconds = clock_.seconds();
    report_.peak_bytes = peak_resident_bytes();
    (json_ ? write_json : write)(report_, console_.out);
    return finish(status_.value_or(static_cast<int>(report_.search.verdict)));
  }

 private:
  // The input is read with at least this much, so that a tiny --memory still gets its messages.
  static constexpr u64 kLeastCompileBytes = u64{16} << 20;

  template <class Work>
  std::invoke_result_t<Work> within_limits(const Options& options, const Work& work) {
    report_.file = options.files.front().string();
    report_.search.memory_budget = std::max(memory_left(options), kLeastCompileBytes);
    context_.poll = [this, seconds = options.search.time_limit] {
      if (console_.interrupt != nullptr && *console_.interrupt) throw Stopped(Stop::kInterrupt);
      if (clock_.seconds() >= seconds) throw Stopped(Stop::kTimeLimit);
    };
    const AllocationLimit limit(report_.search.memory_budget);
    return work();
  }

  void read(const Options& options) {
    for (auto file = options.files.begin(); file != options.files.end();) {
      const std::filesystem::path& model = *file++;
      context_.companions.clear();
      if (file != options.files.end() && goes_with(model, *file)) context_.companions = {*file++};
      if (options.command == Options::kParse) {
        parse_file(model, context_);
      } else {
        report_.values = evaluate_in_file(model, options.text, context_);
      }
    }
    report_.search.verdict = Verdict::kPass;
  }

  void check(const Options& options) {
    context_.companions.assign(options.files.begin() + 1, options.files.end());
    const std::vector<Task> tasks =
        within_limits(options, [&] { return plan_tasks(options.files.front(), context_); });
    if (tasks.empty()) report_.model.emplace();
    report_.search.on_gpu = options.search.engine.backend == BackendChoice::kGpu;
    SearchResult result =
        run_tasks(tasks, {[&](const std::function<void()>& work) { within_limits(options, work); },
                          [&](const Model& model) { return explore(options, model); }});
    if (result.processor.empty()) result.memory_budget = report_.search.memory_budget;
    report_.search = std::move(result);
    report_.compile_seconds = clock_.seconds() - report_.search_seconds;
    if (space_ && report_.search.verdict == Verdict::kPass) {
      report_.search.verdict = Verdict::kIncomplete;
      report_.written = within_limits(options, [&] {
        return export_graph(std::move(*space_), options.reduction, options.output, context_.poll);
      });
      report_.search.verdict = Verdict::kPass;
    }
  }

  SearchResult explore(const Options& options, const Model& model) {
    show_warnings();
    const double start = clock_.seconds();
    ProgressDisplay display(console_.err, console_.columns);
    SearchOptions settings = options.search;
    settings.engine.cpu.free_bytes = memory_left(options);
    if (options.memory) settings.engine.device_memory = *options.memory;
    settings.time_limit -= start;
    settings.interrupt = console_.interrupt;
    settings.on_progress = [&](const Progress& progress) {
      display.update(progress, clock_.seconds());
    };
    if (options.command == Options::kExport)
      settings.on_graph = [this](StateSpace space) { space_ = std::move(space); };
    SearchResult result = search(model, settings);
    report_.search_seconds += clock_.seconds() - start;
    if (!report_.model || result.counts.states >= most_states_)
      report_.model = summarise(model, result);
    most_states_ = std::max(most_states_, result.counts.states);
    if (model.network.evaluator) model.network.evaluator->add_warnings(context_);
    return result;
  }

  void show(const Diagnostic& diagnostic) {
    console_.err << render(diagnostic);
    report_.diagnostics.push_back(diagnostic);
  }

  void show_warnings() {
    for (const Diagnostic& warning : std::exchange(context_.warnings, {})) show(warning);
  }

  void fail(const Diagnostic& error, std::optional<int> status = std::nullopt) {
    show(error);
    report_.search.verdict = Verdict::kError;
    status_ = status;
  }

  // A verdict that nobody could read is no pass.
  [[nodiscard]] int finish(int status) const {
    if (console_.out << std::flush) return status;
    console_.err << render({.message = "the result could not be written to standard output"});
    return kExitFailure;
  }

  const Console& console_;
  Stopwatch clock_;
  ReadContext context_;
  bool json_ = false;
  Report report_;
  u64 most_states_ = 0;  // The report describes the model of the largest search.
  std::optional<StateSpace> space_;
  std::optional<int> status_;  // Where it is not that of the verdict.
};

}  // namespace

int run_program(std::span<const char* const> arguments, const Console& console) {
  return Run(console).execute(arguments);
}

}  // namespace statewave
