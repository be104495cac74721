#include "compiler/logic/pattern.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "compiler/limits.hpp"
#include "compiler/logic/variables.hpp"
#include "compiler/syntax/lexer.hpp"

namespace statewave::logic {
namespace {

constexpr std::array<std::string_view, 22> kPatternWords{
    "after",    "always",    "and",   "before", "between", "comes", "eventually", "for",
    "globally", "is",        "later", "leads",  "never",   "not",   "or",         "precedes",
    "right",    "sometimes", "stays", "then",   "until",   "where"};

const Lexicon& pattern_lexicon() {
  static const Lexicon lexicon{.symbols = {"/=", "!=", "=", "{", "}", "(", ")", "[", ",", ";", ":",
                                           ".", "*", "?", "&", "-", "✓"},
                               .line_comment = "//",
                               .comment_open = "/*",
                               .comment_close = "*/",
                               .numbers = true,
                               .accents = true,
                               .escapes = true};
  return lexicon;
}

// A run of characters that is written without blanks, other than within brackets and strings.
std::size_t word_length(std::string_view text) {
  const std::size_t length = length_before(text, " \t\f\v\n,;:&=/");
  return length > 1 && text[length - 1] == '.' ? length - 1 : length;
}

// With the data of "op (a, b) --> c" and "GATE !a !b".
std::size_t event_length(std::string_view text) {
  for (std::size_t length = word_length(text);;) {
    std::size_t next = std::min(text.find_first_not_of(kBlanks, length), text.size());
    const std::string_view more = text.substr(next);
    if (text.substr(0, length).ends_with("-->")) {
      if (word_length(more) == 0) return length;
    } else if (!more.starts_with('(') && !more.starts_with('!') && !more.starts_with("-->")) {
      return length;
    }
    length = next + word_length(more);
  }
}

std::string unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i).starts_with("\\\"") || text.substr(i).starts_with("\\\\")) ++i;
    plain += text[i];
  }
  return plain;
}

Pattern::Field field_of(std::string_view text) {
  using Field = Pattern::Field;
  if (text == "_") return {};
  if (text.size() > 1 && text[0] == '"' && end_of_string(text, 0) + 1 == text.size()) {
    return {Field::kExact, unescaped(text.substr(1, text.size() - 2))};
  }
  const bool is_letter = text.size() == 1 && std::isalpha(static_cast<unsigned char>(text[0])) != 0;
  return {is_letter || text.starts_with('?') ? Field::kVariable : Field::kWildcards,
          std::string(text)};
}

class PatternParser {
 public:
  explicit PatternParser(const Source& source)
      : source_(source), lexer_(source, pattern_lexicon()) {}

  std::vector<Pattern> run() {
    std::vector<Pattern> patterns;
    if (lexer_.rest().empty()) source_.fail(0, "the file has no property");
    while (!lexer_.rest().empty()) {
      pattern_ = {};
      property();
      resolve_variables(pattern_);
      patterns.push_back(std::move(pattern_));
    }
    return patterns;
  }

 private:
  using Sequence = Pattern::Sequence;

  [[nodiscard]] u32 here() const { return static_cast<u32>(lexer_.peek().offset); }
  [[nodiscard]] Place from(u32 begin) const { return {&source_, begin, end_}; }

  std::string_view take(std::size_t length) {
    end_ = static_cast<u32>(here() + length);
    return lexer_.take(length).text;
  }

  // A keyword is none if an event's name goes on after it, as in "after.1".
  [[nodiscard]] bool at(std::string_view word) const {
    if (!lexer_.at(word)) return false;
    const std::string_view rest = lexer_.rest().substr(word.size());
    return lexer_.peek().kind == Token::kSymbol || !rest.starts_with('.') ||
           word_length(lexer_.rest()) == word.size();
  }

  bool accept(std::string_view word) {
    if (!at(word)) return false;
    take(word.size());
    return true;
  }

  void expect(std::string_view word) {
    if (!accept(word)) lexer_.fail_expected(in_quotes(word));
  }

  void property() {
    const std::string_view rest = lexer_.rest();
    if (const std::size_t length = word_length(rest);
        length != 0 && trim(rest.substr(length, 80)).starts_with(':')) {
      pattern_.name = field_of(take(length)).text;
      expect(":");
    }
    const u32 begin = here();
    if (accept("for")) ranges();
    scope();
    body();
    if (at("until") && !pattern_.shape.closing.empty()) {
      source_.fail(here(), "this scope has an end already");
    }
    if (accept("until")) pattern_.shape.closing = sequence();
    pattern_.place = from(begin);
    if (pattern_.name.empty()) pattern_.name = pattern_.place.text();
    // Otherwise a mistyped keyword could pass for the start of the next property.
    if (!accept(";") && !accept(".") && !lexer_.rest().empty() &&
        source_.text().substr(end_, here() - end_).find('\n') == std::string_view::npos) {
      lexer_.fail_expected("the end of the property");
    }
  }

