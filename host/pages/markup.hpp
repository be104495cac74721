// HTML and SVG in which no string can be anything but text.
#pragma once

#include <fmt/format.h>

#include <iterator>
#include <string>
#include <string_view>
#include <type_traits>

namespace statewave {

// Fit for the content of an element, and for an attribute in quotes.
std::string escape_markup(std::string_view text);

class Markup {
  template <class T>
  using Safe = std::conditional_t<std::is_arithmetic_v<T>, T, std::string>;

 public:
  // The pitch of the font in which drawings are lettered, rounded up, in tenths of a pixel.
  static constexpr int kCellTenths = 73;

  // Only the format is markup. Every string among the values is escaped.
  template <class... Values>
  void add(fmt::format_string<Safe<Values>...> format, const Values&... values) {
    fmt::format_to(std::back_inserter(text_), format, guard(values)...);
  }

  // For the program's own constants.
  void add_verbatim(std::string_view markup) { text_ += markup; }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  template <class T>
  static Safe<T> guard(const T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      return value;
    } else {
      return escape_markup(value);
    }
  }

  std::string text_;
};

// The width of a text in a drawing, in pixels, and the text clipped to a width.
int measure_text(std::string_view text);
std::string fit_text(std::string_view text, int pixels);

}  // namespace statewave
