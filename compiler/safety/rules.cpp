#include "compiler/safety/rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace statewave::safety {
namespace {

const Lexicon kRuleLexicon{.symbols = {"->", ":", ";", ",", ".", "(", ")", "{", "}", "*"},
                           .line_comment = "//",
                           .comment_open = "/*",
                           .comment_close = "*/",
                           .accents = true};

class RuleReader {
 public:
  explicit RuleReader(const Source& source) : source_(source), in_(source, kRuleLexicon) {}

  std::vector<Rule> run() {
    std::vector<Rule> rules;
    while (in_.peek().kind != Token::kEnd) {
      if (in_.accept(";")) continue;
      rules.push_back(rule());
      if (in_.peek().kind != Token::kEnd && !in_.at(";")) in_.fail_expected("',' or ';'");
    }
    return rules;
  }

 private:
  [[nodiscard]] Place place_of(const Token& token) const {
    return {&source_, static_cast<u32>(token.offset),
            static_cast<u32>(token.offset + token.text.size())};
  }

  Token take(std::string_view what) { return last_ = in_.expect(Token::kIdentifier, what); }

  Rule rule() {
    Rule made{.place = place_of(in_.peek())};
    if (Lexer ahead = in_; ahead.next().kind == Token::kIdentifier && ahead.at(":")) {
      in_.next();
      in_.next();
    }
    if (in_.accept("(")) {
      in_.expect("*");
      in_.expect(")");
    } else {
      made.inputs = terms(true);
    }
    if (!in_.accept("->")) in_.fail_expected(made.inputs.empty() ? "'->'" : "',' or '->'");
    made.outputs = terms(false);
    made.place.end = place_of(last_).end;
    made.text = source_.text().substr(made.place.begin, made.place.end - made.place.begin);
    return made;
  }

  std::vector<Term> terms(bool are_inputs) {
    std::vector<Term> list;
    std::set<std::string_view> ports;
    do {
      const Token port = take("the name of a port");
      if (!ports.insert(port.text).second)
        place_of(port).fail(in_quotes(port.text) + " stands twice on this side of the rule");
      in_.expect(".");
      const bool is_set = in_.accept("{");
      FailureSet failures;
      do failures |= failure(are_inputs);
      while (is_set && in_.accept(","));
      if (is_set) last_ = in_.expect("}");
      list.push_back({std::string(port.text), failures});
    } while (in_.accept(","));
    return list;
  }

  FailureSet failure(bool is_input) {
    last_ = in_.at("*") ? in_.next() : take("a failure");
    if (last_.text != "*" && last_.text != "wildcard")
      return FailureSet().set(failure_named(last_.text, place_of(last_)));
    if (!is_input) place_of(last_).fail("a wildcard can stand only on the left side");
    return FailureSet().set();
  }

  const Source& source_;
  Lexer in_;
  Token last_;
};

}  // namespace

std::vector<std::string> names_of(FailureSet failures) {
  std::vector<std::string> names;
  for (u32 failure = 0; failure < kFailures; ++failure) {
    if (failures[failure]) names.emplace_back(kFailureNames[failure]);
  }
  return names;
}

u32 failure_named(std::string_view name, const Place& place) {
  const auto* found = std::ranges::find(kFailureNames, name);
  if (found == kFailureNames.end()) {
    place.fail(fmt::format("there is no failure {}, only {}", in_quotes(name),
                           fmt::join(kFailureNames, ", ")));
  }
  return static_cast<u32>(found - kFailureNames.begin());
}

std::vector<Rule> read_rules(const Source& source) {
  return RuleReader(source).run();
}

}  // namespace statewave::safety
