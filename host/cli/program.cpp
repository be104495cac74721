#include "host/cli/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <new>
#include <sstream>
#include <utility>

#include "compiler/generators.hpp"
#include "compiler/languages.hpp"
#include "host/checkpoint/outcome.hpp"
#include "host/cli/surroundings.hpp"
#include "host/pages/outputs.hpp"
#include "host/ranks/member.hpp"
#include "host/ranks/team_engine.hpp"
#include "host/report/export.hpp"
#include "host/report/progress.hpp"
#include "host/report/report.hpp"
#include "host/search/tasks.hpp"
#include "host/system/resources.hpp"
#include "host/system/stopwatch.hpp"

namespace statewave {
namespace {

constexpr int kExitFailure = 4;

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

Numbers describe_command(std::span<const char* const> arguments) {
  Numbers numbers;
  for (const char* argument : arguments.subspan(1)) put_bytes(numbers, argument);
  return numbers;
}

// Only rank 0 reads a model. Its verdict must not pass for that of a command that another was
// given.
void confirm_same_command(Transport& ranks, std::span<const char* const> arguments) {
  bool is_same = true;
  for (u32 rank = 1; rank < ranks.rank().count; ++rank) {
    Numbers command;
    ranks.receive(rank, command);
    is_same &= command == describe_command(arguments);
  }
  if (!is_same) throw UsageError("the ranks share one search, so all need the same arguments");
}

int serve_rank(Transport& ranks, std::span<const char* const> arguments, const Console& console) {
  const Numbers command = describe_command(arguments);
  ranks.post(0, command);
  ranks.finish();
  const auto options = [&] { return engine_options(parse_options(arguments), ranks.neighbours()); };
  return Member(ranks, options, console.interrupt).serve();
}

class Run {
 public:
  Run(const Console& console, Transport* ranks) : console_(console), ranks_(ranks) {}

