#include "compiler/csp/words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "compiler/limits.hpp"

namespace statewave::csp {
namespace {

const Lexicon& lexicon() {
  static const Lexicon tokens{
      .symbols = {"[FD=", "[RD=", "[VD=", "[T=", "[F=", "[R=", "[V=", "|||", "|~|", "<->", "|\\",
                  "[[",   "[]",   "[|",   "[>",  "[+",  "+]",  "/+",  "+\\", "|]",  "|>",  "|}",
                  "||",   "{|",   "/\\",  "->",  "<-",  "<=",  ">=",  "==",  "!=",  "=>",  "..",
                  "::",   "@@",   "(",    ")",   "{",   "}",   "[",   "]",   "<",   ">",   ",",
                  ".",    "!",    "?",    "$",   "=",   "|",   "&",   ";",   ":",   "@",   "\\",
                  "+",    "-",    "*",    "/",   "%",   "#",   "^"},
      .line_comment = "--",
      .comment_open = "{-",
      .comment_close = "-}",
      .numbers = true,
      .accents = true,
      .escapes = true,
      .primes = true,
      .nested_comments = true};
  return tokens;
}

constexpr std::array kKeywords{
    "and",         "or",       "not",      "if",      "then",     "else",      "let",
    "within",      "channel",  "datatype", "subtype", "nametype", "assert",    "include",
    "transparent", "external", "print",    "module",  "exports",  "endmodule", "instance"};

}  // namespace

Words::Words(const Source& source) {
  const std::string_view text = source.text();
  u32 last_end = 0;
  for (Lexer lexer(source, lexicon()); words_.empty() || words_.back().kind != Token::kEnd;) {
    Word word{lexer.next()};
    const auto begin = static_cast<u32>(word.offset);
    const bool is_quoted = word.kind == Token::kString || word.kind == Token::kCharacter;
    word.place = {&source, begin, begin + static_cast<u32>(word.text.size()) + (is_quoted ? 2 : 0)};
    word.starts_line = text.substr(last_end, begin - last_end).find('\n') != std::string_view::npos;
    // "<x>==" ends a list.
    if (word.kind == Token::kSymbol && word.text == "=" && begin == last_end && !words_.empty() &&
        words_.back().text == ">=") {
      words_.back().text = ">";
      word.text = "==";
    }
    if (word.kind == Token::kSymbol && text.substr(begin, 2) == ";;")
      word.place.fail(
          "';;' is of the older dialect, which is read only as a guide, after its B machine");
    last_end = word.place.end;
    if (words_.size() == limits::kSyntaxNodes) {
      word.place.fail(fmt::format("a script has at most {} words", limits::kSyntaxNodes));
    }
    words_.push_back(word);
  }
}

bool Words::at(std::string_view text, std::size_t ahead) const {
  const Word& word = peek(ahead);
  return (word.kind == Token::kSymbol || word.kind == Token::kIdentifier) && word.text == text;
}

bool Words::at_name(std::size_t ahead) const {
  return peek(ahead).kind == Token::kIdentifier &&
         std::ranges::count(kKeywords, peek(ahead).text) == 0;
}

bool Words::accept(std::string_view text) {
  if (!at(text)) return false;
  ++next_;
  return true;
}

void Words::expect(std::string_view text) {
  if (!accept(text)) fail_expected(in_quotes(text));
}

void Words::fail_expected(std::string_view what) const {
  peek().place.fail(expectation(what, peek()));
}

}  // namespace statewave::csp
