#include "host/pages/letters.hpp"

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "compiler/syntax/diagnostic.hpp"

namespace statewave {
namespace {

// From U+3000 on, most characters are of double width.
int cells_of(char byte) {
  if (!starts_character(byte)) return 0;
  return static_cast<unsigned char>(byte) >= 0xE3 ? 2 : 1;
}

}  // namespace

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string well_formed(std::string_view text) {
  std::string shown = printable(text);
  if (std::ranges::all_of(shown, [](unsigned char byte) { return byte < 0x80; })) return shown;
  return nlohmann::json::parse(json_string(shown)).get<std::string>();
}

int count_cells(std::string_view text) {
  int cells = 0;
  for (const char byte : text) cells += cells_of(byte);
  return cells;
}

std::string clip_to(std::string_view text, int cells) {
  std::size_t kept = 0;
  int used = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (starts_character(text[i]) && used < cells) kept = i;
    used += cells_of(text[i]);
    // A character has at most four bytes, unless the text is not UTF-8.
    if (used > cells || i > kept + 16) return std::string(text.substr(0, kept)) + "…";
  }
  return std::string(text);
}

bool comes_before(std::string_view left, std::string_view right) {
  return strverscmp(std::string(left).c_str(), std::string(right).c_str()) < 0;
}

}  // namespace statewave
