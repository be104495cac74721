#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ctime>
#include <utility>

#include "host/pages/letters.hpp"
#include "host/pages/trace_formats.hpp"

namespace statewave {
namespace {

using NameSet = std::set<std::string, std::less<>>;

Assignments only_those(Assignments values, const NameSet& names) {
  std::erase_if(values, [&](const auto& value) { return !names.contains(value.first); });
  return values;
}

std::string prob_object(const Assignments& values) {
  std::vector<std::string> members;
  members.reserve(values.size());
  for (const auto& [name, value] : values)
    members.push_back(fmt::format("{}: {}", json_string(name), json_string(value)));
  return fmt::format("{{{}}}", fmt::join(members, ", "));
}

struct ProbTransition {
  std::string name;
  Assignments changed;
  Assignments parameters;
  Assignments results;
  std::vector<std::string> unchanged;  // In quotes.

  [[nodiscard]] std::string text() const {
    return fmt::format(R"({{"name": {}, "params": {}, "results": {}, "destState": {}, )"
                       R"("destStateNotChanged": [{}], "preds": []}})",
                       json_string(name), prob_object(parameters), prob_object(results),
                       prob_object(changed), fmt::join(unchanged, ", "));
  }
};

ProbTransition transition_of(const MachineOutline::Call& call, const TraceStep& step,
                             const MachineOutline& machine) {
  ProbTransition transition{call.name, only_those(step.changes, machine.variables)};
  auto field = call.fields.begin();
  for (const MachineOutline::Parameter& parameter : call.signature->parameters)
    transition.parameters.emplace_back(parameter.name, *field++);
  for (const std::string& result : call.signature->results)
    transition.results.emplace_back(result, *field++);
  for (const std::string& name : machine.variables) {
    if (std::ranges::count(step.changes, name, &Assignments::value_type::first) == 0)
      transition.unchanged.push_back(json_string(name));
  }
  return transition;
}

}  // namespace

// Version 1 needs no description of the machine, and later versions of ProB 2 convert it.
void write_prob2trace(const Exhibit& exhibit, const MachineOutline& machine, const TextSink& sink) {
  const Counterexample& trace = *exhibit.trace;
  sink(fmt::format(
      "{{\n  \"metadata\": {{\"fileType\": \"Trace\", \"formatVersion\": 1, \"creator\": \"{}\", "
      "\"savedAt\": \"{:%Y-%m-%dT%H:%M:%S}Z\", \"modelName\": {}}},\n  \"transitionList\": [",
      kTraceSignature, fmt::gmtime(std::time(nullptr)), json_string(machine.name)));
  std::size_t written = 0;
  const auto add = [&](const ProbTransition& transition) {
    sink(written++ == 0 ? "\n    " : ",\n    ");
    sink(transition.text());
  };
  if (machine.has_set_up) {
    std::map<std::string, std::string> constants(machine.defined.begin(), machine.defined.end());
    for (const auto& [name, value] : only_those(trace.initial, machine.constants))
      constants[name] = value;
    add({"$setup_constants", {constants.begin(), constants.end()}});
  }
  add({"$initialise_machine", only_those(trace.initial, machine.variables)});
  std::string description = exhibit.description();
  for (std::size_t i = 0; i < trace.steps.size(); ++i) {
    if (i == trace.loop_start)
      description += fmt::format(" All but the first {} transitions repeat for ever.", written);
    if (const auto call = machine.find_call(trace.steps[i].label))
      add(transition_of(*call, trace.steps[i], machine));
  }
  sink(fmt::format("\n  ],\n  \"description\": {}\n}}\n", json_string(description)));
}

}  // namespace statewave
