#include "host/search/tasks.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <new>

namespace statewave {
namespace {

// A violation is real however shallow the tables were, but nothing has passed.
SearchResult cut_short(SearchResult result, Stop stop) {
  result.stop = stop;
  result.is_explored = false;
  result.never_fired.reset();
  if (result.verdict == Verdict::kPass) result.verdict = Verdict::kIncomplete;
  for (CheckResult& check : result.checks) {
    if (check.verdict == Verdict::kPass) check.verdict = Verdict::kIncomplete;
  }
  return result;
}

SearchResult run_task(const Task& task, u32 number, const Workshop& workshop) {
  SearchResult result;
  std::function<std::optional<Network>()> next = task.compile;
  try {
    for (u32 round = 0;; ++round) {
      std::optional<Model> model;
      workshop.compile([&] {
        if (std::optional<Network> network = next()) model.emplace(pack(std::move(*network)));
      });
      if (!model) return result;
      SearchResult deeper = workshop.search(*model, {number, round});
      deeper.resumed_states += result.resumed_states;
      const bool was_cut = deeper.stop != Stop::kNone && deeper.stop != Stop::kViolation;
      if (was_cut && result.verdict == Verdict::kFail && deeper.verdict != Verdict::kFail) {
        return cut_short(std::move(result), deeper.stop);
      }
      result = std::move(deeper);
      if (!model->network.deepen) return result;
      if (was_cut) return cut_short(result, result.stop);
      next = [&result, deepen = model->network.deepen] {
        return deepen(result.fired, result.counts.states);
      };
    }
  } catch (const Stopped& stopped) {
    return cut_short(std::move(result), stopped.reason);
  } catch (const std::bad_alloc&) {
    return cut_short(std::move(result), Stop::kMemory);
  }
}

SearchResult located(SearchResult result, const Task& task) {
  if (task.component.empty()) return result;
  for (CheckResult& check : result.checks) {
    if (!task.joins_checks) check.name = task.component + ": " + check.name;
    if (task.joins_checks && check.counterexample && task.component != "/") {
      check.counterexample->detail += ", in " + task.component + " on its own";
    }
    check.component = task.component;
    check.counts = result.counts;
  }
  return result;
}

// Each name keeps its worst check. One that stands for several which hold has no witness, and no
// search of its own unless they share one. They end in the order of their names.
void join_checks(std::vector<CheckResult>& checks) {
  const auto badness = [](const CheckResult& check) {
    return std::tuple(check.verdict == Verdict::kFail, check.verdict != Verdict::kPass,
                      !check.is_vacuous);
  };
  std::vector<CheckResult> joined;
  std::map<std::string, std::size_t> places;
  for (CheckResult& check : checks) {
    const auto [place, is_new] = places.try_emplace(check.name, joined.size());
    if (is_new) {
      joined.push_back(std::move(check));
      continue;
    }
    CheckResult& kept = joined[place->second];
    const bool is_shared = kept.component == check.component;
    if (badness(check) > badness(kept)) kept = std::move(check);
    if (kept.verdict == Verdict::kPass) kept.witness.reset();
    if (kept.verdict == Verdict::kPass && !is_shared)
      kept = {.name = kept.name,
              .kind = kept.kind,
              .verdict = kept.verdict,
              .is_vacuous = kept.is_vacuous};
  }
  std::ranges::sort(joined, [](const CheckResult& a, const CheckResult& b) {
    return strverscmp(a.name.c_str(), b.name.c_str()) < 0;
  });
  checks = std::move(joined);
}

// --no-deadlock leaves such a claim unchecked, and so it must not be said to hold.
bool is_left_out(const Claim& claim, const SearchResult& result) {
  return claim.kind == "deadlock" && result.verdict == Verdict::kPass &&
         std::ranges::count(result.checks, claim.kind, &CheckResult::kind) == 0;
}

CheckResult judge(const Claim& claim, SearchResult& result) {
  CheckResult check{claim.name, claim.kind, result.verdict, {}, claim.assertion, result.counts};
  const auto failed = std::ranges::find(result.checks, Verdict::kFail, &CheckResult::verdict);
  if (claim.is_negated && check.verdict != Verdict::kIncomplete) {
    check.verdict = check.verdict == Verdict::kPass ? Verdict::kFail : Verdict::kPass;
    if (check.verdict == Verdict::kPass) result.stop = Stop::kNone;
    if (check.verdict == Verdict::kFail) {
      check.counterexample = {.detail = "what follows 'not' holds", .has_state = false};
    }
  } else if (failed != result.checks.end()) {
    check.kind = failed->kind;
    check.counterexample = std::move(failed->counterexample);
  }
  return check;
}

}  // namespace

SearchResult run_tasks(const std::vector<Task>& tasks, const Workshop& workshop) {
  if (tasks.size() == 1 && !tasks[0].claim && !tasks[0].joins_checks)
    return located(run_task(tasks[0], 0, workshop), tasks[0]);
  SearchResult all{.verdict = Verdict::kPass, .is_explored = true};
  u64 most_states = 0;
  for (u32 number = 0; number < tasks.size(); ++number) {
    const Task& task = tasks[number];
    SearchResult result = located(run_task(task, number, workshop), task);
    Verdict verdict = result.verdict;
    if (!task.claim) {
      std::ranges::move(result.checks, std::back_inserter(all.checks));
    } else if (!is_left_out(*task.claim, result)) {
      verdict = all.checks.emplace_back(judge(*task.claim, result)).verdict;
    }
    if (all.verdict != Verdict::kFail && verdict != Verdict::kPass) all.verdict = verdict;
    if (result.counts.states >= most_states) all.level_widths = std::move(result.level_widths);
    most_states = std::max(most_states, result.counts.states);
    std::vector<std::string> fired;
    std::ranges::set_union(all.fired_actions, result.fired_actions, std::back_inserter(fired));
    all.fired_actions = std::move(fired);
    all.stop = std::max(all.stop, result.stop);
    all.is_explored &= result.is_explored;
    all.counts = {all.counts.states + result.counts.states,
                  all.counts.transitions + result.counts.transitions,
                  std::max(all.counts.depth, result.counts.depth)};
    all.resumed_states += result.resumed_states;
    if (all.obstacle.empty()) all.obstacle = result.obstacle;
    if (result.resources.store_bytes >= all.resources.store_bytes &&
        !result.resources.processor.empty()) {
      all.resources = result.resources;
    }
  }
  if (std::ranges::any_of(tasks, &Task::joins_checks)) join_checks(all.checks);
  return all;
}

}  // namespace statewave
