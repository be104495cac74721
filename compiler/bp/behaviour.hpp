// What one component can do: an automaton, or several that run side by side.
#pragma once

#include <memory>

#include "compiler/bp/listing.hpp"

namespace statewave::bp {

struct Behaviour {
  struct Piece {
    std::shared_ptr<const Automaton> automaton;  // Its edges with the empty word are hidden steps.
    std::vector<u32> letters;                    // In order. No event is in two pieces.
    std::shared_ptr<Listing> listing;            // If the automaton is only the part of it so far.
    std::function<std::string(u32)> show;        // A state, if not by its number.
  };

  std::shared_ptr<const Source> source;  // Of the alphabet's offsets.
  Alphabet alphabet;
  std::vector<Piece> pieces;

  // Its letters are those that the alphabet has gained since the last piece.
  void add_piece(Automaton automaton);

  // Lists a piece further. Throws InputError.
  void extend(Piece& piece, std::span<const u32> states, const ReadContext& context) const;
};

// A protocol whose automaton would pass `most_states` is split into the groups of its parallel
// branches that share no event, and a group that is still too large is listed on demand. The pieces
// together are a deterministic automaton of the same traces, so no verdict changes. Throws
// InputError.
Behaviour make_behaviour(std::shared_ptr<const Source> source, const Protocol& protocol,
                         u64 most_states, const ReadContext& context);

}  // namespace statewave::bp
