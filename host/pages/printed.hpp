// The structure of a B value, read back from the way that a trace prints it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/portable.hpp"

namespace statewave {

// It points into the text that it was read from.
struct PrintedValue {
  enum Kind : u8 { kInteger, kBoolean, kElement, kString, kSet, kSequence, kPair, kRecord };

  Kind kind = kElement;
  std::string_view text;
  std::string_view field;  // Its name, if it is a part of a record.
  std::vector<PrintedValue> parts;

  // Of a string: without its quotes and escapes.
  [[nodiscard]] std::string letters() const;
};

// Nothing if the text is no such value.
std::optional<PrintedValue> read_printed(std::string_view text);

bool is_integer_text(std::string_view text);

}  // namespace statewave
