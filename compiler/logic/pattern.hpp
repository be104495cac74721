// Properties that are written in words: a scope, and what must hold within it.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "compiler/syntax/place.hpp"

namespace statewave::logic {

struct Pattern {
  struct Field {
    enum Kind : u8 { kAny, kWildcards, kExact, kVariable };

    Kind kind = kAny;
    std::string text;
  };

  // A predicate, or that the first operand is one of the others.
  struct Condition {
    std::string predicate;
    std::vector<Field> operands;
    bool is_negated = false;
    Place place;
  };

  struct Item {
    enum Kind : u8 { kEvent, kState, kDeadlock };

    Kind kind = kEvent;
    Field name;
    std::vector<Field> fields;
    std::vector<Condition> conditions;  // On the state before an event. A kState is all conditions.
    Place place;
  };

  // Any of some items, or none of them. The masks have a bit for each item.
  struct Choice {
    u64 events = 0;
    u64 states = 0;
    bool is_negated = false;
    bool is_later = false;  // Other things may happen between the choice before and this one.
  };

  struct Sequence {
    std::vector<Choice> choices;
    Place place;

    [[nodiscard]] bool empty() const { return choices.empty(); }
  };

  // "for each variable in values", where those are listed or are a set of the model's language.
  struct Range {
    std::string variable;
    std::string set;
    std::vector<std::string> values;
    Place place;
  };

  enum Body : u8 {
    kNever,
    kSometimes,
    kLeadsTo,  // Without a subject, "eventually".
    kRightAfter,
    kNeedsEarlier,  // The object precedes the subject.
    kOnlyRightAfter,
    kStaysReachable,  // These two have no subject.
    kIsReachable,
  };

  // Where an occurrence of the opening starts the scope, the next of the closing ends it.
  struct Shape {
    Body body = kNever;
    Sequence subject;
    Sequence object;
    Sequence opening;
    Sequence closing;
    bool must_close = false;  // A scope that never ends does not count.
    bool is_always = false;   // It is kNever, with a subject that is the negation of its text.
  };

  std::string name;
  Place place;
  std::vector<Item> items;
  Shape shape;
  std::vector<Range> ranges;

  // The variables that have one value throughout. Any other is bound anew by each event.
  std::set<std::string> shared;

  // The choices that give shared variables their values, in turn, and those variables.
  std::vector<std::pair<u64, std::set<std::string>>> sources;
};

// Throws InputError.
std::vector<Pattern> read_patterns(const Source& source);

}  // namespace statewave::logic