  void ranges() {
    expect("each");
    do {
      Pattern::Range range{.variable = variable()};
      expect("in");
      const u32 begin = here();
      if (at("{")) {
        range.set = braces();
      } else {
        for (Pattern::Field& field : list()) range.values.push_back(std::move(field.text));
      }
      range.place = from(begin);
      if (std::ranges::count(pattern_.ranges, range.variable, &Pattern::Range::variable) != 0) {
        range.place.fail(in_quotes(range.variable) + " has its values already");
      }
      if (pattern_.ranges.size() == limits::kPropertyParts) fail_too_large();
      pattern_.ranges.push_back(std::move(range));
    } while (accept("and"));
    expect(",");
  }

  void scope() {
    Pattern::Shape& shape = pattern_.shape;
    if (accept("after")) {
      shape.opening = sequence();
      if (accept("until")) shape.closing = sequence();
    } else if (const bool opens = accept("between"); opens || accept("before")) {
      if (opens) shape.opening = sequence();
      if (opens) expect("and");
      shape.closing = sequence();
      shape.must_close = true;
    } else if (!accept("globally")) {
      return;
    }
    expect(",");
  }

  void body() {
    Pattern::Shape& shape = pattern_.shape;
    if (accept("never")) {
      shape.subject = sequence();
    } else if (accept("always")) {
      shape.is_always = true;
      shape.subject = single(sequence(), "'always'");
      negate(shape.subject.choices[0], shape.subject.place);
    } else if (accept("sometimes")) {
      shape.body = Pattern::kSometimes;
      shape.subject = sequence();
    } else if (accept("eventually")) {
      shape.body = Pattern::kLeadsTo;
      shape.object = sequence();
    } else if (accept("right")) {
      expect("after");
      shape.body = Pattern::kRightAfter;
      shape.subject = sequence();
      expect("comes");
      shape.object = sequence();
    } else {
      relation(sequence());
    }
  }

  void relation(Sequence first) {
    Pattern::Shape& shape = pattern_.shape;
    if (accept("leads")) {
      expect("to");
      shape.body = Pattern::kLeadsTo;
      shape.subject = std::move(first);
      shape.object = sequence();
    } else if (accept("comes")) {
      for (const char* word : {"only", "right", "after"}) expect(word);
      shape.body = Pattern::kOnlyRightAfter;
      shape.subject = single(std::move(first), "'comes only right after'");
      shape.object = sequence();
    } else if (accept("precedes")) {
      shape.body = Pattern::kNeedsEarlier;
      shape.object = std::move(first);
      shape.subject = sequence();
    } else if (const bool stays = accept("stays"); stays || accept("is")) {
      expect("reachable");
      shape.body = stays ? Pattern::kStaysReachable : Pattern::kIsReachable;
      shape.object = std::move(first);
    } else {
      lexer_.fail_expected(
          "'leads to', 'precedes', 'comes only right after', 'stays reachable' or 'is reachable' "
          "after the event " +
          in_quotes(first.place.text()));
    }
  }

  static Sequence single(Sequence sequence, std::string_view owner) {
    if (sequence.choices.size() != 1) {
      sequence.place.fail(fmt::format("{} takes one event or state here, and no sequence", owner));
    }
    return sequence;
  }

  static void negate(Pattern::Choice& choice, const Place& place) {
    if (choice.events != 0 && choice.states != 0) {
      place.fail("'not' and 'always' take either events or states, but not both");
    }
    choice.is_negated = !choice.is_negated;
  }

  Sequence sequence() {
    const u32 begin = here();
    Sequence found{{choice()}};
    while (accept("then")) {
      const bool is_later = accept("later");
      found.choices.emplace_back(choice()).is_later = is_later;
    }
    found.place = from(begin);
    return found;
  }

  Pattern::Choice choice() {
    const u32 begin = here();
    Pattern::Choice found;
    const bool is_negated = accept("not");
    const bool has_brackets = accept("(");
    do {
      add_item(found);
    } while ((has_brackets || !is_negated) && accept("or"));
    if (has_brackets) expect(")");
    if (at("or"))
      source_.fail(here(), "'not' and brackets must span the whole choice: not (a or b)");
    if (is_negated) negate(found, from(begin));
    return found;
  }

