#include "compiler/syntax/diagnostic.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace statewave {

std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(
      result, [](unsigned char byte) { return std::iscntrl(byte) != 0 && byte != '\t'; }, '?');
  return result;
}

std::string render(const Diagnostic& diagnostic) {
  const std::string place =
      diagnostic.file.empty()
          ? "statewave"
          : fmt::format("{}:{}:{}", printable(diagnostic.file), diagnostic.line, diagnostic.column);
  std::string text =
      fmt::format("{}: {}: {}\n", place, diagnostic.severity_name(), printable(diagnostic.message));
  const bool is_about_whole_file =
      diagnostic.line == 1 && diagnostic.before.empty() && diagnostic.after.empty();
  if (diagnostic.file.empty() || is_about_whole_file) return text;

  std::string indent;
  for (const char byte : diagnostic.before) {
    if (starts_character(byte)) indent += byte == '\t' ? '\t' : ' ';
  }
  return fmt::format("{}  {}\n  {}^\n", text, printable(diagnostic.before + diagnostic.after),
                     indent);
}

}  // namespace statewave
