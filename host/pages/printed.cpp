#include "host/pages/printed.hpp"

#include <algorithm>

#include "compiler/syntax/stack.hpp"

namespace statewave {
namespace {

class PrintedReader {
 public:
  explicit PrintedReader(std::string_view text) : rest_(text) {}

  std::optional<PrintedValue> read_all() {
    PrintedValue value;
    if (!read(value) || !rest_.empty()) return std::nullopt;
    return value;
  }

 private:
  bool skip(std::string_view word) {
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  std::string_view take_word() {
    const std::string_view word = rest_.substr(0, rest_.find_first_of(",:|(){}[]\" "));
    rest_.remove_prefix(word.size());
    return word;
  }

  bool read(PrintedValue& value) {
    const std::string_view start = rest_;
    if (stack_is_low() || !read_content(value)) return false;
    value.text = start.substr(0, start.size() - rest_.size());
    return true;
  }

  bool read_content(PrintedValue& value) {
    if (skip("{")) return read_parts(value, PrintedValue::kSet, ",", "}");
    if (skip("[")) return read_parts(value, PrintedValue::kSequence, ",", "]");
    if (skip("(")) return read_parts(value, PrintedValue::kPair, "|->", ")");
    if (skip("rec(")) return read_parts(value, PrintedValue::kRecord, ",", ")");
    if (skip("\"")) {
      value.kind = PrintedValue::kString;
      while (!skip("\"")) {
        skip("\\");
        if (rest_.empty()) return false;
        rest_.remove_prefix(1);
      }
      return true;
    }
    const std::string_view word = take_word();
    if (is_integer_text(word)) value.kind = PrintedValue::kInteger;
    if (word == "TRUE" || word == "FALSE") value.kind = PrintedValue::kBoolean;
    return !word.empty();
  }

  bool read_parts(PrintedValue& value, PrintedValue::Kind kind, std::string_view separator,
                  std::string_view end) {
    value.kind = kind;
    if (skip(end)) return true;
    do {
      PrintedValue& part = value.parts.emplace_back();
      if (kind == PrintedValue::kRecord) {
        part.field = take_word();
        if (!skip(":")) return false;
      }
      if (!read(part)) return false;
    } while (skip(separator));
    return skip(end);
  }

  std::string_view rest_;
};

}  // namespace

std::string PrintedValue::letters() const {
  std::string plain;
  for (std::size_t i = 1; i + 1 < text.size(); ++i) {
    const bool is_escape = text[i] == '\\';
    if (is_escape) ++i;
    const std::size_t code = is_escape ? std::string_view("ntr").find(text[i]) : std::string::npos;
    plain += code != std::string::npos ? "\n\t\r"[code] : text[i];
  }
  return plain;
}

std::optional<PrintedValue> read_printed(std::string_view text) {
  return PrintedReader(text).read_all();
}

bool is_integer_text(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace statewave
