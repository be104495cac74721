#include "host/explore/graphs/pair.hpp"

#include <map>
#include <set>

#include "compiler/network/bisimulation.hpp"
#include "compiler/store/sorted.hpp"
#include "compiler/syntax/lexer.hpp"
#include "host/explore/stepping/stepper.hpp"

namespace statewave::explore {
namespace {

// Gives each side's labels their numbers in the pair.
std::array<std::vector<u32>, 2> match_labels(const std::array<StateSpace*, 2>& sides,
                                             bool in_any_case, Pair& pair) {
  std::array<std::vector<std::string>, 2> keys;
  std::set<std::string> ambiguous;
  for (u32 side = 0; side < 2; ++side) {
    std::set<std::string> seen;
    for (const std::string& text : sides[side]->labels) {
      const std::string& key =
          keys[side].emplace_back(in_any_case ? capitals(event_key(text)) : event_key(text));
      if (!seen.insert(key).second) ambiguous.insert(key);
    }
  }
  std::map<std::pair<std::string, std::string>, u32> numbers;
  std::array<std::vector<u32>, 2> renamed;
  pair.spellings = {{"i", "i"}};
  for (u32 side = 0; side < 2; ++side) {
    for (u32 label = 0; label < keys[side].size(); ++label) {
      u32& number = renamed[side].emplace_back(Pair::kHidden);
      const std::string& text = sides[side]->labels[label];
      if (label == sides[side]->hidden) {
        pair.spellings[Pair::kHidden][side] = text;
        continue;
      }
      if (pair.hidden_events.contains(text)) continue;
      const std::string& key = keys[side][label];
      const auto [entry, is_new] =
          numbers.try_emplace({key, ambiguous.contains(key) ? text : ""}, pair.spellings.size());
      if (is_new) pair.spellings.push_back({text, text});
      number = entry->second;
      pair.spellings[number][side] = text;
    }
  }
  return renamed;
}

// Then the three relations are one.
bool is_deterministic(const Pair& pair, u32 hidden) {
  for (u32 state = 0; state < pair.graph.states(); ++state) {
    const auto edges = pair.graph.from(state);
    if (!edges.empty() && edges.front().label == hidden) return false;
    if (std::ranges::adjacent_find(edges, {}, &Graph::Edge::label) != edges.end()) return false;
  }
  return pair.initial[0].size() == 1 && pair.initial[1].size() == 1;
}

void reduce(Pair& pair, u32 hidden, const std::function<void()>& poll) {
  Quotient quotient = minimise(
      pair.graph, hidden == kNone ? Equivalence::kStrong : Equivalence::kBranching, hidden, poll);
  pair.graph = std::move(quotient.graph);
  for (std::vector<u32>& states : pair.initial) {
    for (u32& state : states) state = quotient.class_of[state];
    sort_and_drop_repeats(states);
  }
}

Comparison by_trace(const Pair& pair, const TraceDifference& trace, u32 hidden) {
  if (trace.outcome == TraceDifference::kSame) return {.are_equivalent = true};
  Comparison result{.side = trace.side, .distinction = as_formula(pair, trace, hidden)};
  for (const u32 label : trace.labels) result.trace.push_back(pair.spellings[label][trace.side]);
  return result;
}

// Determinising may take exponential time, and the verdict does not need it.
Comparison explain(const Pair& pair, u32 hidden, const std::function<void()>& poll) {
  constexpr u64 kLeastWork = 200'000'000;
  Comparison result;
  try {
    const TraceDifference trace =
        find_trace_difference(pair, hidden, kLeastWork + 8 * pair.graph.edges.size(), poll);
    if (trace.outcome == TraceDifference::kFound) return by_trace(pair, trace, hidden);
    result.have_same_traces = trace.outcome == TraceDifference::kSame;
  } catch (const std::bad_alloc&) {
    result.have_same_traces = false;
  }
  try {
    result.distinction = distinguish(pair, hidden, poll);
  } catch (const std::length_error& limit) {
    result.obstacle = limit.what();
  }
  return result;
}

}  // namespace

Pair pair_up(StateSpace left, StateSpace right, std::span<const EventPattern> hidden,
             bool in_any_case) {
  if (u64{left.graph.states()} + right.graph.states() >= kNone / 2) throw std::bad_alloc();
  Pair pair;
  const std::array sides{&left, &right};
  for (const StateSpace* side : sides) {
    for (u32 label = 0; label < side->labels.size(); ++label) {
      const std::string& text = side->labels[label];
      if (label != side->hidden && fits_any(hidden, text)) pair.hidden_events.insert(text);
    }
  }
  const std::array<std::vector<u32>, 2> renamed = match_labels(sides, in_any_case, pair);
  pair.graph.edges.reserve(left.graph.edges.size() + right.graph.edges.size());
  for (u32 side = 0; side < 2; ++side) {
    const Graph graph = std::move(sides[side]->graph);
    const u32 first = pair.graph.states();
    for (u32 state = 0; state < graph.states(); ++state) {
      if (state < sides[side]->initial_states) pair.initial[side].push_back(first + state);
      for (const auto [label, target] : graph.from(state)) {
        pair.graph.edges.push_back({renamed[side][label], first + target});
      }
      pair.graph.end_state();
    }
  }
  return pair;
}

// Traces are tried first, for about the cost of one pass, since minimising takes many.
Comparison compare(Pair pair, Relation relation, const std::function<void()>& poll) {
  const bool hides = relation != Relation::kStrong &&
                     std::ranges::count(pair.graph.edges, Pair::kHidden, &Graph::Edge::label) != 0;
  const u32 hidden = hides ? Pair::kHidden : kNone;
  const bool is_easy = is_deterministic(pair, hidden);
  const TraceDifference first_try = find_trace_difference(
      pair, hidden, is_easy ? ~u64{0} : 3 * (pair.graph.edges.size() + pair.graph.states()), poll);
  if (first_try.outcome == TraceDifference::kFound ||
      (first_try.outcome == TraceDifference::kSame && (is_easy || relation == Relation::kTraces))) {
    return by_trace(pair, first_try, hidden);
  }
  reduce(pair, hidden, poll);
  if (pair.initial[0] == pair.initial[1]) return {.are_equivalent = true};
  if (relation == Relation::kTraces) {
    return by_trace(pair, find_trace_difference(pair, hidden, ~u64{0}, poll), hidden);
  }
  try {
    return explain(pair, hidden, poll);
  } catch (const Stopped&) {
    return {.obstacle = "the search for one was stopped"};
  } catch (const std::bad_alloc&) {
    return {.obstacle = "there was no memory for one"};
  }
}

}  // namespace statewave::explore
