// Two models in one graph, and what tells them apart.
#pragma once

#include <array>
#include <set>

#include "compiler/logic/events.hpp"
#include "host/explore/graphs/closure.hpp"
#include "host/search/state_graph.hpp"

namespace statewave::explore {

enum class Relation : u8 { kStrong, kBranching, kTraces };

struct Pair {
  Graph graph;
  std::array<std::vector<u32>, 2> initial;
  // By label, how each side writes it. The hidden one is the first.
  std::vector<std::array<std::string, 2>> spellings;
  // The events of the models that have been made hidden steps.
  std::set<std::string> hidden_events;

  static constexpr u32 kHidden = 0;
};

// Two spellings of one event become one label, unless a side has both.
Pair pair_up(StateSpace left, StateSpace right, std::span<const EventPattern> hidden,
             bool in_any_case);

// Labels that one side can take in turn, and the other cannot.
struct TraceDifference {
  enum Outcome : u8 { kSame, kFound, kGaveUp };

  Outcome outcome = kSame;
  u32 side = 0;
  std::vector<u32> labels;
};

// A shortest one. `hidden` is the label that does not count, or kNone.
TraceDifference find_trace_difference(const Pair& pair, u32 hidden, u64 most_work,
                                      const std::function<void()>& poll);

// A formula of MCL that holds in each initial state of one side, and not in each of the other. It
// is about the models as they were before any event was hidden.
struct Distinction {
  u32 side = 0;
  std::string formula;
};

Distinction as_formula(const Pair& pair, const TraceDifference& trace, u32 hidden);

// The graph must be minimal, and the two sets of initial states must differ. Throws
// std::length_error, which says what limit the formula would pass.
Distinction distinguish(const Pair& pair, u32 hidden, const std::function<void()>& poll);

struct Comparison {
  bool are_equivalent = false;
  std::optional<u32> side;  // Which has the trace.
  std::vector<std::string> trace;
  bool have_same_traces = false;  // Known to.
  std::optional<Distinction> distinction;
  std::string obstacle;  // Why there is neither a trace nor a formula.
};

// Once the verdict is known, a Stopped from `poll` and a lack of memory only cost the evidence.
Comparison compare(Pair pair, Relation relation, const std::function<void()>& poll);

}  // namespace statewave::explore
