// The variables of a pattern.
#pragma once

#include <map>
#include <optional>

#include "compiler/logic/events.hpp"
#include "compiler/logic/pattern.hpp"

namespace statewave::logic {

using Binding = std::map<std::string, std::string, std::less<>>;

// Fills in the pattern's `shared` and `sources`. Throws InputError for a variable without a value.
void resolve_variables(Pattern& pattern);

// The binding with the variables that the event adds to it, if the item's name and fields match.
std::optional<Binding> unify(const Pattern::Item& item, const EventParts& event, Binding binding);

// Of a condition that is no predicate.
bool holds(const Pattern::Condition& condition, const Binding& binding);

// The text with values in place of variables.
std::string fill_in(std::string_view text, const Binding& binding);

// The names in a text, other than in its strings. A '?' belongs to the name after it.
std::vector<std::string_view> names_in(std::string_view text);

// The items of a mask.
std::vector<const Pattern::Item*> items_of(const Pattern& pattern, u64 mask);

}  // namespace statewave::logic