  int execute(std::span<const char* const> arguments) {
    void (*write)(const Report&, std::ostream&) = write_text;
    json_ = wants_json(arguments);
    try {
      if (ranks_ != nullptr) confirm_same_command(*ranks_, arguments);
      const Options options = parse_options(arguments);
      json_ = options.json;
      context_.search_path = options.search_path;
      context_.settings = options.reading;
      report_.is_compositional = options.reading.is_compositional;
      if (options.command == Options::kPrint) {
        console_.out << options.text;
        return finish(0);
      }
      if (!options.report.empty() || !options.traces.empty()) outputs_.emplace(options);
      if (options.command == Options::kParse || options.command == Options::kEval ||
          options.command == Options::kEnvironment) {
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
    report_.outline = std::move(context_.outline);
    report_.total_seconds = clock_.seconds();
    report_.peak_bytes = peak_resident_bytes();
    const std::string written = write_outputs();
    (json_ ? write_json : write)(report_, console_.out);
    if (!json_) console_.out << written;
    return finish(status_.value_or(static_cast<int>(report_.search.verdict)));
  }

 private:
  // The input is read with at least this much, so that a tiny --memory still gets its messages.
  static constexpr u64 kLeastCompileBytes = u64{16} << 20;

  template <class Work>
  std::invoke_result_t<Work> within_limits(const Options& options, const Work& work) {
    report_.file = options.files.front().string();
    report_.search.resources.memory_budget = std::max(memory_left(options), kLeastCompileBytes);
    context_.poll = [this, seconds = options.search.time_limit] {
      if (console_.interrupt != nullptr && *console_.interrupt) throw Stopped(Stop::kInterrupt);
      if (clock_.seconds() >= seconds) throw Stopped(Stop::kTimeLimit);
    };
    const AllocationLimit limit(report_.search.resources.memory_budget);
    return work();
  }

  void read(const Options& options) {
    for (auto file = options.files.begin(); file != options.files.end();) {
      const std::filesystem::path& model = *file++;
      context_.companions.clear();
      if (file != options.files.end() && goes_with(model, *file)) context_.companions = {*file++};
      if (options.command == Options::kParse) {
        parse_file(model, context_);
      } else if (options.command == Options::kEnvironment) {
        std::istringstream lines(print_environment(model, context_));
        for (std::string line; std::getline(lines, line);) report_.values.push_back(line);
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
    if (outputs_)
      within_limits(options, [&] { outputs_->study_model(context_.inputs, context_.poll); });
    if (!options.checkpoint.empty()) {
      checkpoint_.emplace(options.checkpoint, Subject{context_.inputs, telling_options(options)},
                          options.checkpoint_interval, [this](std::string text) {
                            show({Diagnostic::kWarning, std::move(text)});
                          });
    }
    if (tasks.empty()) report_.model.emplace();
    report_.search.resources.on_gpu = options.search.engine.backend == BackendChoice::kGpu;
    SearchResult result = run_tasks(
        tasks,
        {[&](const std::function<void()>& work) { compile(options, work); },
         [&](const Model& model, SearchNumber number) { return settle(options, model, number); }});
    if (result.resources.processor.empty()) {
      result.resources.memory_budget = report_.search.resources.memory_budget;
    }
    report_.search = std::move(result);
    report_.compile_seconds = clock_.seconds() - report_.search_seconds;
    if (options.command == Options::kCheck && !tasks.empty() && report_.search.checks.empty() &&
        report_.search.verdict == Verdict::kPass) {
      show({Diagnostic::kWarning, "the options leave nothing to check"});
    }
    if (space_ && report_.search.verdict == Verdict::kPass) {
      report_.search.verdict = Verdict::kIncomplete;
      report_.written = within_limits(options, [&] {
        for (std::string& warning : idle_hiding(options.hidden, space_->labels)) {
          show({Diagnostic::kWarning, std::move(warning)});
        }
        hide(*space_, options.hidden);
        return export_graph(std::move(*space_), options.reduction, options.output, context_.poll);
      });
      report_.search.verdict = Verdict::kPass;
    }
  }

  void compile(const Options& options, const std::function<void()>& work) {
    const bool was_unbroken = std::exchange(is_unbroken_, false);
    within_limits(options, work);
    is_unbroken_ = was_unbroken;
  }

  // Searches, unless the checkpoint has the outcome already.
  SearchResult settle(const Options& options, const Model& model, SearchNumber number) {
    show_warnings();
    const std::string name = fmt::format("search-{}-{}", number.task, number.round);
    Archive* const archive = checkpoint_ && is_unbroken_ ? &*checkpoint_ : nullptr;
    std::optional<Outcome> outcome =
        archive != nullptr ? find_outcome(*archive, name, model.network) : std::nullopt;
    // An earlier release left out the machine's LTL assertions.
    if (outcome && model.network.specification &&
        std::ranges::none_of(outcome->result.checks, [](const CheckResult& check) {
          return check.kind == "ltl" || check.kind == "tctl" || check.kind == "formula";
        })) {
      outcome.reset();
    }
    if (!outcome) {
      if (model.network.deepen) is_unbroken_ = false;
      SearchResult result = explore(options, model, archive, name);
      if (model.network.evaluator) model.network.evaluator->add_warnings(context_);
      ModelSummary summary = summarise(model, result);
      outcome = {std::move(result), std::move(summary), std::move(context_.warnings)};
      if (archive != nullptr && outcome->result.is_final) {
        is_unbroken_ = true;
        if (options.command != Options::kExport)
          save_outcome(*archive, name, model.network, *outcome);
      }
    }
    context_.warnings = std::move(outcome->warnings);
    const u64 states = outcome->result.counts.states;
    if (!report_.model || states >= most_states_) report_.model = std::move(outcome->model);
    most_states_ = std::max(most_states_, states);
    return std::move(outcome->result);
  }

  SearchResult explore(const Options& options, const Model& model, Archive* archive,
                       const std::string& name) {
    const double start = clock_.seconds();
    ProgressDisplay display(console_.err, console_.columns);
    SearchOptions settings = options.search;
    settings.engine =
        engine_options(options, ranks_ != nullptr ? ranks_->neighbours() : Neighbours());
    if (ranks_ != nullptr) {
      settings.make_engine = std::bind_front(make_team_engine, std::ref(*ranks_));
      settings.gathering_bytes = memory_left(options);
    }
    settings.checkpoint = archive;
    settings.checkpoint_name = name;
    // A later run may ask for a report of an outcome that the checkpoint has.
    settings.lists_fired = !options.report.empty() || archive != nullptr;
    settings.time_limit -= start;
    settings.interrupt = console_.interrupt;
    settings.on_progress = [&](const Progress& progress) {
      display.update(progress, clock_.seconds());
    };
    if (options.command == Options::kExport)
      settings.on_graph = [this](StateSpace space) { space_ = std::move(space); };
    SearchResult result = search(model, settings);
    report_.search_seconds += clock_.seconds() - start;
    return result;
  }

  // Returns a line for each file. One that cannot be written spoils a pass, but hides no violation.
  std::string write_outputs() {
    std::string lines;
    const auto on_written = [&](const std::filesystem::path& path, const std::string& content) {
      lines += printable(fmt::format("{}: {}", content, path.string())) + '\n';
    };
    const auto on_problem = [this](const Diagnostic& problem) {
      if (problem.severity == Diagnostic::kError && report_.search.verdict == Verdict::kPass) {
        fail(problem);
      } else {
        show(problem);
      }
    };
    if (outputs_) outputs_->write(report_, {on_written, on_problem}, console_.interrupt);
    return lines;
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
  Transport* ranks_;  // Null in a run of one process.
  Stopwatch clock_;
  ReadContext context_;
  bool json_ = false;
  Report report_;
  u64 most_states_ = 0;  // The report describes the model of the largest search.
  std::optional<Archive> checkpoint_;
  // A script's tasks share their numbering. Once one has not been compiled as far as in an unbroken
  // run, the later ones are other networks than the checkpoint's, and go without it.
  bool is_unbroken_ = true;
  std::optional<StateSpace> space_;
  std::optional<Outputs> outputs_;
  std::optional<int> status_;  // Where it is not that of the verdict.
};

}  // namespace

int run_program(std::span<const char* const> arguments, const Console& console) {
  std::unique_ptr<Transport> ranks;
  try {
    ranks = join_ranks();
  } catch (const InputError& error) {
    console.err << render(error.diagnostic());
    return static_cast<int>(Verdict::kError);
  }
  return ranks ? run_as_rank(arguments, console, *ranks) : Run(console, nullptr).execute(arguments);
}

int run_as_rank(std::span<const char* const> arguments, const Console& console, Transport& ranks) {
  if (ranks.rank().number != 0) return serve_rank(ranks, arguments, console);
  const int status = Run(console, &ranks).execute(arguments);
  dismiss_ranks(ranks, status);
  return status;
}

}  // namespace statewave
