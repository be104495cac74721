#include "compiler/syntax/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace statewave {
namespace {

// The first bytes of the alphabets from Latin-1 to Arabic, and of the scripts of East Asia.
bool starts_wide_letter(char first) {
  const auto byte = static_cast<unsigned char>(first);
  return (byte >= 0xC3 && byte <= 0xDB) || (byte >= 0xE3 && byte <= 0xED);
}

bool continues_identifier(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

std::string describe_character(std::string_view rest) {
  if (rest.starts_with("\xC2\xA0")) return "no-break space; write an ordinary space";
  std::size_t length = 1;
  while (length < rest.size() && length < 4 && !starts_character(rest[length])) ++length;
  const auto byte = static_cast<unsigned char>(rest.front());
  if (length == 1 && std::isprint(byte) == 0) return fmt::format("byte 0x{:02X}", byte);
  return "character " + in_quotes(rest.substr(0, length));
}

}  // namespace

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::string capitals(std::string_view text) {
  std::string result(text);
  for (char& letter : result)
    letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return result;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  return fmt::format("'{}{}'", text.substr(0, kLongest), text.size() > kLongest ? "..." : "");
}

std::string expectation(std::string_view what, const Token& found) {
  return fmt::format("expected {}, found {}", what,
                     found.kind == Token::kEnd ? "the end of the file" : in_quotes(found.text));
}

Lexer::Lexer(const Source& source, const Lexicon& lexicon)
    : source_(source), lexicon_(lexicon), text_(source.text()) {
  scan();
}

Token Lexer::next() {
  const Token token = token_;
  scan();
  return token;
}

std::string_view Lexer::rest() const {
  return token_.kind == Token::kEnd ? std::string_view() : text_.substr(token_.offset);
}

Token Lexer::take(std::size_t length) {
  const Token token{Token::kString, rest().substr(0, length), token_.offset, {}};
  place_ = token.offset + token.text.size();
  scan();
  return token;
}

bool Lexer::at(std::string_view text) const {
  return token_.kind != Token::kString && token_.kind != Token::kCharacter && token_.text == text;
}

bool Lexer::accept(std::string_view text) {
  if (!at(text)) return false;
  scan();
  return true;
}

Token Lexer::expect(std::string_view text) {
  if (!at(text)) fail_expected(in_quotes(text));
  return next();
}

Token Lexer::expect(Token::Kind kind, std::string_view what) {
  if (token_.kind != kind) fail_expected(what);
  return next();
}

void Lexer::fail_expected(std::string_view what) const {
  source_.fail(token_.offset, expectation(what, token_));
}

bool Lexer::sees(std::string_view text) const {
  return !text.empty() && text_.substr(place_).starts_with(text);
}

std::size_t Lexer::line_end() const {
  return std::min(text_.find('\n', place_), text_.size());
}

bool Lexer::at_line_start() const {
  const std::size_t last = text_.substr(0, place_).find_last_not_of(kBlanks);
  return last == std::string_view::npos || text_[last] == '\n';
}

bool Lexer::at_marker() const {
  return sees(lexicon_.marker) && at_line_start() &&
         trim(text_.substr(place_, line_end() - place_)) == lexicon_.marker;
}

std::string_view Lexer::skip_blanks_and_comments() {
  std::string_view comment;
  while (place_ < text_.size() && !at_marker()) {
    if (std::isspace(static_cast<unsigned char>(text_[place_])) != 0) {
      ++place_;
    } else if (sees(lexicon_.line_comment)) {
      const std::size_t start = place_ + lexicon_.line_comment.size();
      if (at_line_start()) comment = trim(text_.substr(start, line_end() - start));
      place_ = line_end();
    } else if (sees(lexicon_.comment_open)) {
      skip_block_comment();
    } else {
      break;
    }
  }
  return comment;
}

void Lexer::skip_block_comment() {
  const std::size_t start = place_;
  place_ += lexicon_.comment_open.size();
  for (std::size_t open = 1; open != 0;) {
    if (place_ == text_.size()) source_.fail(start, "this comment is never closed");
    if (sees(lexicon_.comment_close)) {
      --open;
      place_ += lexicon_.comment_close.size();
    } else if (lexicon_.nested_comments && sees(lexicon_.comment_open)) {
      ++open;
      place_ += lexicon_.comment_open.size();
    } else {
      ++place_;
    }
  }
}

std::size_t Lexer::symbol_length(std::string_view rest) const {
  for (const std::string_view symbol : lexicon_.symbols) {
    if (rest.starts_with(symbol)) return symbol.size();
  }
  return 0;
}

std::size_t Lexer::word_length(std::string_view rest) const {
  std::size_t length = 0;
  while (length < rest.size()) {
    if (continues_identifier(rest[length]) ||
        (lexicon_.primes && length != 0 && rest[length] == '\'')) {
      ++length;
    } else if (lexicon_.accents && starts_wide_letter(rest[length]) &&
               symbol_length(rest.substr(length)) == 0) {
      for (++length; length < rest.size() && !starts_character(rest[length]);) ++length;
    } else {
      break;
    }
  }
  return length;
}

std::size_t Lexer::string_length(std::string_view rest) const {
  for (std::size_t i = 1; i < rest.size() && rest[i] != '\n'; ++i) {
    if (rest[i] == rest[0]) return i + 1;
    if (lexicon_.escapes && rest[i] == '\\') ++i;
  }
  source_.fail(place_, "this string is not closed on its line");
}

std::size_t Lexer::token_length(Token::Kind& kind) const {
  const std::string_view rest = text_.substr(place_);
  const bool is_digit = std::isdigit(static_cast<unsigned char>(rest.front())) != 0;
  if (const std::size_t length = word_length(rest);
      length != 0 && (!is_digit || lexicon_.numbers)) {
    kind = is_digit ? Token::kNumber : Token::kIdentifier;
    return length;
  }
  if (rest.front() == '"' || (lexicon_.primes && rest.front() == '\'')) {
    kind = rest.front() == '"' ? Token::kString : Token::kCharacter;
    return string_length(rest);
  }
  kind = Token::kSymbol;
  if (at_marker()) return lexicon_.marker.size();
  if (const std::size_t length = symbol_length(rest); length != 0) return length;
  source_.fail(place_, "unexpected " + describe_character(rest));
}

void Lexer::scan() {
  const std::size_t last_end = place_;
  token_.comment = skip_blanks_and_comments();
  if (place_ == text_.size()) {
    // What is missing belongs after the last token, not on an empty last line.
    token_ = {Token::kEnd, {}, token_.kind == Token::kEnd ? token_.offset : last_end, {}};
    return;
  }
  const std::size_t length = token_length(token_.kind);
  token_.offset = place_;
  token_.text = token_.kind == Token::kString || token_.kind == Token::kCharacter
                    ? text_.substr(place_ + 1, length - 2)
                    : text_.substr(place_, length);
  place_ += length;
}

}  // namespace statewave
