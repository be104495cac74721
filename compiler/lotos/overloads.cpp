// First each part gets the sorts that it could have, from the leaves up. Then the sort that is
// wanted of the whole picks one reading of each, from the root down.
#include "compiler/lotos/overloads.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "compiler/limits.hpp"
#include "compiler/network/network.hpp"

namespace statewave::lotos {
namespace {

bool is_numeral(const Expression& expression) {
  return expression.operands.empty() &&
         expression.name.text.find_first_not_of("0123456789") == std::string::npos;
}

[[noreturn]] void fail_unknown(const Expression& expression) {
  if (expression.is_implied)
    expression.place.fail("a condition without '=' needs the library BOOLEAN");
  expression.name.place.fail(fmt::format(
      "there is no {} {}{}", expression.operands.empty() ? "variable or constant" : "operation",
      expression.name.quoted(),
      is_numeral(expression) ? "; the library NATURAL has the numerals up to 9, and no others"
                             : ""));
}

}  // namespace

void Overloads::resolve(Expression& expression, std::optional<u32> sort) {
  readings_.clear();
  read(expression);
  choose(expression, sort);
}

std::vector<u32> Overloads::operations_named(const Expression& expression) const {
  std::vector<u32> found;
  for (const Scope* scope = &setting_.scope; scope != nullptr; scope = scope->outer) {
    const auto named = scope->operations.find(expression.name.text);
    if (named == scope->operations.end()) continue;
    const auto inner = static_cast<std::ptrdiff_t>(found.size());
    for (const u32 number : named->second) {
      const Operation& operation = algebra_.operations[number];
      const bool is_own = setting_.type != nullptr && setting_.type->operations.contains(number);
      const auto hides = [&](u32 other) {
        return algebra_.operations[other].arguments == operation.arguments &&
               algebra_.operations[other].result == operation.result;
      };
      if (!is_own && (setting_.only_of_type || operation.is_generic)) continue;
      if (std::none_of(found.begin(), found.begin() + inner, hides)) found.push_back(number);
    }
  }
  return found;
}

Overloads::Readings Overloads::read_numeral(const Expression& expression) const {
  const std::string& text = expression.name.text;
  u32 value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc() ||
      value > limits::kLargestNatural) {
    expression.place.fail(fmt::format("this is past the limit of {}", limits::kLargestNatural));
  }
  Readings readings;
  for (u32 sort = 0; sort < algebra_.sorts.size(); ++sort) {
    if (algebra_.sorts[sort].kind == SortDeclaration::kNatural)
      readings.push_back({sort, Expression::kNumber, value});
  }
  return readings;
}

Overloads::Readings Overloads::read_application(const Expression& expression) {
  const std::vector<Expression>& operands = expression.operands;
  if (const auto found = setting_.variables.find(expression.name.text);
      operands.empty() && !expression.is_implied && found != setting_.variables.end()) {
    return {{found->second.back()->sort, Expression::kVariable, found->second.back()->index}};
  }
  std::vector<u32> fitting = operations_named(expression);
  if (fitting.empty()) {
    Readings numbers;
    if (setting_.has_numerals && is_numeral(expression)) numbers = read_numeral(expression);
    if (numbers.empty()) fail_unknown(expression);
    return numbers;
  }
  std::erase_if(fitting, [&](u32 number) {
    return !std::ranges::equal(
        operands, algebra_.operations[number].arguments,
        [this](const Expression& part, u32 sort) { return can_be(part, sort); });
  });
  const auto is_written_otherwise = [&](u32 number) {
    return algebra_.operations[number].declaration.is_infix != expression.is_infix;
  };
  if (!std::ranges::all_of(fitting, is_written_otherwise))
    std::erase_if(fitting, is_written_otherwise);
  if (fitting.empty()) {
    std::vector<std::string> sorts;
    sorts.reserve(operands.size());
    for (const Expression& operand : operands) sorts.push_back(sorts_of(operand));
    expression.name.place.fail(fmt::format(
        "no operation {} takes {}{}", expression.name.quoted(),
        sorts.empty() ? "no arguments" : "(" + list_some(sorts, 12) + ")",
        expression.is_infix && operands[0].is_infix ? "; infix operations all group to the left"
                                                    : ""));
  }
  Readings readings;
  for (const u32 number : fitting)
    readings.push_back({algebra_.operations[number].result, Expression::kApplication, number});
  return readings;
}

void Overloads::read(const Expression& expression) {
  for (const Expression& operand : expression.operands) read(operand);
  Readings& readings = readings_[&expression];
  if (expression.kind == Expression::kEquality) {
    const Expression& left = expression.operands[0];
    const Expression& right = expression.operands[1];
    for (const Reading& reading : readings_.at(&left)) {
      if (can_be(right, reading.sort)) readings.push_back({reading.sort, Expression::kEquality});
    }
    if (!readings.empty()) return;
    expression.place.fail(fmt::format(
        "{} is of sort {}, and {} of sort {}", in_quotes(left.place.text()), sorts_of(left),
        expression.is_implied ? "a condition must be" : "the other side", sorts_of(right)));
  }
  readings = read_application(expression);
  if (!expression.stated_sort) return;
  const u32 sort = algebra_.find_sort(*expression.stated_sort, setting_.scope, setting_.type);
  if (!can_be(expression, sort)) {
    expression.stated_sort->place.fail(
        fmt::format("{} is of sort {}", in_quotes(expression.place.text()), sorts_of(expression)));
  }
  std::erase_if(readings, [&](const Reading& reading) { return reading.sort != sort; });
}

void Overloads::choose(Expression& expression, std::optional<u32> sort) {
  Readings readings = readings_.at(&expression);
  std::erase_if(readings, [&](const Reading& reading) { return sort && reading.sort != sort; });
  if (readings.size() != 1) {
    const std::string text = in_quotes(expression.place.text());
    expression.place.fail(
        readings.empty()
            ? fmt::format("{} is of sort {}, where {} is needed", text, sorts_of(expression),
                          algebra_.name_of(sort.value_or(0)))
            : text + " has several meanings here; add 'of' and a sort to it or to an operand");
  }
  expression.kind = readings[0].kind;
  expression.sort = readings[0].sort;
  expression.index = readings[0].index;
  for (std::size_t i = 0; i < expression.operands.size(); ++i) {
    choose(expression.operands[i], expression.kind == Expression::kEquality
                                       ? expression.sort
                                       : algebra_.operations[expression.index].arguments[i]);
  }
}

bool Overloads::can_be(const Expression& expression, u32 sort) const {
  return std::ranges::count(readings_.at(&expression), sort, &Reading::sort) != 0;
}

std::string Overloads::sorts_of(const Expression& expression) const {
  std::set<std::string> names;
  for (const Reading& reading : readings_.at(&expression))
    names.insert(algebra_.name_of(reading.sort));
  return list_some({names.begin(), names.end()}, 4, " or ");
}

}  // namespace statewave::lotos
