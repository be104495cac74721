#include "compiler/logic/vocabulary.hpp"

#include <fmt/core.h>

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

LabelTest fits_in_capitals(std::string_view event) {
  return [pattern = EventPattern(capitals(event))](const std::string& label) {
    return pattern.matches(label);
  };
}

LabelTest fits_in_capitals(Pattern::Item item) {
  const auto raise = [](Pattern::Field& field) {
    if (field.kind != Pattern::Field::kVariable) field.text = capitals(field.text);
  };
  raise(item.name);
  std::ranges::for_each(item.fields, raise);
  return [item = std::move(item)](const std::string& label) {
    return unify(item, split_event(label), {}).has_value();
  };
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
      if (!knows(split_event(action.text).name, matches))
        warn(action.place, nearest(fits_in_capitals(action.text)));
    }
  }

  void operator()(const Ltl& ltl) const {
    for (const Ltl::Atom& atom : ltl.atoms) {
      if (!is_action(atom)) continue;
      const EventPattern pattern(atom.text);
      const auto matches = [&](const std::string& label) {
        return names_label(pattern, label, is_hidden(label));
      };
      if (!knows(pattern.parts().name, matches))
        object(atom.place, nearest(fits_in_capitals(atom.text)));
    }
  }

  void operator()(const Tctl& /*tctl*/) const {}

  void operator()(const Pattern& pattern) const {
    for (const Pattern::Item& item : pattern.items) {
      if (item.kind != Pattern::Item::kEvent) continue;
      const auto matches = [&](const std::string& label) {
        return is_hidden(label) ? names_hidden_step(item, label)
                                : unify(item, split_event(label), {}).has_value();
      };
      if (!knows(item.name.text, matches)) object(item.place, nearest(fits_in_capitals(item)));
    }
  }

 private:
  [[nodiscard]] bool is_hidden(const std::string& label) const {
    return label == network_.hidden_label;
  }

  // An operation that never runs has no labels, but its name is right.
  [[nodiscard]] bool knows(std::string_view name, const LabelTest& matches) const {
    const auto is_named = [&](const std::string& idle) { return matches_wildcards(name, idle); };
    return std::ranges::any_of(idle_, is_named) || std::ranges::any_of(labels_, matches);
  }

  // The least label that would fit but for its case, or the '^' of a request. Empty if none would.
  [[nodiscard]] std::string nearest(const LabelTest& fits) const {
    std::string least;
    for (const std::string& label : labels_) {
      if (is_hidden(label) || (!least.empty() && least < label)) continue;
      if (fits(capitals(label.substr(0, label.size() - (label.ends_with('^') ? 1 : 0)))))
        least = label;
    }
    return least;
  }

  static std::string complaint(const Place& place, const std::string& near) {
    const std::string text = "no action of the model matches " + in_quotes(place.text());
    return near.empty() ? text : fmt::format("{}; the model writes {}", text, in_quotes(near));
  }

  void warn(const Place& place, const std::string& near) const {
    network_.specification->warn(place, complaint(place, near));
  }

  // A LOTOS gate or a protocol's call, written as in the model's own text, is surely meant to
  // match.
  void object(const Place& place, const std::string& near) const {
    if (!near.empty() && !network_.evaluator && (near == capitals(near) || near.ends_with('^')))
      place.fail(complaint(place, near));
    warn(place, near);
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
