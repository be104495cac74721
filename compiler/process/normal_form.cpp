#include "compiler/process/normal_form.hpp"

#include <algorithm>
#include <set>

#include "compiler/network/bisimulation.hpp"
#include "compiler/store/sorted.hpp"

namespace statewave::process {
namespace {

Demands::Sets keep_minimal(const std::set<std::vector<Event>>& all, Language& language) {
  Demands::Sets by_size(all.begin(), all.end());
  std::ranges::sort(by_size, [](const auto& left, const auto& right) {
    return left.size() != right.size() ? left.size() < right.size() : left < right;
  });
  Demands::Sets minimal;
  for (const std::vector<Event>& set : by_size) {
    language.poll();
    const auto smaller =
        std::span(minimal.begin(),
                  std::ranges::lower_bound(minimal, set.size(), {}, &std::vector<Event>::size));
    if (std::ranges::none_of(
            smaller, [&](const auto& other) { return std::ranges::includes(set, other); })) {
      minimal.push_back(set);
    }
  }
  return minimal;
}

}  // namespace

NormalForm::NormalForm(Terms& terms, Term process) : terms_(terms) {
  number_of({process});
}

u32 NormalForm::number_of(std::vector<Term> entered) {
  sort_and_drop_repeats(entered);
  const auto [entry, is_new] = numbers_.try_emplace(std::move(entered), states_.size());
  if (is_new) states_.push_back({&entry->first});
  return entry->second;
}

void NormalForm::expand(State& state) {
  Numbering<Term> members;
  for (const Term term : *state.entered) members.intern(term);
  Graph hidden;
  std::map<Event, std::vector<Term>> after;
  std::set<std::vector<Event>> acceptances;
  for (; hidden.states() < members.size(); hidden.end_state()) {
    terms_.language().poll();
    const Steps& steps = terms_.steps(members[hidden.states()]);
    work_ += steps.size() + 1;
    std::vector<Event> offered;
    for (const Step& step : steps) {
      if (offered.empty() || offered.back() != step.event) offered.push_back(step.event);
      if (step.event == kTau) hidden.edges.push_back({kTau, members.intern(step.target)});
      if (step.event != kTau) after[step.event].push_back(step.target);
    }
    if (std::ranges::binary_search(offered, kTick)) offered = {kTick};
    if (offered.empty() || offered[0] != kTau) acceptances.insert(std::move(offered));
  }
  state.diverges =
      !hidden.edges.empty() && std::ranges::count(find_divergent(hidden, kTau), true) != 0;
  state.acceptances = keep_minimal(acceptances, terms_.language());
  for (auto& [event, targets] : after)
    state.edges.push_back({event, number_of(std::move(targets))});
  state.is_expanded = true;
  ++expanded_;
}

void NormalForm::grow(std::vector<u32> wanted, u64 budget) {
  const std::size_t needed = wanted.size();
  const u64 end = work_ + budget;
  for (std::size_t i = 0; i < wanted.size() && (i < needed || work_ < end); ++i) {
    State& state = states_[wanted[i]];
    if (state.is_expanded) continue;
    try {
      expand(state);
    } catch (const InputError&) {
      if (i < needed) throw;
    }
    for (const Graph::Edge edge : state.edges) wanted.push_back(edge.target);
  }
}

// What a state accepts is a loop with a label of its own.
void NormalForm::minimise() {
  Graph graph;
  std::map<std::pair<bool, Demands::Sets>, u32> marks;
  for (const State& state : states_) {
    std::ranges::copy(state.edges, std::back_inserter(graph.edges));
    const u32 mark =
        marks.try_emplace({state.diverges, state.acceptances}, marks.size()).first->second;
    graph.edges.push_back({mark + (1U << 31), graph.states()});
    graph.end_state();
  }
  const std::vector<u32> class_of = statewave::minimise(graph, Equivalence::kStrong, kTau, [this] {
                                      terms_.language().poll();
                                    }).class_of;
  std::deque<State> merged;
  for (u32 number = 0; number < states_.size(); ++number) {
    if (class_of[number] != merged.size()) continue;
    for (Graph::Edge& edge : merged.emplace_back(std::move(states_[number])).edges) {
      edge.target = class_of[edge.target];
    }
  }
  states_ = std::move(merged);
  expanded_ = states_.size();
}

}  // namespace statewave::process
