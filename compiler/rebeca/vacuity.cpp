#include "compiler/rebeca/vacuity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace statewave::rebeca {
namespace {

void collect_names(const Node& formula, std::set<std::string_view>& names) {
  if (formula.kind == Node::kName) names.insert(formula.text);
  if (formula.kind == Node::kMember) return;
  for (const Node& item : formula.items) collect_names(item, names);
}

}  // namespace

Vacuity::Vacuity(const Program& program, const Properties& properties, Lists& values)
    : program_(program),
      properties_(properties),
      values_(values),
      seen_(properties.definitions.size()) {
  for (std::size_t i = 0; i < seen_.size(); ++i) {
    seen_[i] = kUnseen;
    numbers_.emplace(properties.definitions[i].name.text, i);
  }
}

void Vacuity::note(std::size_t definition, std::span<const Cell> value) {
  const u32 number = values_.intern(value);
  u32 earlier = kUnseen;
  if (!seen_[definition].compare_exchange_strong(earlier, number) && earlier != number)
    seen_[definition] = kVaries;
}

void Vacuity::save(Numbers& numbers) const {
  numbers.insert(numbers.end(), seen_.begin(), seen_.end());
}

void Vacuity::restore(NumberReader& reader) {
  for (std::atomic<u32>& number : seen_) number = reader.below(u64{kUnseen} + 1);
}

// In three-valued logic, where a definition is known if it never changes.
std::optional<bool> Vacuity::decide(const Node& formula, std::string_view unknown) const {
  if (formula.kind == Node::kName) {
    const auto found = numbers_.find(formula.text);
    if (found == numbers_.end() || formula.text == unknown || varies(found->second)) return {};
    const std::span<const Cell> value = values_[seen_[found->second]];
    return value.empty() ? std::nullopt : std::optional(value[0] != 0);
  }
  if (formula.is(Node::kPrefix, "!")) {
    const std::optional<bool> operand = decide(formula[0], unknown);
    return operand ? std::optional(!*operand) : std::nullopt;
  }
  if (formula.kind != Node::kAnd && formula.kind != Node::kOr) return {};
  const bool decisive = formula.kind == Node::kOr;
  bool is_open = false;
  for (const Node& item : formula.items) {
    const std::optional<bool> operand = decide(item, unknown);
    if (operand == decisive) return decisive;
    is_open |= !operand;
  }
  return is_open ? std::nullopt : std::optional(!decisive);
}

bool Vacuity::is_vacuous(const Properties::Assertion& assertion) const {
  if (decide(assertion.formula, {}) != true) return false;
  std::set<std::string_view> names;
  collect_names(assertion.formula, names);
  return std::ranges::any_of(names, [&](std::string_view name) {
    return numbers_.contains(name) && decide(assertion.formula, name) == true;
  });
}

std::string Vacuity::show(std::size_t definition) const {
  const std::span<const Cell> value = values_[seen_[definition]];
  return value.empty()
             ? "undefined"
             : program_.show_value(properties_.definitions[definition].query->type, value);
}

// The first few that a check depends on get a warning each, and the others one together.
void Vacuity::warn(ReadContext& context) const {
  constexpr std::size_t kMostAlone = 8;
  constexpr std::size_t kMostListed = 200;
  std::size_t alone = 0;
  std::vector<std::string> others;
  Place first_other;
  for (std::size_t i = 0; i < seen_.size(); ++i) {
    if (varies(i)) continue;
    const Properties::Definition& definition = properties_.definitions[i];
    const Place& place = definition.name.place;
    if (definition.is_used && alone++ < kMostAlone) {
      context.warn(*place.source, place.begin,
                   fmt::format("'{}' never changes: it is {} in every state", definition.name.text,
                               show(i)));
      continue;
    }
    if (others.empty()) first_other = place;
    others.push_back(fmt::format("'{}' ({})", definition.name.text, show(i)));
  }
  if (others.empty()) return;
  context.warn(*first_other.source, first_other.begin,
               fmt::format("{} never change{}{}", list_some(others, kMostListed),
                           others.size() == 1 ? "s" : "", alone != 0 ? " either" : ""));
}

}  // namespace statewave::rebeca
