#include "compiler/process/compress.hpp"

#include <algorithm>

#include "compiler/network/bisimulation.hpp"
#include "compiler/process/normal_form.hpp"

namespace statewave::process {
namespace {

constexpr u64 kMostSteps = 2'000'000;

std::optional<Graph> list_graph(Terms& terms, Term process) try {
  Numbering<Term> states;
  states.intern(process);
  Graph graph;
  for (; graph.states() < states.size(); graph.end_state()) {
    if (graph.edges.size() > kMostSteps) return std::nullopt;
    for (const Step& step : terms.steps(states[graph.states()])) {
      graph.edges.push_back({step.event, states.intern(step.target)});
    }
  }
  return graph;
} catch (const InputError&) {
  return std::nullopt;
}

// A state has a hidden step to each of its acceptances, unless it accepts all that it can do.
Graph as_graph(const NormalForm& form) {
  Graph graph;
  std::vector<std::vector<Graph::Edge>> stable;
  for (const NormalForm::State& state : form.states()) {
    std::ranges::copy(state.edges, std::back_inserter(graph.edges));
    if (state.diverges) graph.edges.push_back({kTau, graph.states()});
    for (const std::vector<Event>& accepted : state.acceptances) {
      if (!state.diverges && accepted.size() == state.edges.size()) continue;
      graph.edges.push_back({kTau, static_cast<u32>(form.states().size() + stable.size())});
      std::ranges::copy_if(
          state.edges, std::back_inserter(stable.emplace_back()),
          [&](Graph::Edge edge) { return std::ranges::binary_search(accepted, edge.label); });
    }
    graph.end_state();
  }
  for (const std::vector<Graph::Edge>& edges : stable) {
    std::ranges::copy(edges, std::back_inserter(graph.edges));
    graph.end_state();
  }
  return graph;
}

}  // namespace

Term compress(Terms& terms, Term process, Compression compression) {
  const std::optional<Graph> listed = list_graph(terms, process);
  if (!listed) return process;
  const Equivalence equivalence =
      compression == kStrongly ? Equivalence::kStrong : Equivalence::kBranchingDivergent;
  Graph least = minimise(*listed, equivalence, kTau, [&] { terms.language().poll(); }).graph;
  const u32 states = least.states();
  const Term minimised = terms.state_of(std::move(least));
  if (compression != kNormally) return minimised;

  NormalForm form(terms, minimised);
  form.grow({0}, kMostSteps);
  if (!form.is_whole()) return minimised;
  form.minimise();
  Graph normal = as_graph(form);
  return normal.states() < states ? terms.state_of(std::move(normal)) : minimised;
}

}  // namespace statewave::process
