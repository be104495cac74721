#include "host/search/trace.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>
#include <utility>

#include "compiler/network/interpret.hpp"
#include "compiler/store/sorted.hpp"
#include "host/search/folded_states.hpp"

namespace statewave {
namespace {

constexpr std::size_t kItemsInDetail = 6;

void confirm(bool condition, const char* what) {
  if (!condition) throw std::logic_error(std::string("a trace does not replay: ") + what);
}

std::pair<std::string, std::string> assignment(const Slot& slot, u32 value) {
  return {slot.name, slot.show ? slot.show(value) : std::to_string(value)};
}

// The least label and target of a transition from `source`: of those to `target`, if that is given.
std::pair<u32, State> least_step(const Model& model, const State& source, const State* target) {
  std::pair<u32, State> least{model.network.labels.size(), {}};
  PlainWorkspace space{source, {}};
  for_each_successor(model.tables.view(), space, [&](u32 label) {
    if (target == nullptr || space.to == *target) least = std::min(least, {label, space.to});
    return true;
  });
  confirm(!least.second.empty(), "no transition joins two of its states");
  return least;
}

std::string describe_refusal(const Network& network, const Demands& demands, const Valuation& state,
                             bool is_nondeterminism) {
  const std::vector<u32> offered = offered_labels(network, state);
  const std::optional<Demands::Sets>& sets = demands.by_value[state[demands.slot]];
  confirm(sets && (offered.empty() || offered[0] >= demands.unstable_labels),
          "its last state is not stable");
  std::set<std::string> refused;
  for (const std::vector<u32>& set : sets.value_or(Demands::Sets())) {
    const auto missing = std::ranges::find_if(
        set, [&](u32 label) { return !std::ranges::binary_search(offered, label); });
    confirm(missing != set.end(), "its last state offers what is demanded");
    refused.insert(network.labels[*missing]);
  }
  if (refused.empty()) return "the process is stable, which the specification cannot be";
  std::vector<std::string> names(offered.size());
  std::ranges::transform(offered, names.begin(), [&](u32 label) { return network.labels[label]; });
  return fmt::format("the process refuses {{{}}}, {}and offers {}",
                     list_some({refused.begin(), refused.end()}, kItemsInDetail),
                     is_nondeterminism ? "which it can also do after this trace, " : "",
                     names.empty() ? "nothing" : "only {" + list_some(names, kItemsInDetail) + "}");
}

std::string describe_faults(const Network& network, u32 check, const Valuation& state) {
  std::vector<std::string> details;
  for (const Fault& fault : network.faults) {
    if (fault.check == check && holds(network, fault.steps, state)) details.push_back(fault.detail);
  }
  if (details.empty() && network.demands) {
    return describe_refusal(network, *network.demands, state,
                            network.checks[check].kind == "nondeterminism");
  }
  confirm(!details.empty(), "its last state has no such fault");
  sort_and_drop_repeats(details);
  return list_some(details, kItemsInDetail, "; ");
}

Arrows arrows_of(const Network& network, const std::vector<Message>& messages) {
  constexpr Arrow::Kind kKinds[] = {Arrow::kCall, Arrow::kReply, Arrow::kRefused,
                                    Arrow::kException};
  const auto name = [&](u32 party) {
    return party == Message::kOutside ? kEnvironmentLifeline : network.parties[party];
  };
  Arrows arrows;
  for (const auto [kind, from, to, text] : messages) {
    arrows.push_back({kKinds[kind], {name(from), name(to)}, network.texts[text]});
  }
  return arrows;
}

// Of the faults that hold, the first with an event gives the last step, and the one that the detail
// names first gives the last arrows.
void add_attempt(const Network& network, u32 check, const Valuation& state,
                 Counterexample& example) {
  for (const Fault& fault : network.faults) {
    if (fault.check != check || !holds(network, fault.steps, state)) continue;
    if (example.detail.starts_with(fault.detail))
      example.refused = arrows_of(network, fault.messages);
    if (!fault.label) continue;
    example.steps.push_back({network.labels[*fault.label]});
    return;
  }
}

std::string describe_stuck(const Network& network, const Valuation& state) {
  confirm(is_stuck(network, state), "its last state is not stuck");
  std::vector<std::string> waiting;
  for (std::size_t i = 0; i < state.size(); ++i) {
    const Slot& slot = network.slots[i];
    const std::string pending = slot.pending ? slot.pending(state[i]) : "";
    if (!pending.empty()) waiting.push_back(slot.name + " " + pending);
  }
  return "nothing can happen" +
         (waiting.empty() ? "" : ": " + list_some(waiting, kItemsInDetail, "; "));
}

// Follows the least transitions in the hope of a loop to show.
std::string describe_endless(const Model& model, State state) {
  constexpr std::size_t kLongestWalk = 10'000;
  std::map<State, std::size_t> seen;
  std::vector<std::string> labels;
  while (labels.size() < kLongestWalk && seen.try_emplace(state, labels.size()).second) {
    confirm(must_go_on(model.network, model.layout.unpack(state)), "a run can end after it");
    auto [label, target] = least_step(model, state, nullptr);
    labels.push_back(model.network.labels[label]);
    state = std::move(target);
  }
  std::string detail = "from here the components can never all finish";
  if (const auto loop = seen.find(state); loop != seen.end()) {
    labels.erase(labels.begin(), labels.begin() + static_cast<std::ptrdiff_t>(loop->second));
    detail += "; they can repeat " + list_some(labels, kItemsInDetail) + " for ever";
  }
  return detail;
}

TraceStep replay_step(const Network& network, Transitions& transitions, const Valuation& state,
                      u32 label, const Valuation& next) {
  const Rule* rule = transitions.find(state, label, next);
  confirm(rule != nullptr, "no rule takes one of its steps");
  TraceStep step{.label = network.labels[label], .arrows = arrows_of(network, rule->messages)};
  for (const Step& part : rule->steps) {
    const Slot& slot = network.slots[part.slot];
    if (!slot.is_monitor && std::ranges::count(step.parties, slot.name) == 0)
      step.parties.push_back(slot.name);
  }
  if (rule->cause) step.hides = network.causes[*rule->cause];
  for (std::size_t slot = 0; slot < state.size(); ++slot) {
    if (next[slot] == state[slot] || network.slots[slot].is_monitor) continue;
    step.changes.push_back(assignment(network.slots[slot], next[slot]));
  }
  return step;
}

Assignments changes_between(const Assignments& before, Assignments after) {
  Assignments changes;
  for (std::size_t i = 0; i < after.size(); ++i) {
    if (after[i] != before[i]) changes.push_back(std::move(after[i]));
  }
  return changes;
}

// Shows the time as one more value, from what each step adds to it.
void add_times(const Evaluator& evaluator, std::span<const u64> durations,
               Counterexample& example) {
  std::optional<u64> now = evaluator.start_time();
  if (!now) return;
  const auto show_in = [&](Assignments& values) {
    values.emplace(values.begin(), kTimeName, std::to_string(*now));
  };
  show_in(example.initial);
  for (std::size_t i = 0; i < durations.size(); ++i) {
    *now += durations[i];
    if (durations[i] != 0) show_in(example.steps[i].changes);
  }
}

}  // namespace

Counterexample replay_run(const Network& network, Evaluator::Session* session,
                          std::span<const u32> labels,
                          const std::function<Valuation(std::size_t)>& state_at) {
  Transitions transitions(network);
  Valuation state = state_at(0);
  confirm(std::ranges::count(network.initial_states, state) != 0, "it starts in no initial state");
  Counterexample example{.lifelines = network.parties};
  if (session != nullptr) example.initial = network.evaluator->show(state);
  for (std::size_t slot = 0; session == nullptr && slot < state.size(); ++slot) {
    if (!network.slots[slot].is_monitor)
      example.initial.push_back(assignment(network.slots[slot], state[slot]));
  }
  example.steps.reserve(labels.size());
  std::vector<u64> durations;
  for (const u32 label : labels) {
    const Valuation before = std::exchange(state, state_at(example.steps.size() + 1));
    if (session == nullptr) {
      example.steps.push_back(replay_step(network, transitions, before, label, state));
      continue;
    }
    const Evaluator& evaluator = *network.evaluator;
    const std::string text = evaluator.show_label(label);
    session->label_between(before, state, [&](const std::string& found) { return found == text; });
    example.steps.push_back({text, changes_between(evaluator.show(before), evaluator.show(state))});
    durations.push_back(session->time_between(before, state, text));
  }
  if (session != nullptr) add_times(*network.evaluator, durations, example);
  return example;
}

std::vector<State> walk_back(Explorer& explorer, std::span<const Range> earlier_levels,
                             State last) {
  std::vector<State> path{std::move(last)};
  for (std::size_t level = earlier_levels.size(); level-- > 0;) {
    std::optional<State> before = explorer.least(
        earlier_levels[level], {.kind = Query::kPrecedes, .target = path.back().data()});
    if (!before) throw std::logic_error("a state has no predecessor in the level before it");
    path.push_back(std::move(*before));
  }
  std::ranges::reverse(path);
  return path;
}

Counterexample explain(const Model& model, u32 check, const std::vector<State>& path,
                       std::size_t hidden_from) {
  const Network& network = model.network;
  std::vector<u32> labels;
  for (std::size_t i = 1; i < path.size(); ++i) {
    labels.push_back(i > hidden_from ? network.labels.find(network.hidden_label).value_or(0)
                                     : least_step(model, path[i - 1], &path[i]).first);
  }
  Counterexample example = replay_run(network, nullptr, labels,
                                      [&](std::size_t i) { return model.layout.unpack(path[i]); });
  const Valuation state = model.layout.unpack(path.back());
  switch (network.checks[check].trigger) {
    case Check::kFault:
    case Check::kGivesUp:
      example.detail = describe_faults(network, check, state);
      add_attempt(network, check, state, example);
      break;
    case Check::kStuck:
      example.detail = describe_stuck(network, state);
      break;
    case Check::kDiverges:
      example.loop_start = std::ranges::find(path, path.back()) - path.begin();
      confirm(example.loop_start >= hidden_from && example.loop_start < example.steps.size(),
              "it has no loop");
      example.detail =
          fmt::format("the hidden steps from step {} on repeat for ever", *example.loop_start + 1);
      break;
    case Check::kEndless:
      example.detail = describe_endless(model, path.back());
      break;
  }
  return example;
}

Counterexample explain_backwards(
    const Network& network, Evaluator::Session& session, u32 check, std::size_t steps,
    Valuation state, const std::function<Valuation(std::size_t, const Valuation&)>& before) {
  const Evaluator& evaluator = *network.evaluator;
  Counterexample example;
  example.detail = session.describe_failure(check, state);
  example.initial = evaluator.show(state);
  example.steps.resize(steps);
  const std::vector<FaultingStep> faulting = session.faulting_steps(state);
  const auto last = std::ranges::find(faulting, check, &FaultingStep::check);
  if (last != faulting.end()) example.steps.push_back({last->label});
  std::vector<u64> durations(steps);
  for (std::size_t place = steps; place-- > 0;) {
    Valuation source = before(place, state);
    TraceStep& step = example.steps[place];
    step.label = session.label_between(source, state, nullptr);
    durations[place] = session.time_between(source, state, step.label);
    Assignments after = std::exchange(example.initial, evaluator.show(source));
    step.changes = changes_between(example.initial, std::move(after));
    state = std::move(source);
  }
  confirm(std::ranges::count(network.initial_states, state) != 0, "it starts in no initial state");
  add_times(evaluator, durations, example);
  return example;
}

Counterexample explain_on_demand(const Network& network, Supplier& supplier, Engine& engine,
                                 u32 check, std::span<const Range> earlier_levels,
                                 Valuation state) {
  const auto before = [&](std::size_t level, const Valuation& next) {
    std::optional<Valuation> found = supplier.least_before(engine, earlier_levels[level], next);
    if (!found) throw std::logic_error("a state has no predecessor in the level before it");
    return std::move(*found);
  };
  return explain_backwards(network, supplier.session(), check, earlier_levels.size(),
                           std::move(state), before);
}

}  // namespace statewave
