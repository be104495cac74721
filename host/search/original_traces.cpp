#include "host/search/original_traces.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "compiler/compositional/reduction.hpp"
#include "compiler/logic/monitor.hpp"
#include "compiler/network/interpret.hpp"
#include "host/search/trace.hpp"

namespace statewave {
namespace {

using compositional::Path;

// It leaves out the monitor.
Path path_of(const Network& reduced, const Counterexample& example) {
  std::map<std::string, std::size_t> slots;
  Path path{.states = {{}}, .loop_start = example.loop_start};
  for (const auto& [name, value] : example.initial) {
    slots.emplace(name, slots.size());
    path.states[0].push_back(static_cast<u32>(std::stoul(value)));
  }
  for (const TraceStep& step : example.steps) {
    path.labels.push_back(reduced.labels.find(step.label).value_or(0));
    Valuation next = path.states.back();
    for (const auto& [name, value] : step.changes)
      next[slots.at(name)] = static_cast<u32>(std::stoul(value));
    path.states.push_back(std::move(next));
  }
  return path;
}

std::string loop_steps(const Path& path) {
  const std::size_t first = path.loop_start.value_or(0) + 1;
  return first == path.labels.size() ? fmt::format("step {} ", first)
                                     : fmt::format("steps {} to {} ", first, path.labels.size());
}

// `check` is null for a property.
Counterexample lift_trace(const Network& reduced, const Check* check,
                          const Counterexample& example) {
  const Path own = path_of(reduced, example);
  Valuation last = own.states.back();
  last.resize(reduced.slots.size());
  const u32 number = check != nullptr ? static_cast<u32>(check - reduced.checks.data()) : 0;
  compositional::Reduction::Ending ending;
  if (check != nullptr && check->trigger == Check::kFault) ending.fault = number;
  ending.settles =
      example.detail != logic::Monitor::kDetail && offered_labels(reduced, last).empty();
  const std::optional<Path> path = reduced.reduction->lift(own, ending);
  if (!path)
    return {.detail = "its trace is too long to show in the model's own events",
            .has_state = false};

  const Model& original = reduced.reduction->original();
  if (check != nullptr) {
    std::vector<State> states;
    states.reserve(path->states.size());
    for (const Valuation& values : path->states) states.push_back(original.layout.pack(values));
    return explain(original, number, states);
  }
  Counterexample lifted = replay_run(original.network, nullptr, path->labels,
                                     [&](std::size_t i) { return path->states[i]; });
  lifted.loop_start = path->loop_start;
  lifted.detail = example.detail;
  if (const std::size_t at = lifted.detail.find(loop_steps(own));
      own.loop_start && at != std::string::npos)
    lifted.detail.replace(at, loop_steps(own).size(), loop_steps(*path));
  return lifted;
}

}  // namespace

void show_original_traces(const Network& reduced, std::vector<CheckResult>& checks) {
  for (CheckResult& result : checks) {
    std::optional<Counterexample>& example =
        result.counterexample ? result.counterexample : result.witness;
    if (!example || !example->has_state) continue;
    const auto check = std::ranges::find_if(reduced.checks, [&](const Check& own) {
      return !own.is_monitored && own.name == result.name && own.kind == result.kind;
    });
    try {
      example = lift_trace(reduced, check == reduced.checks.end() ? nullptr : &*check, *example);
    } catch (const std::bad_alloc&) {
      example.reset();
    }
  }
}

}  // namespace statewave
