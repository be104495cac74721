// A TOML file whose messages point into its text.
#pragma once

#include <toml++/toml.h>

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

// Throws InputError.
inline toml::table parse_toml(const Source& source) {
  try {
    return toml::parse(source.text());
  } catch (const toml::parse_error& error) {
    source.fail(offset_in(source, error.source()), std::string(error.description()));
  }
}

}  // namespace statewave
