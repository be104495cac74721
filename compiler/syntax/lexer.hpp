// The lexer that every language's parser stands on.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "compiler/syntax/source.hpp"

namespace statewave {

// What sets one language's tokens apart.
struct Lexicon {
  std::vector<std::string_view> symbols;  // The first that matches is taken.
  std::string_view line_comment;
  std::string_view comment_open;
  std::string_view comment_close;
  std::string_view marker;  // A symbol when it is alone on its line.
  bool numbers = false;     // A digit starts a token, which runs on like an identifier.
  bool accents = false;     // Identifiers may hold letters beyond ASCII.
  bool escapes = false;     // In a string, a backslash takes the next character with it.
  bool primes = false;      // A quote may go on an identifier, and else starts a character.
  bool nested_comments = false;
};

struct Token {
  enum Kind : std::uint8_t { kIdentifier, kNumber, kString, kCharacter, kSymbol, kEnd };

  Kind kind = kEnd;
  std::string_view text;  // Of a string or character: what is between the quotes.
  std::size_t offset = 0;
  std::string_view comment;  // The last comment since the token before, if it had its own line.
};

class Lexer {
 public:
  // Both arguments must outlive the lexer and its tokens.
  Lexer(const Source& source, const Lexicon& lexicon);

  [[nodiscard]] const Token& peek() const { return token_; }
  Token next();

  // The text from the next token on, for a part that has a syntax of its own, and the way past it.
  [[nodiscard]] std::string_view rest() const;
  Token take(std::size_t length);

  // Whether the next token is this symbol or identifier.
  [[nodiscard]] bool at(std::string_view text) const;
  bool accept(std::string_view text);
  Token expect(std::string_view text);
  Token expect(Token::Kind kind, std::string_view what);

  // "expected WHAT, found ...", at the next token.
  [[noreturn]] void fail_expected(std::string_view what) const;

 private:
  void scan();
  std::string_view skip_blanks_and_comments();
  void skip_block_comment();
  [[nodiscard]] bool at_marker() const;
  [[nodiscard]] bool at_line_start() const;
  [[nodiscard]] bool sees(std::string_view text) const;
  [[nodiscard]] std::size_t line_end() const;
  [[nodiscard]] std::size_t symbol_length(std::string_view rest) const;
  [[nodiscard]] std::size_t word_length(std::string_view rest) const;
  [[nodiscard]] std::size_t string_length(std::string_view rest) const;
  [[nodiscard]] std::size_t token_length(Token::Kind& kind) const;

  const Source& source_;
  const Lexicon& lexicon_;
  std::string_view text_;
  std::size_t place_ = 0;
  Token token_;
};

inline constexpr std::string_view kBlanks = " \t\f\v";

std::string_view trim(std::string_view text);
std::string capitals(std::string_view text);

// "expected WHAT, found ...".
std::string expectation(std::string_view what, const Token& found);

// For messages: in quotes, and clipped if long.
std::string in_quotes(std::string_view text);

}  // namespace statewave
