#include "compiler/logic/events.hpp"

#include <algorithm>
#include <optional>

#include "compiler/syntax/lexer.hpp"

namespace statewave {
namespace {

// Takes fields that each follow one character, for as long as that is the separator.
void take_fields(std::string_view& rest, char separator, std::vector<std::string>& fields) {
  do {
    rest.remove_prefix(1);
    const std::size_t length = length_before(rest, {&separator, 1});
    fields.push_back(without_blanks(rest.substr(0, length)));
    rest.remove_prefix(length);
  } while (rest.starts_with(separator));
}

// "rebec.message(arguments) from sender". The sender comes before the arguments.
std::optional<EventParts> split_message(std::string_view label) {
  constexpr std::string_view kFrom = ") from ";
  const std::size_t open = label.find('(');
  const std::size_t close = label.rfind(kFrom);
  if (close == std::string_view::npos || label.find('.') > open || open > close) return {};
  EventParts parts = split_event(label.substr(0, open));
  parts.fields.emplace_back(trim(label.substr(close + kFrom.size())));
  std::string_view arguments = label.substr(open, close - open);
  if (arguments.size() > 1) take_fields(arguments, ',', parts.fields);
  return arguments.size() > 1 ? std::nullopt : std::optional(parts);
}

}  // namespace

std::size_t end_of_string(std::string_view text, std::size_t start) {
  std::size_t i = start + 1;
  while (i < text.size() && text[i] != '"') i += text[i] == '\\' ? 2U : 1U;
  return std::min(i, text.size() - 1);
}

std::string without_blanks(std::string_view text) {
  std::string kept;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::size_t last = text[i] == '"' ? end_of_string(text, i) : i;
    if (text[i] != '\n' && kBlanks.find(text[i]) == std::string_view::npos) {
      kept += text.substr(i, last + 1 - i);
    }
    i = last;
  }
  return kept;
}

std::size_t length_before(std::string_view text, std::string_view ends) {
  std::size_t depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (depth == 0 && ends.find(letter) != std::string_view::npos) return i;
    if (letter == '"') i = end_of_string(text, i);
    if (letter == '(' || letter == '[' || letter == '{') ++depth;
    if ((letter == ')' || letter == ']' || letter == '}') && depth-- == 0) return i;
  }
  return text.size();
}

EventParts split_event(std::string_view label) {
  if (std::optional<EventParts> message = split_message(label)) return std::move(*message);
  constexpr std::string_view kResults = "-->";
  const std::size_t length =
      std::min({length_before(label, "(."), label.find(kResults), label.find(" !")});
  EventParts parts{std::string(trim(label.substr(0, length)))};
  std::string_view rest = trim(label.substr(length));
  if (rest.starts_with('.') || rest.starts_with('!')) {
    take_fields(rest, rest.front(), parts.fields);
  } else if (rest.starts_with('(')) {
    take_fields(rest, ',', parts.fields);
    if (!rest.starts_with(')')) return {std::string(label)};
    rest = trim(rest.substr(1));
  }
  if (rest.starts_with(kResults)) {
    rest.remove_prefix(kResults.size() - 1);
    take_fields(rest, ',', parts.fields);
  }
  return rest.empty() && !parts.name.empty() ? parts : EventParts{std::string(label)};
}

bool matches_wildcards(std::string_view pattern, std::string_view text) {
  std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == text;
  if (!text.starts_with(pattern.substr(0, star))) return false;
  for (std::size_t at = 0; star != std::string_view::npos; star = pattern.find('*')) {
    at = text.find(pattern.substr(0, star));
    if (at == std::string_view::npos) return false;
    text.remove_prefix(at + star);
    pattern.remove_prefix(star + 1);
  }
  return text.ends_with(pattern);
}

bool EventPattern::matches(std::string_view label) const {
  if (matches_wildcards(text_, label)) return true;
  const EventParts event = split_event(label);
  if (!matches_wildcards(parts_.name, event.name) || event.fields.size() < parts_.fields.size()) {
    return false;
  }
  return std::equal(parts_.fields.begin(), parts_.fields.end(), event.fields.begin(),
                    [](const std::string& wanted, const std::string& field) {
                      return wanted == "_" || matches_wildcards(wanted, field);
                    });
}

}  // namespace statewave
