// Labels that no property can tell apart become one, and those that none can tell from the hidden
// step are hidden (Mateescu and Wijs, 2014).
#include "compiler/compositional/concern.hpp"

#include <algorithm>
#include <map>

#include "compiler/compositional/stuttering.hpp"
#include "compiler/logic/variables.hpp"
#include "compiler/logic/vocabulary.hpp"

namespace statewave::compositional {
namespace {

using logic::Ltl;
using logic::Mcl;
using logic::Pattern;

[[noreturn]] void refuse_states(const Place& place) {
  place.fail("--compositional keeps the events of a model, and this is about its states");
}

class ConcernFinder {
 public:
  ConcernFinder(const logic::Specification& specification, const Network& network)
      : specification_(specification),
        network_(network),
        hidden_(network.labels.find(network.hidden_label).value_or(0)),
        concern_{std::vector<u32>(network.labels.size(), hidden_)} {
    split([&](u32 label) { return network.is_marker(label) ? label + 1 : 0; });
  }

  Concern run() {
    for (const logic::Property& property : specification_.properties())
      std::visit(*this, property.formula);
    return std::move(concern_);
  }

  void operator()(const Mcl& mcl) {
    const auto values_for = [&](u32 label) {
      return mcl.evaluate([&](const logic::Action& atom) {
        return atom.matches(network_.labels[label], label == hidden_);
      });
    };
    split([&](u32 label) {
      const std::vector<bool> values = values_for(label);
      std::vector<bool> matches;
      for (const logic::Equation& equation : mcl.equations.all) {
        if (equation.is_modal()) matches.push_back(values[equation.action]);
      }
      return matches;
    });
    if (!ignores_stuttering(mcl.equations, values_for(hidden_)))
      need_strong(mcl.equations.all[mcl.equations.root].place,
                  "this formula may count hidden steps");
  }

  void operator()(const Ltl& ltl) {
    bool names_hidden = false;
    for (const Ltl::Atom& atom : ltl.atoms) {
      if (atom.kind == Ltl::Atom::kPredicate || atom.kind == Ltl::Atom::kSink)
        refuse_states(atom.place);
      if (atom.kind == Ltl::Atom::kDeadlock) continue;
      const EventPattern pattern(atom.text);
      const auto is_named = [&](u32 label) {
        return logic::names_label(pattern, network_.labels[label], label == hidden_);
      };
      names_hidden |= is_named(hidden_);
      split(is_named);
    }
    const Place place = ltl.atoms.empty() ? Place() : ltl.atoms.front().place;
    if (ltl.is_fair || specification_.is_fair()) return keep_fairness(place);
    if (names_hidden || !ignores_stuttering(ltl))
      need_strong(place, "this formula may count hidden steps");
  }

  void operator()(const Pattern& pattern) {
    for (const Pattern::Range& range : pattern.ranges) {
      if (!range.set.empty()) refuse_states(range.place);
    }
    bool names_hidden = false;
    for (const Pattern::Item& item : pattern.items) {
      for (const Pattern::Condition& condition : item.conditions) {
        if (!condition.predicate.empty()) refuse_states(condition.place);
      }
      if (item.kind != Pattern::Item::kEvent) continue;
      names_hidden |= logic::names_hidden_step(item, network_.hidden_label);
      split([&](u32 label) {
        return label == hidden_ ? std::nullopt
                                : logic::unify(item, split_event(network_.labels[label]), {});
      });
    }
    if (specification_.is_fair()) return keep_fairness(pattern.place);

    // A pattern passes over hidden steps, but an event that it does not name may break a sequence.
    const Pattern::Shape& shape = pattern.shape;
    bool sees_others = shape.body == Pattern::kRightAfter || shape.body == Pattern::kOnlyRightAfter;
    bool sees_states = false;
    for (const Pattern::Sequence* sequence :
         {&shape.subject, &shape.object, &shape.opening, &shape.closing}) {
      for (const Pattern::Choice& choice : sequence->choices) {
        sees_others |=
            choice.is_negated || (&choice != &sequence->choices.front() && !choice.is_later);
        sees_states |= choice.states != 0;
      }
    }
    if (sees_others || names_hidden) split([this](u32 label) { return label == hidden_; });
    if (names_hidden || (sees_others && sees_states))
      need_strong(pattern.place, "this pattern may count hidden steps");
  }

  void operator()(const logic::Tctl& tctl) { refuse_states(tctl.terms.front().place); }

 private:
  // Keeps labels with different keys apart.
  template <class KeyOf>
  void split(const KeyOf& key_of) {
    using Class = std::pair<u32, decltype(key_of(0))>;
    std::map<Class, u32> first{{{hidden_, key_of(hidden_)}, hidden_}};
    for (u32 label = 0; u32 & image : concern_.images) {
      image = first.try_emplace({image, key_of(label)}, label).first->second;
      ++label;
    }
  }

  void need_strong(const Place& place, const std::string& reason) {
    concern_.equivalence = Equivalence::kStrong;
    if (place.source == nullptr) return;
    specification_.warn(place, reason + ", so --compositional can use only strong bisimulation");
  }

  void keep_fairness(const Place& place) {
    split([](u32 label) { return label; });
    need_strong(place, "fairness is about every action");
  }

  const logic::Specification& specification_;
  const Network& network_;
  u32 hidden_;
  Concern concern_;
};

}  // namespace

Concern concern_of(const logic::Specification& specification, const Network& network) {
  return ConcernFinder(specification, network).run();
}

}  // namespace statewave::compositional
