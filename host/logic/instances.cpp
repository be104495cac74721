#include "host/logic/instances.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/limits.hpp"
#include "compiler/logic/vocabulary.hpp"
#include "compiler/syntax/lexer.hpp"

namespace statewave::logic {

Instances::Instances(World& world, const Pattern& pattern) : world_(world), pattern_(pattern) {
  for (const std::string& label : world.labels()) parts_.push_back(split_event(label));
  for (const Pattern::Item& item : pattern.items) {
    std::vector<u32>& labels = candidates_.emplace_back();
    if (item.kind != Pattern::Item::kEvent) continue;
    for (u32 label = 0; label < parts_.size(); ++label) {
      if (is_candidate(item, label)) labels.push_back(label);
    }
    refuse_ambiguous_variables(item);
  }
}

bool Instances::is_candidate(const Pattern::Item& item, u32 label) const {
  world_.tick();
  return world_.is_hidden(label) ? names_hidden_step(item, world_.labels()[label])
                                 : unify(item, parts_[label], {}).has_value();
}

void Instances::refuse_ambiguous_variables(const Pattern::Item& item) const {
  for (std::size_t i = 0; i < item.fields.size(); ++i) {
    const std::string& name = item.fields[i].text;
    if (item.fields[i].kind != Pattern::Field::kVariable || name.starts_with('?')) continue;
    const auto has_it = [&](u32 label) { return parts_[label].fields[i] == name; };
    if (world_.is_value(name) || std::ranges::any_of(candidates_.back(), has_it)) {
      item.place.fail(
          fmt::format("{} could be a variable or the model's value; write ?{} or \"{}\"",
                      in_quotes(name), name, name));
    }
  }
}

void Instances::count(std::size_t more) {
  if (completed_ + more <= limits::kPatternInstances) return;
  pattern_.place.fail(
      fmt::format("the variables of a property may have at most {} combinations of values",
                  limits::kPatternInstances));
}

std::vector<Binding> Instances::of_ranges() {
  std::vector<Binding> bindings(1);
  for (const Pattern::Range& range : pattern_.ranges) {
    for (const Binding& binding : std::exchange(bindings, {})) {
      const std::vector<std::string> values =
          range.set.empty() ? range.values
                            : world_.members_of(fill_in(range.set, binding), range.place);
      count(bindings.size() + values.size());
      for (const std::string& value : values)
        bindings.emplace_back(binding).emplace(range.variable, without_blanks(value));
    }
  }
  return bindings;
}

std::vector<Binding> Instances::complete(const Binding& binding) {
  std::set<Binding> found{binding};
  for (const auto& [items, given] : pattern_.sources) {
    for (const Binding& partial : std::exchange(found, {})) {
      for (u64 left = items; left != 0; left &= left - 1)
        extend(partial, static_cast<std::size_t>(std::countr_zero(left)), given, found);
    }
  }
  completed_ += found.size();
  return {found.begin(), found.end()};
}

void Instances::extend(const Binding& binding, std::size_t item, const std::set<std::string>& given,
                       std::set<Binding>& found) {
  for (const u32 label : candidates_[item]) {
    world_.tick();
    std::optional<Binding> wider = unify(pattern_.items[item], parts_[label], binding);
    if (!wider) continue;
    std::erase_if(*wider, [&](const auto& entry) {
      return !given.contains(entry.first) && !binding.contains(entry.first);
    });
    found.insert(std::move(*wider));
    count(found.size());
  }
}

bool Instances::add_event(std::size_t item, u32 label, const Binding& binding,
                          Alphabet::Event& event) {
  world_.tick();
  const std::optional<Binding> own =
      world_.is_hidden(label) ? binding : unify(pattern_.items[item], parts_[label], binding);
  if (!own) return false;
  const std::vector<Pattern::Condition>& conditions = pattern_.items[item].conditions;
  for (const Pattern::Condition& condition : conditions) {
    if (condition.predicate.empty() && !holds(condition, *own)) return false;
  }
  const u64 bit = u64{1} << item;
  std::vector<Alphabet::Test> guard;
  for (const Pattern::Condition& condition : conditions) {
    if (condition.predicate.empty()) continue;
    const Truth& truth = world_.where(fill_in(condition.predicate, *own), condition.place);
    if (truth.is_constant && !truth.holds[0]) return false;
    if (!truth.is_constant) guard.push_back({bit, &truth, condition.place});
  }
  if (guard.empty()) event.bits |= bit;
  if (!guard.empty()) event.guards.push_back(std::move(guard));
  return true;
}

std::optional<Alphabet> Instances::alphabet_for(const Binding& binding) {
  Alphabet alphabet{.events = std::vector<Alphabet::Event>(parts_.size())};
  u64 possible = 0;
  for (std::size_t item = 0; item < pattern_.items.size(); ++item) {
    for (const u32 label : candidates_[item]) {
      if (add_event(item, label, binding, alphabet.events[label])) possible |= u64{1} << item;
    }
  }
  for (const auto& source : pattern_.sources) {
    if ((source.first & possible) == 0) return std::nullopt;
  }
  for (std::size_t i = 0; i < pattern_.items.size(); ++i) {
    const Pattern::Item& item = pattern_.items[i];
    if (item.kind == Pattern::Item::kEvent) continue;
    const Truth& truth =
        item.kind == Pattern::Item::kDeadlock
            ? world_.deadlocks()
            : world_.where(fill_in(item.conditions[0].predicate, binding), item.place);
    alphabet.tests.push_back({u64{1} << i, &truth, item.place});
  }
  return alphabet;
}

}  // namespace statewave::logic
