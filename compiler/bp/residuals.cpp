#include "compiler/bp/residuals.hpp"

#include <xxhash.h>

#include <algorithm>
#include <array>

#include "compiler/store/sorted.hpp"

namespace statewave::bp {

Residuals::Residuals(const Protocol& protocol, Alphabet& alphabet, u64 small_states,
                     const std::function<void()>& poll) {
  start_ = build(protocol,
                 [&](const Protocol& part) { return expand(part, alphabet, small_states, poll); });
}

u32 Residuals::make(Kind kind, u32 left, u32 right) {
  constexpr u32 kNumberBits = 30;
  static_assert(limits::kAutomatonEdges + limits::kFileBytes / 4 < u64{1} << kNumberBits);
  const u64 key = (u64{kind} << kNumberBits | left) << kNumberBits | right;
  const auto [entry, is_new] = numbers_.try_emplace(key, terms_.size());
  if (!is_new) return entry->second;
  Term term{.kind = kind, .left = left, .right = right};
  std::array<u64, 3> parts{kind, left, right};
  if (kind == kAutomaton) {
    term.is_final = automata_[left].is_final[right];
  } else {
    term.is_final = kind == kOr ? is_final(left) || is_final(right)
                                : kind == kStar || (is_final(left) && is_final(right));
    parts = {kind, digest(left), digest(right)};
  }
  term.digest = XXH3_64bits(parts.data(), sizeof(parts));
  terms_.push_back(std::move(term));
  return entry->second;
}

u32 Residuals::build(const Protocol& protocol,
                     const std::function<Automaton(const Protocol&)>& expand_small) try {
  automata_.push_back(expand_small(protocol));
  return make(kAutomaton, static_cast<u32>(automata_.size() - 1), 0);
} catch (const AutomatonTooLarge&) {
  std::vector<u32> operands;
  operands.reserve(protocol.operands.size());
  for (const Protocol& operand : protocol.operands)
    operands.push_back(build(operand, expand_small));
  if (protocol.kind == Protocol::kRepetition) return make(kStar, operands[0], operands[0]);
  return fold(protocol.kind, operands);
}

// The tree is balanced, so that a letter makes few new terms.
u32 Residuals::fold(Protocol::Kind kind, std::span<const u32> operands) {
  if (operands.size() == 1) return operands[0];
  const u32 left = fold(kind, operands.first(operands.size() / 2));
  const u32 right = fold(kind, operands.subspan(operands.size() / 2));
  if (kind == Protocol::kSequence) return make(kThen, left, right);
  if (kind == Protocol::kAndParallel) return make(kBoth, left, right);
  const u32 either = make(kOr, left, right);
  return kind == Protocol::kAlternative ? either : make(kOr, either, make(kBoth, left, right));
}

const std::vector<Edge>& Residuals::edges_of(u32 term) {
  Term& entry = terms_[term];
  if (entry.is_derived) return entry.edges;
  entry.edges = derive(entry, term);
  sort_and_drop_repeats(entry.edges);
  entry.is_derived = true;
  check_size(0, edges_ += entry.edges.size());
  return entry.edges;
}

std::vector<Edge> Residuals::derive(const Term& term, u32 number) {
  std::vector<Edge> edges;
  if (term.kind == kAutomaton) {
    for (const auto [letter, to] : automata_[term.left].edges_of(term.right)) {
      edges.push_back({letter, make(kAutomaton, term.left, to)});
    }
    return edges;
  }
  for (auto [letter, to] : edges_of(term.left)) {
    if (term.kind == kStar) to = make(kThen, to, number);
    if (term.kind == kThen || term.kind == kBoth) to = make(term.kind, to, term.right);
    edges.push_back({letter, to});
  }
  if (term.kind == kStar || (term.kind == kThen && !is_final(term.left))) return edges;
  for (const auto [letter, to] : edges_of(term.right)) {
    edges.push_back({letter, term.kind == kBoth ? make(kBoth, term.left, to) : to});
  }
  return edges;
}

}  // namespace statewave::bp
