// Model text made fit to be shown.
#pragma once

#include <string>
#include <string_view>

namespace statewave {

// Quoted, with U+FFFD for bytes that are not UTF-8.
std::string json_string(std::string_view text);

// Valid UTF-8 without control characters.
std::string well_formed(std::string_view text);

// How many cells it takes in a font of fixed pitch.
int count_cells(std::string_view text);

// It ends in "…" if it had more cells than these.
std::string clip_to(std::string_view text, int cells);

// An order in which "fork2" comes before "fork10".
bool comes_before(std::string_view left, std::string_view right);

}  // namespace statewave
