#include "compiler/logic/vocabulary.hpp"

#include <algorithm>

#include "compiler/logic/slot_observer.hpp"
#include "compiler/logic/variables.hpp"
#include "compiler/syntax/lexer.hpp"

namespace statewave::logic {
namespace {

bool is_action(const Ltl::Atom& atom) {
  return atom.kind == Ltl::Atom::kEnabled || atom.kind == Ltl::Atom::kTaken;
}

void try_predicate(const Network& network, const std::string& text, const Place& place) try {
  observer_of(network)->compile(text);
} catch (const BadFormula& error) {
  place.fail(error.what());
}

void refuse_unknown_operation(const Ltl::Atom& atom, const Evaluator& evaluator) {
  const std::string name = split_event(atom.text).name;
  const auto is_named = [&](const std::string& operation) {
    return matches_wildcards(name, operation) ||
           matches_wildcards(name, split_event(operation).name);
  };
  if (std::ranges::none_of(evaluator.never_fired(), is_named)) {
    atom.place.fail("the machine has no operation " + in_quotes(name));
  }
}

// One with variables is known only once they have values.
void try_predicates(const Pattern& pattern, const Network& network) {
  for (const Pattern::Item& item : pattern.items) {
    Binding variables;
    for (const std::string& name : pattern.shared) variables[name];
    for (const Pattern::Field& field : item.fields) {
      if (field.kind == Pattern::Field::kVariable) variables[field.text];
    }
    for (const Pattern::Condition& condition : item.conditions) {
      const std::string& text = condition.predicate;
      if (!text.empty() && fill_in(text, variables) == text)
        try_predicate(network, text, condition.place);
    }
  }
}

class Vocabulary {
 public:
  explicit Vocabulary(const Network& network) : network_(network), labels_(list_labels(network)) {
    if (network.evaluator) idle_ = network.evaluator->never_fired();
    labels_.push_back(network.hidden_label);
  }

  void operator()(const Mcl& mcl) const {
    for (const Action& action : mcl.actions) {
      if (!action.is_atom()) continue;
      const auto matches = [&](const std::string& label) {
        return action.matches(label, is_hidden(label));
      };
      if (std::ranges::any_of(idle_, matches)) continue;
      look_for(action.place, split_event(action.text).name, matches);
    }
  }

  void operator()(const Ltl& ltl) const {
    for (const Ltl::Atom& atom : ltl.atoms) {
      if (!is_action(atom)) continue;
      const EventPattern pattern(atom.text);
      look_for(atom.place, pattern.parts().name, [&](const std::string& label) {
        return names_label(pattern, label, is_hidden(label));
      });
    }
  }

  void operator()(const Tctl& /*tctl*/) const {}

  void operator()(const Pattern& pattern) const {
    for (const Pattern::Item& item : pattern.items) {
      if (item.kind != Pattern::Item::kEvent) continue;
      look_for(item.place, item.name.text, [&](const std::string& label) {
        return is_hidden(label) ? names_hidden_step(item, label)
                                : unify(item, split_event(label), {}).has_value();
      });
    }
  }

 private:
  [[nodiscard]] bool is_hidden(const std::string& label) const {
    return label == network_.hidden_label;
  }

  // An operation that never runs has no labels, but its name is right.
  void look_for(const Place& place, std::string_view name, const LabelTest& matches) const {
    const auto is_named = [&](const std::string& idle) { return matches_wildcards(name, idle); };
    if (std::ranges::any_of(idle_, is_named) || std::ranges::any_of(labels_, matches)) return;
    network_.specification->warn(place,
                                 "no action of the model matches " + in_quotes(place.text()));
  }

  const Network& network_;
  std::vector<std::string> labels_;
  std::vector<std::string> idle_;
};

}  // namespace

void refuse_unknown_names(const Property& property, const Network& network,
                          bool has_only_operations) {
  if (network.deepen || network.initial_states.empty()) return;  // Not all values are known.
  if (const auto* pattern = std::get_if<Pattern>(&property.formula))
    try_predicates(*pattern, network);
  if (const auto* ltl = std::get_if<Ltl>(&property.formula)) {
    for (const Ltl::Atom& atom : ltl->atoms) {
      if (atom.kind == Ltl::Atom::kPredicate) try_predicate(network, atom.text, atom.place);
      if (is_action(atom) && network.evaluator && has_only_operations) {
        refuse_unknown_operation(atom, *network.evaluator);
      }
    }
  }
}

std::vector<std::string> list_labels(const Network& network) {
  const Evaluator* evaluator = network.evaluator.get();
  std::vector<std::string> labels(evaluator != nullptr ? evaluator->count_labels()
                                                       : network.labels.size());
  for (u32 label = 0; label < labels.size(); ++label) {
    labels[label] = evaluator != nullptr ? evaluator->show_label(label) : network.labels[label];
  }
  return labels;
}

void warn_of_unknown_events(const Network& network) {
  const Vocabulary vocabulary(network);
  for (const Property& property : network.specification->properties())
    std::visit(vocabulary, property.formula);
}

bool names_label(const EventPattern& pattern, const std::string& label, bool is_hidden) {
  return is_hidden ? pattern.text() == kHiddenName || pattern.text() == label
                   : pattern.matches(label);
}

bool names_hidden_step(const Pattern::Item& item, const std::string& label) {
  return item.fields.empty() && (item.name.text == kHiddenName || item.name.text == label);
}

}  // namespace statewave::logic
