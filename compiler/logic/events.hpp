// Labels as events with data, however their language spells them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace statewave {

// What a property calls the hidden step, however the model's language shows it.
inline constexpr const char* kHiddenName = "i";

struct EventParts {
  std::string name;
  std::vector<std::string> fields;  // Without the blanks that are not in a string.

  auto operator<=>(const EventParts&) const = default;
};

// "op(a,b)-->c", "op.a.b.c", "op !a !b !c" and the message "op.a(c) from b" have the same parts.
// Any other text is all name.
EventParts split_event(std::string_view label);

// Whether the pattern matches the whole text. A '*' in it stands for any run of characters.
bool matches_wildcards(std::string_view pattern, std::string_view text);

// Written like a label. A '*' stands for any text and a field "_" for any value, and further fields
// may follow those that it names.
class EventPattern {
 public:
  explicit EventPattern(std::string_view text) : text_(text), parts_(split_event(text)) {}

  [[nodiscard]] bool matches(std::string_view label) const;
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const EventParts& parts() const { return parts_; }

 private:
  std::string text_;
  EventParts parts_;
};

// The offset of the quote that closes the one at `start`, or else of the last character.
std::size_t end_of_string(std::string_view text, std::size_t start);

// It keeps those in strings.
std::string without_blanks(std::string_view text);

// The length of the text before the first of `ends` that is outside all brackets and strings, or
// before a bracket that closes none.
std::size_t length_before(std::string_view text, std::string_view ends);

}  // namespace statewave
