#include "host/logic/properties.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/logic/judge.hpp"
#include "host/search/trace.hpp"

namespace statewave::logic {
namespace {

Counterexample show_judgement(const StateGraph& states, Evaluator::Session* session,
                              Judgement judgement) {
  if (!judgement.run) return {.detail = std::move(judgement.detail), .has_state = false};
  const Run& run = *judgement.run;
  if (run.loop_start && run.states[*run.loop_start] != run.states.back())
    throw std::logic_error("a loop is not closed");
  Counterexample example = replay_run(states.network(), session, run.labels, [&](std::size_t i) {
    return states.values_of(run.states[i]);
  });
  example.detail = std::move(judgement.detail);
  example.loop_start = run.loop_start;
  return example;
}

}  // namespace

std::string describe_loop(const Run& run, bool is_fair) {
  const std::size_t first = run.loop_start.value_or(0) + 1;
  const std::string steps = first == run.labels.size()
                                ? fmt::format("step {}", first)
                                : fmt::format("steps {} to {}", first, run.labels.size());
  return steps + (is_fair ? " can repeat fairly for ever" : " can repeat for ever");
}

std::vector<CheckResult> list_properties(const Network& network) {
  std::vector<CheckResult> results;
  if (!network.specification || std::ranges::any_of(network.checks, &Check::is_monitored))
    return results;
  for (const Property& property : network.specification->properties())
    results.push_back({property.name, property.kind()});
  return results;
}

void check_properties(StateGraph& states, Evaluator::Session* session,
                      std::span<CheckResult> results) {
  World world(states);
  bool lacks_memory = false;
  for (std::size_t i = 0; i < results.size(); ++i) try {
      CheckResult& result = results[i];
      Judgement judgement = std::visit([&](const auto& formula) { return judge(world, formula); },
                                       world.specification().properties()[i].formula);
      result.verdict = judgement.holds ? Verdict::kPass : Verdict::kFail;
      result.is_vacuous = judgement.is_vacuous;
      std::optional<Counterexample>& shown =
          judgement.holds ? result.witness : result.counterexample;
      if (!judgement.holds || judgement.run)
        shown = show_judgement(states, session, std::move(judgement));
    } catch (const std::bad_alloc&) {
      lacks_memory = true;
    }
  if (lacks_memory) throw std::bad_alloc();
}

}  // namespace statewave::logic
