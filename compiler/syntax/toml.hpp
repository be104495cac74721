// A TOML file whose messages point into its text.
#pragma once

#include <toml++/toml.h>

#include "compiler/limits.hpp"
#include "compiler/syntax/source.hpp"

namespace statewave {

// Takes time linear in the offset.
inline std::size_t offset_in(const Source& source, const toml::source_region& place) {
  const std::string_view text = source.text();
  std::size_t offset = 0;
  for (std::size_t line = 1; line < place.begin.line && offset < text.size(); ++offset) {
    if (text[offset] == '\n') ++line;
  }
  for (std::size_t column = 1; column < place.begin.column && offset < text.size();) {
    ++offset;
    if (offset == text.size() || starts_character(text[offset])) ++column;
  }
  return offset;
}

// The parser limits brackets, but recurses for each part of a dotted key.
inline void refuse_long_keys(const Source& source) {
  const std::string_view text = source.text();
  u32 dots = 0;
  char closer = 0;  // Of the text in quotes, or the comment, that is open.
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '\n' || (closer == 0 && (letter == '=' || letter == ','))) {
      dots = 0;
      closer = 0;
    } else if (closer != 0) {
      if (letter == closer) closer = 0;
      if (closer == '"' && letter == '\\') ++i;
    } else if (letter == '"' || letter == '\'' || letter == '#') {
      closer = letter == '#' ? '\n' : letter;
    } else if (letter == '.' && ++dots == limits::kKeyParts) {
      source.fail(i, "a key may have at most " + std::to_string(limits::kKeyParts) + " parts");
    }
  }
}

// Throws InputError.
inline toml::table parse_toml(const Source& source) {
  refuse_long_keys(source);
  try {
    return toml::parse(source.text());
  } catch (const toml::parse_error& error) {
    source.fail(offset_in(source, error.source()), std::string(error.description()));
  }
}

}  // namespace statewave
