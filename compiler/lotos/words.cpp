#include "compiler/lotos/words.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <sstream>

namespace statewave::lotos {
namespace {

constexpr std::string_view kSignCharacters = "#%&*+-./<=>@\\^~{}";

const Lexicon& lexicon() {
  static const Lexicon tokens = [] {
    Lexicon made{.symbols = {":=", "[>", "(", ")", "[", "]", "|", ",", ";", ":", "!", "?"},
                 .comment_open = "(*",
                 .comment_close = "*)",
                 .numbers = true};
    for (const char& sign : kSignCharacters) made.symbols.emplace_back(&sign, 1);
    return made;
  }();
  return tokens;
}

bool is_keyword(std::string_view text) {
  static const std::set<std::string_view> keywords{
      "ACCEPT",    "ACTUALIZEDBY", "ANY",           "BEHAVIOR",   "BEHAVIOUR",   "CHOICE",
      "ENDLIB",    "ENDPROC",      "ENDSPEC",       "ENDTYPE",    "EQNS",        "EXIT",
      "FOR",       "FORALL",       "FORMALEQNS",    "FORMALOPNS", "FORMALSORTS", "HIDE",
      "IN",        "IS",           "LET",           "LIBRARY",    "NOEXIT",      "OF",
      "OFSORT",    "OPNNAMES",     "OPNS",          "PAR",        "PROCESS",     "RENAMEDBY",
      "SORTNAMES", "SORTS",        "SPECIFICATION", "STOP",       "TYPE",        "USING",
      "WHERE"};
  return keywords.contains(text);
}

Word::Kind kind_of(const Token& token, const std::string& text) {
  if (token.kind != Token::kSymbol) return is_keyword(text) ? Word::kKeyword : Word::kName;
  return kSignCharacters.find(text[0]) != std::string_view::npos ? Word::kSign : Word::kSymbol;
}

}  // namespace

Words::Words(const Source& source) {
  Lexer lexer(source, lexicon());
  while (lexer.peek().kind != Token::kEnd) {
    const Token token = lexer.next();
    if (token.kind == Token::kString) source.fail(token.offset, "LOTOS has no strings");
    const Place place{&source, static_cast<u32>(token.offset),
                      static_cast<u32>(token.offset + token.text.size())};
    std::string text = capitals(token.text);
    const Word::Kind kind = kind_of(token, text);
    if (kind == Word::kSign && !words_.empty() && words_.back().kind == kind &&
        words_.back().place.end == place.begin) {
      words_.back().text += text;
      words_.back().place.end = place.end;
    } else {
      words_.push_back({kind, std::move(text), place});
    }
  }
  for (Word& word : words_) {
    if (word.text == "=" || word.text == "=>" || word.text == "->" || word.text == ">>")
      word.kind = Word::kSymbol;
  }
  const auto end = static_cast<u32>(lexer.peek().offset);
  words_.push_back({Word::kEnd, "", {&source, end, end}});
}

const Word& Words::peek(std::size_t ahead) const {
  return words_[std::min(at_ + ahead, words_.size() - 1)];
}

const Word& Words::next() {
  const Word& word = peek();
  if (word.kind != Word::kEnd) ++at_;
  return word;
}

// Brackets and bars are words of their own, since "]|" may be one symbol or parts of two.
std::size_t Words::count_words(std::string_view text, std::size_t ahead) const {
  if (text.find_first_not_of("[]|") != std::string_view::npos) {
    const auto same = [](char wanted, char found) { return std::toupper(wanted) == found; };
    return std::ranges::equal(text, peek(ahead).text, same) ? 1 : 0;
  }
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (peek(ahead + i).text != text.substr(i, 1)) return 0;
  }
  return text.size();
}

bool Words::at(std::string_view text, std::size_t ahead) const {
  return count_words(text, ahead) != 0;
}

bool Words::accept(std::string_view text) {
  const std::size_t count = count_words(text, 0);
  at_ += count;
  return count != 0;
}

void Words::expect(std::string_view text) {
  if (!accept(text)) fail_expected(in_quotes(text));
}

void Words::fail_expected(std::string_view what) const {
  const Word& word = peek();
  const std::string text = word.place.text();
  word.place.fail(
      expectation(what, {word.kind == Word::kEnd ? Token::kEnd : Token::kSymbol, text}));
}

Place Words::since(Place start) const {
  start.end = std::max(start.end, words_[at_ - 1].place.end);
  return start;
}

Notes Words::notes() const {
  const Place& last = words_[at_ - 1].place;
  const std::string_view gap = last.source->text().substr(last.end, peek().place.begin - last.end);
  Notes notes;
  for (std::size_t open = gap.find("(*"); open != std::string_view::npos;) {
    const std::size_t close = gap.find("*)", open + 2);
    std::istringstream words(gap[open + 2] == '!' ? capitals(gap.substr(open + 3, close - open - 3))
                                                  : "");
    for (std::string word; words >> word;) {
      notes.is_constructor |= word == "CONSTRUCTOR";
      notes.is_external |= word == "EXTERNAL";
      if (word == "IMPLEMENTEDBY") words >> notes.implemented_by;
      if (word == "ITERATEDBY" || (word == "AND" && notes.iterated_by.size() == 1))
        words >> notes.iterated_by.emplace_back();
    }
    open = gap.find("(*", close + 2);
  }
  return notes;
}

}  // namespace statewave::lotos