  [[noreturn]] void fail_too_large() const {
    source_.fail(here(), fmt::format("a property has at most {} events and predicates",
                                     limits::kPropertyParts));
  }

  void add_item(Pattern::Choice& choice) {
    if (pattern_.items.size() == limits::kPropertyParts) fail_too_large();
    const u32 begin = here();
    Pattern::Item item;
    if (at("{")) {
      item.kind = Pattern::Item::kState;
      item.conditions.push_back(condition());
    } else if (accept("deadlock")) {
      item.kind = Pattern::Item::kDeadlock;
    } else {
      item = event();
    }
    item.place = from(begin);
    if (item.kind == Pattern::Item::kEvent && accept("where")) {
      do {
        item.conditions.push_back(condition());
      } while (accept("&"));
    }
    (item.kind == Pattern::Item::kEvent ? choice.events : choice.states) |=
        u64{1} << pattern_.items.size();
    pattern_.items.push_back(std::move(item));
  }

  Pattern::Item event() {
    const Token token = lexer_.peek();
    Pattern::Item item;
    if (token.kind == Token::kString) {
      EventParts parts = split_event(field_of(take(token.text.size() + 2)).text);
      item.name = {Pattern::Field::kExact, std::move(parts.name)};
      for (std::string& field : parts.fields)
        item.fields.push_back({Pattern::Field::kExact, std::move(field)});
      return item;
    }
    const bool is_keyword =
        std::ranges::any_of(kPatternWords, [this](auto word) { return at(word); });
    if (is_keyword || token.kind == Token::kEnd ||
        (token.kind == Token::kSymbol && !at("*") && !at("✓"))) {
      lexer_.fail_expected("an event, a {predicate} or 'deadlock'");
    }
    const EventParts parts = split_event(take(event_length(lexer_.rest())));
    const bool is_broken = parts.name.find_first_of("([{\" \n") != std::string::npos ||
                           std::ranges::count(parts.fields, "") != 0;
    if (is_broken) source_.fail(token.offset, "expected an event such as name(a, _) or name.a._");
    item.name = {Pattern::Field::kWildcards, parts.name};
    for (const std::string& field : parts.fields) item.fields.push_back(field_of(field));
    return item;
  }

  Pattern::Condition condition() {
    const u32 begin = here();
    Pattern::Condition found;
    if (at("{")) {
      found.predicate = braces();
    } else {
      found.operands = {{Pattern::Field::kVariable, variable()}};
      found.is_negated = at("/=") || at("!=") || at("not");
      if (accept("=") || accept("/=") || accept("!=")) {
        found.operands.push_back(value());
      } else {
        if (!accept("not") && !at("in")) lexer_.fail_expected("'=', '/=', 'in' or 'not in'");
        expect("in");
        std::ranges::move(list(), std::back_inserter(found.operands));
      }
    }
    found.place = from(begin);
    return found;
  }

  std::string variable() {
    const std::size_t length = std::min(word_length(lexer_.rest()), lexer_.rest().find("!="));
    Pattern::Field field = field_of(lexer_.rest().substr(0, length));
    if (field.kind != Pattern::Field::kVariable)
      lexer_.fail_expected("a variable such as x or ?name");
    take(length);
    return std::move(field.text);
  }

  Pattern::Field value() {
    const std::size_t length = word_length(lexer_.rest());
    if (length == 0) lexer_.fail_expected("a value");
    return field_of(without_blanks(take(length)));
  }

  std::vector<Pattern::Field> list() {
    std::vector<Pattern::Field> values;
    expect("(");
    do {
      values.push_back(value());
    } while (accept(","));
    expect(")");
    return values;
  }

  std::string braces() {
    const std::string_view inner = lexer_.rest().substr(1);
    const std::size_t length = length_before(inner, "}");
    if (!inner.substr(length).starts_with('}'))
      source_.fail(here(), "this bracket is never closed");
    if (trim(inner.substr(0, length)).empty())
      source_.fail(here(), "these brackets must hold something");
    take(length + 2);
    return std::string(inner.substr(0, length));
  }

  const Source& source_;
  Lexer lexer_;
  u32 end_ = 0;  // Of the last word that was taken.
  Pattern pattern_;
};

}  // namespace

std::vector<Pattern> read_patterns(const Source& source) {
  return PatternParser(source).run();
}

}  // namespace statewave::logic
