#include "compiler/bp/listing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/store/sorted.hpp"

namespace statewave::bp {

Listing::Listing(const Protocol& protocol, Alphabet& alphabet, u64 small_states,
                 const std::function<void()>& poll)
    : residuals_(protocol, alphabet, small_states, poll), least_round_(small_states) {
  extend(std::vector{number_of({residuals_.start()})}, alphabet, poll);
}

u32 Listing::number_of(std::vector<u32> terms) {
  const auto [entry, is_new] = numbers_.try_emplace(std::move(terms), subsets_.size());
  if (is_new) subsets_.push_back({&entry->first});
  check_size(subsets_.size(), 0);
  return entry->second;
}

std::vector<Edge> Listing::find_edges(const std::vector<u32>& terms) {
  std::vector<Edge> moves;
  for (const u32 term : terms) std::ranges::copy(residuals_.edges_of(term), back_inserter(moves));
  check_size(0, steps_ += moves.size());
  sort_and_drop_repeats(moves);
  std::vector<Edge> edges;
  for (auto move = moves.begin(); move != moves.end();) {
    const u32 letter = move->letter;
    std::vector<u32> targets;
    for (; move != moves.end() && move->letter == letter; ++move) targets.push_back(move->to);
    edges.push_back({letter, number_of(std::move(targets))});
  }
  return edges;
}

// An emit happens or is a fault, and a response nearly always comes, so what follows those is
// likely. Most of the requests that a large component accepts in a state never come there.
void Listing::extend(std::span<const u32> states, const Alphabet& alphabet,
                     const std::function<void()>& poll) {
  constexpr u64 kGuessedSteps = 1 << 16;
  const u64 guesses_until = listed_ + std::max(least_round_, 2 * states.size());
  const u64 likely_until = std::max(guesses_until + 2 * states.size(), 2 * listed_);
  std::deque<u32> likely(states.begin(), states.end());
  std::deque<u32> guesses;
  u64 guessing_ends = steps_ + kGuessedSteps;  // A subset far ahead can be very large.
  while (likely.empty() ? !guesses.empty() && listed_ < guesses_until && steps_ < guessing_ends
                        : listed_ < likely_until) {
    const u64 steps_before = steps_;
    std::deque<u32>& queue = likely.empty() ? guesses : likely;
    Subset& subset = subsets_[queue.front()];
    queue.pop_front();
    if (subset.edges) continue;
    if (++listed_ % 1024 == 0) poll();
    for (const Edge edge : subset.edges.emplace(find_edges(*subset.terms))) {
      const bool is_called =
          std::ranges::any_of(alphabet.letters[edge.letter].events,
                              [](const Event& event) { return !event.emitted && !event.response; });
      (is_called ? guesses : queue).push_back(edge.to);
    }
    if (&queue == &likely) guessing_ends += 2 * (steps_ - steps_before);
  }
}

Automaton Listing::automaton() const {
  Automaton automaton;
  for (const Subset& subset : subsets_) {
    if (subset.edges) std::ranges::copy(*subset.edges, back_inserter(automaton.edges));
    automaton.close_state(subset.edges && std::ranges::any_of(*subset.terms, [this](u32 term) {
                            return residuals_.is_final(term);
                          }));
  }
  return automaton;
}

std::vector<u32> Listing::unlisted() const {
  std::vector<u32> states;
  for (u32 state = 0; state < subsets_.size(); ++state) {
    if (!subsets_[state].edges) states.push_back(state);
  }
  return states;
}

std::string Listing::show(u32 state) const {
  u64 digest = 0;
  for (const u32 term : *subsets_[state].terms) digest += residuals_.digest(term);
  return state == 0 ? "0" : fmt::format("#{:010x}", digest >> 24);
}

}  // namespace statewave::bp
