// Finds the names in properties that the model does not have. A misspelt event never happens, and
// so it could make a property hold.
#pragma once

#include "compiler/logic/events.hpp"
#include "compiler/logic/specification.hpp"

namespace statewave::logic {

// Before the search: predicates and, if the evaluator's operations are all the events there are,
// the operations in LTL. Throws InputError.
void refuse_unknown_names(const Property& property, const Network& network,
                          bool has_only_operations);

// The texts of all labels; with an evaluator, of those that have turned up.
std::vector<std::string> list_labels(const Network& network);

// After the whole search. Throws InputError for an event that misses only by how it is spelt.
void warn_of_unknown_events(const Network& network);

// The hidden step matches only by name.
bool names_label(const EventPattern& pattern, const std::string& label, bool is_hidden);
bool names_hidden_step(const Pattern::Item& item, const std::string& label);

}  // namespace statewave::logic
