#include "host/pages/markup.hpp"

#include "host/pages/letters.hpp"

namespace statewave {

std::string escape_markup(std::string_view text) {
  constexpr std::string_view kSpecial = "&<>\"'";
  constexpr const char* kReferences[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
  std::string escaped;
  for (const char byte : well_formed(text)) {
    if (const std::size_t place = kSpecial.find(byte); place != std::string_view::npos) {
      escaped += kReferences[place];
    } else {
      escaped += byte;
    }
  }
  return escaped;
}

int measure_text(std::string_view text) {
  return (count_cells(text) * Markup::kCellTenths + 9) / 10;
}

std::string fit_text(std::string_view text, int pixels) {
  return clip_to(text, pixels * 10 / Markup::kCellTenths);
}

}  // namespace statewave
