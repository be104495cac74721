// One file of Fractal ADL, without the elements that say nothing of behaviour.
#pragma once

#include <map>

#include "compiler/syntax/place.hpp"

namespace statewave::fractal {

struct Text {
  std::string text;
  Place place;
};

struct Element {
  std::string tag;
  Place place;
  std::map<std::string, Text, std::less<>> values;  // A protocol's content counts as its "value".
  std::vector<Element> children;
  u32 depth = 0;  // Below the top of its own file.

  [[nodiscard]] const Text* find(std::string_view name) const;

  // Throws InputError if there is none.
  [[nodiscard]] const Text& get(std::string_view name) const;
};

// On one line, and without blanks around it.
std::string stripped(std::string_view text);

// At the commas that are outside brackets.
std::vector<std::string> split_list(std::string_view text);

// A whole number from 1 to `most`. Throws InputError.
u32 count_in(const Text& value, u32 most);

// Its place among the words, of which the first is the default. Throws InputError.
std::size_t choice_in(const Text* value, const std::vector<std::string>& words);

// No DTD is opened. The result points into the source.
Element read_definition(const Source& source, ReadContext& context);

}  // namespace statewave::fractal
