#include "compiler/bp/behaviour.hpp"

#include <fmt/core.h>

#include <numeric>

#include "compiler/network/disjoint_sets.hpp"

namespace statewave::bp {
namespace {

constexpr u64 kPieceStates = 1 << 15;
constexpr u64 kSmallStates = 1 << 10;

void list_branches(const Protocol& protocol, std::vector<const Protocol*>& branches) {
  if (protocol.kind != Protocol::kAndParallel) return branches.push_back(&protocol);
  for (const Protocol& operand : protocol.operands) list_branches(operand, branches);
}

std::vector<Protocol> group_branches(const Protocol& protocol) {
  std::vector<const Protocol*> branches;
  list_branches(protocol, branches);
  DisjointSets sets(branches.size());
  std::map<Event, u32> users;
  for (u32 branch = 0; branch < branches.size(); ++branch) {
    for_each_event(*branches[branch], [&](const Event& event, const Protocol& /*letter*/) {
      sets.join(branch, users.try_emplace(event, branch).first->second);
    });
  }
  std::vector<Protocol> groups;
  std::map<u32, std::size_t> places;
  for (u32 branch = 0; branch < branches.size(); ++branch) {
    const auto [place, is_new] = places.try_emplace(sets.find(branch), groups.size());
    if (is_new) groups.push_back({Protocol::kAndParallel, branches[branch]->offset});
    groups[place->second].operands.push_back(*branches[branch]);
  }
  return groups;
}

[[noreturn]] void refuse_size(const Source& source, std::size_t offset,
                              const AutomatonTooLarge& limit) {
  source.fail(offset, fmt::format("even the part of this protocol's automaton that is needed "
                                  "passes the limit of {}",
                                  limit.what()));
}

bool try_piece(Behaviour& behaviour, const Protocol& protocol, u64 most_states,
               const ReadContext& context) try {
  behaviour.add_piece(expand(protocol, behaviour.alphabet, most_states, context.poll));
  return true;
} catch (const AutomatonTooLarge&) {
  return false;
}

}  // namespace

void Behaviour::add_piece(Automaton automaton) {
  u32 first = 0;
  for (auto piece = pieces.rbegin(); piece != pieces.rend() && first == 0; ++piece) {
    if (!piece->letters.empty()) first = piece->letters.back() + 1;
  }
  std::vector<u32> letters(alphabet.letters.size() - first);
  std::iota(letters.begin(), letters.end(), first);
  pieces.push_back({std::make_shared<const Automaton>(std::move(automaton)), std::move(letters)});
}

void Behaviour::extend(Piece& piece, std::span<const u32> states, const ReadContext& context) const
    try {
  piece.listing->extend(states, alphabet, context.poll);
  piece.automaton = std::make_shared<const Automaton>(piece.listing->automaton());
} catch (const AutomatonTooLarge& limit) {
  refuse_size(*source, alphabet.offsets[piece.letters.front()], limit);
}

Behaviour make_behaviour(std::shared_ptr<const Source> source, const Protocol& protocol,
                         u64 most_states, const ReadContext& context) {
  Behaviour behaviour{std::move(source)};
  if (try_piece(behaviour, protocol, most_states, context)) return behaviour;
  behaviour.alphabet = {};
  for (const Protocol& group : group_branches(protocol)) try {
      if (try_piece(behaviour, group, std::min(most_states, kPieceStates), context)) continue;
      const auto listing = std::make_shared<Listing>(
          group, behaviour.alphabet, std::min(most_states, kSmallStates), context.poll);
      behaviour.add_piece(listing->automaton());
      behaviour.pieces.back().listing = listing;
      behaviour.pieces.back().show = std::bind_front(&Listing::show, listing);
    } catch (const AutomatonTooLarge& limit) {
      refuse_size(*behaviour.source, group.offset, limit);
    }
  return behaviour;
}

}  // namespace statewave::bp
