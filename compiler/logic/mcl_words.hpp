// The words of an MCL file, with its libraries included and its macros written out.
#pragma once

#include <deque>

#include "compiler/syntax/lexer.hpp"
#include "compiler/syntax/place.hpp"

namespace statewave::logic {

struct MclWord {
  Token::Kind kind = Token::kEnd;  // A regular expression is a kCharacter.
  std::string_view text;
  Place place;

  [[nodiscard]] bool is(std::string_view symbol) const {
    return (kind == Token::kSymbol || kind == Token::kIdentifier) && text == symbol;
  }
  [[noreturn]] void fail_expected(std::string_view what) const {
    place.fail(expectation(what, {kind, text}));
  }
};

// As in read_mcl. The last word is the end.
std::vector<MclWord> read_mcl_words(std::deque<Source>& sources, ReadContext& context);

}  // namespace statewave::logic
