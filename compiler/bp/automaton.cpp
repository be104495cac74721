#include "compiler/bp/automaton.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/store/sorted.hpp"
#include "compiler/store/tuples.hpp"

namespace statewave::bp {
namespace {

constexpr u32 kUnknown = ~u32{0};

class SubsetConstruction {
 public:
  explicit SubsetConstruction(const Automaton& automaton)
      : automaton_(automaton),
        reached_alone_(automaton.states(), kUnknown),
        seen_(automaton.states()) {}

  Automaton run(u64 most_states, const std::function<void()>& poll) {
    Automaton result;
    std::vector<Edge> moves;
    std::vector<u32> targets{0};
    number_of(targets);
    while (result.states() < subsets_.size()) {
      if (result.states() % 4096 == 0) poll();
      moves.clear();
      bool final = false;
      for (const u32 member : subsets_[result.states()]) {
        final = final || automaton_.is_final[member];
        std::ranges::copy_if(automaton_.edges_of(member), std::back_inserter(moves),
                             [](Edge edge) { return edge.letter != kEmptyWord; });
      }
      spend(moves.size());
      sort_and_drop_repeats(moves);
      for (std::size_t i = 0; i < moves.size();) {
        const u32 letter = moves[i].letter;
        targets.clear();
        for (; i < moves.size() && moves[i].letter == letter; ++i) targets.push_back(moves[i].to);
        result.edges.push_back({letter, number_of(targets)});
      }
      result.close_state(final);
      check_size(subsets_.size(), 0, most_states);
    }
    return result;
  }

 private:
  void spend(u64 steps) {
    steps_ += steps;
    if (steps_ <= limits::kDeterminisationSteps) return;
    throw AutomatonTooLarge(
        fmt::format("{} steps to make deterministic", limits::kDeterminisationSteps));
  }

  void close_under_empty_word(std::vector<u32>& states) {
    for (const u32 state : states) seen_[state] = true;
    for (std::size_t i = 0; i < states.size(); ++i) {
      const std::span<const Edge> edges = automaton_.edges_of(states[i]);
      spend(edges.size() + 1);
      for (const Edge edge : edges) {
        if (edge.letter != kEmptyWord || seen_[edge.to]) continue;
        seen_[edge.to] = true;
        states.push_back(edge.to);
      }
    }
    for (const u32 state : states) seen_[state] = false;
    std::ranges::sort(states);
  }

  // Most edges have one target, whose subset is remembered without hashing.
  u32 number_of(std::vector<u32>& targets) {
    u32* remembered = targets.size() == 1 ? &reached_alone_[targets.front()] : nullptr;
    if (remembered != nullptr && *remembered != kUnknown) return *remembered;
    close_under_empty_word(targets);
    const u32 number = subsets_.intern(targets);
    if (remembered != nullptr) *remembered = number;
    return number;
  }

  const Automaton& automaton_;
  Tuples subsets_;
  std::vector<u32> reached_alone_;
  std::vector<bool> seen_;
  u64 steps_ = 0;
};

}  // namespace

void check_size(u64 states, u64 edges, u64 most_states) {
  if (states > most_states) throw AutomatonTooLarge(fmt::format("{} states", most_states));
  if (edges > limits::kAutomatonEdges) {
    throw AutomatonTooLarge(fmt::format("{} transitions", limits::kAutomatonEdges));
  }
}

void Automaton::close_state(bool final) {
  is_final.push_back(final);
  check_size(is_final.size(), edges.size());
  first_edge.push_back(static_cast<u32>(edges.size()));
}

Automaton determinise(const Automaton& automaton, u64 most_states,
                      const std::function<void()>& poll) {
  return SubsetConstruction(automaton).run(most_states, poll);
}

}  // namespace statewave::bp
