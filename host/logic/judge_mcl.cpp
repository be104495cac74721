#include <algorithm>

#include "compiler/logic/monitor.hpp"
#include "compiler/syntax/lexer.hpp"
#include "host/logic/finder.hpp"
#include "host/logic/judge.hpp"
#include "host/logic/unfolding.hpp"

namespace statewave::logic {

Judgement judge(World& world, const Mcl& mcl) {
  Loan loan(world.allowance());
  const Solution solution = solve(world, mcl, loan);
  const u32 root = mcl.equations.root;
  const auto failing = std::ranges::find_if(
      world.initial_states(), [&](u32 state) { return !solution.values[root][state]; });
  const bool holds = failing == world.initial_states().end();
  Unfolding unfolding(solution, holds, !holds);
  std::optional<Run> run = find_run(world, unfolding, {root});
  if (holds && (!run || run->labels.empty())) return {};
  // A fixed point may rest on itself without any step.
  if (!run) return {false, Run{{*failing}}, "the formula is false in this state"};
  std::string detail = holds ? "the formula is true" : "the formula is false";
  if (run->loop_start) {
    detail += ": " + describe_loop(*run, false);
  } else if (!unfolding.reason().is_constant()) {
    detail +=
        ", which its part " + in_quotes(unfolding.reason().place.text()) + " decides in this state";
  } else if (!holds && !run->labels.empty()) {
    detail = Monitor::kDetail;
  }
  return {holds, std::move(run), detail};
}

}  // namespace statewave::logic
