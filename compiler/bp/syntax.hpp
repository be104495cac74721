// Behaviour protocols as they are written, with calls expanded into their events.
#pragma once

#include <compare>
#include <vector>

#include "compiler/store/names.hpp"
#include "compiler/syntax/source.hpp"

namespace statewave::bp {

struct Event {
  u32 operation = 0;
  bool response = false;
  bool emitted = false;

  [[nodiscard]] Event opposite() const { return {operation, response, !emitted}; }
  auto operator<=>(const Event&) const = default;
};

// What an automaton reads in one step: a plain event, or the sorted events of an atomic action.
struct Letter {
  std::vector<Event> events;
  bool atomic = false;

  auto operator<=>(const Letter&) const = default;
};

struct Mention {
  u32 operation = 0;
  std::size_t offset = 0;
};

struct Protocol {
  enum Kind : u8 {
    kNull,
    kLetter,
    kRepetition,
    kOrParallel,
    kAndParallel,
    kSequence,
    kAlternative,
    kSync,  // Only at the top, or directly under another.
    kEach,  // Only in an architecture: a copy for each member of a collection, in parallel.
    kAny,   // The same, as alternatives.
  };

  Kind kind = kNull;
  std::size_t offset = 0;  // Of its first token; for kSync, of the first 'sync'.
  Letter letter;
  std::vector<Protocol> operands;
  std::vector<std::vector<Mention>> bindings;  // kSync: list i joins operand i to all after it.
  std::string_view comment;                    // The comment line before it.
  bool is_call = false;  // A kSequence of a request, perhaps a body, and the response.
  u32 collection = 0;    // Of kEach and kAny, numbered like an operation.
};

struct System {
  Protocol protocol;
  bool has_frame = false;  // The protocol is then a kSync, and the frame its first operand.
  std::vector<Mention> unbound;
  Names operations;
};

// One component, apart from its file.
struct Solo {
  std::string name;
  Protocol protocol;
  Names operations;
};

// Calls `visit` with each event and the node that has it.
template <class Visit>
void for_each_event(const Protocol& protocol, const Visit& visit) {
  for (const Protocol& operand : protocol.operands) for_each_event(operand, visit);
  for (const Event& event : protocol.letter.events) visit(event, protocol);
}

// The result points into the source.
System parse(const Source& source, ReadContext& context);

// The protocol of one component of an architecture: it may have 'each' and 'any', and no 'sync'.
System parse_frame(const Source& source, ReadContext& context);

// Swaps every '?' and '!'.
void invert(Protocol& protocol);

// As a file would have it. It must have no 'sync'.
std::string print(const Protocol& protocol, const Names& operations);

// "!i.m^". An internal step is spelt without its direction.
std::string spell(const Event& event, std::string_view operation, bool is_directed = true);

}  // namespace statewave::bp
