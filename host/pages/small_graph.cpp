#include "host/pages/small_graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/csp/compile.hpp"
#include "compiler/languages.hpp"
#include "host/cli/surroundings.hpp"
#include "host/search/tasks.hpp"
#include "host/system/resources.hpp"
#include "host/system/stopwatch.hpp"

namespace statewave {
namespace {

constexpr u64 kMostDrawnStates = 64;
constexpr std::size_t kMostDrawnPairs = 240;
constexpr double kSecondsToDraw = 5;

SmallGraph no_graph(std::string_view reason) {
  return {.remark = fmt::format("The graph is not drawn: {}.", reason)};
}

SmallGraph too_many_states(u64 most) {
  return no_graph(fmt::format("there are more than {} states", most));
}

// Otherwise the counts may be sums, or those of a product with a monitor.
bool counts_are_the_models(const SearchResult& result) {
  return std::ranges::none_of(result.checks, [](const CheckResult& check) {
    return check.counts || check.kind == "formula" || check.kind == "ltl";
  });
}

// The first assertion about a process that fails, or else the first. Sets its line.
const CheckResult* choose_assertion(const std::filesystem::path& path, const SearchResult& result,
                                    ReadContext& context) {
  const std::shared_ptr<csp::Interpreter> script = csp::load(context.read(path), context);
  const CheckResult* chosen = nullptr;
  for (const CheckResult& check : result.checks) {
    if (!check.assertion || check.kind == "formula" || check.kind == "ltl") continue;
    const csp::Assertion& assertion = script->script().assertions.at(*check.assertion);
    if (!assertion.question || assertion.place.source->path() != path) continue;
    if (chosen != nullptr && check.verdict != Verdict::kFail) continue;
    chosen = &check;
    context.settings.assertion_line = assertion.place.line_number();
    if (check.verdict == Verdict::kFail) break;
  }
  return chosen;
}

bool were_read_before(const std::vector<Input>& inputs, const Report& report) {
  return std::ranges::all_of(inputs, [&](const Input& input) {
    return std::ranges::count(report.inputs, input.digest, &Input::digest) != 0;
  });
}

std::size_t count_pairs(const Graph& graph) {
  std::set<std::pair<u32, u32>> pairs;
  for (u32 state = 0; state < graph.states(); ++state) {
    for (const Graph::Edge edge : graph.from(state)) pairs.emplace(state, edge.target);
  }
  return pairs.size();
}

SmallGraph search_small_graph(const Options& options, const Report& report, bool is_script,
                              const std::atomic<bool>* interrupt) {
  const Stopwatch clock;
  const double seconds = std::min(kSecondsToDraw + 2 * report.compile_seconds,
                                  options.search.time_limit - report.total_seconds);
  ReadContext context = plain_context(options);
  context.settings.wants_graph = true;
  context.settings.check_invariant = false;
  context.poll = [&] {
    if (interrupt != nullptr && *interrupt) throw Stopped(Stop::kInterrupt);
    if (clock.seconds() >= seconds) throw Stopped(Stop::kTimeLimit);
  };
  const auto compile = [&](const std::function<void()>& work) {
    const AllocationLimit limit(std::max(memory_left(options), u64{16} << 20));
    work();
  };

  context.settings.is_compositional = false;
  SmallGraph found;
  std::vector<Task> tasks;
  compile([&] {
    const std::filesystem::path& path = options.files.front();
    if (is_script && !context.settings.process)
      found.check = choose_assertion(path, report.search, context);
    tasks = plan_tasks(path, context);
  });
  SearchOptions settings{.engine = engine_options(options, Neighbours()),
                         .max_states = std::min(kMostDrawnStates, options.search.max_states),
                         .keep_going = true,
                         .interrupt = interrupt,
                         .on_graph = [&](StateSpace space) { found.space = std::move(space); }};
  settings.engine.backend = BackendChoice::kCpu;
  settings.engine.cpu.threads = 1;
  const SearchResult result = run_tasks(tasks, {compile, [&](const Model& model, SearchNumber) {
                                                  settings.time_limit = seconds - clock.seconds();
                                                  return search(model, settings);
                                                }});
  if (!were_read_before(context.inputs, report)) return no_graph("its files have changed");
  if (result.stop == Stop::kMaxStates || result.counts.states > settings.max_states)
    return too_many_states(settings.max_states);
  if (result.verdict != Verdict::kPass || !found.space) throw Stopped(result.stop);
  if (count_pairs(found.space->graph) > kMostDrawnPairs)
    return no_graph(fmt::format("it would have more than {} arrows", kMostDrawnPairs));
  if (is_script) {
    found.remark =
        context.settings.assertion_line
            ? fmt::format("Of the process that line {} checks.", *context.settings.assertion_line)
            : fmt::format("Of the process {}.", context.settings.process.value_or("MAIN"));
  }
  return found;
}

}  // namespace

SmallGraph find_small_graph(const Options& options, const Report& report, bool is_script,
                            const std::atomic<bool>* interrupt) try {
  const SearchResult& result = report.search;
  if (result.counts.states == 0) return no_graph("no state was found");
  if (result.counts.states > kMostDrawnStates && counts_are_the_models(result))
    return too_many_states(kMostDrawnStates);
  if (result.stop != Stop::kNone && result.stop != Stop::kViolation)
    return no_graph("the search was cut short");
  return search_small_graph(options, report, is_script, interrupt);
} catch (const Stopped& stopped) {
  return no_graph(stopped.reason == Stop::kTimeLimit ? "listing it takes too long"
                                                     : "its states could not all be listed");
} catch (const std::bad_alloc&) {
  return no_graph("there was no memory to list it");
} catch (const InputError& error) {
  return no_graph(error.what());
}

ReadContext plain_context(const Options& options) {
  ReadContext context;
  context.settings = options.reading;
  context.settings.ltl.clear();
  context.settings.is_fair = context.settings.check_ltl_assertions = false;
  context.search_path = options.search_path;
  context.companions.assign(options.files.begin() + 1, options.files.end());
  std::erase_if(context.companions, is_property_file);
  return context;
}

}  // namespace statewave
