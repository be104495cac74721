#include "compiler/b/parser.hpp"

#include <fmt/core.h>

#include "compiler/b/operators.hpp"

namespace statewave::b {

const Word& Parser::next() {
  if (at_end()) fail_expected("more");
  return words_[at_++];
}

bool Parser::accept(std::string_view symbol) {
  if (!at(symbol)) return false;
  ++at_;
  return true;
}

void Parser::expect(std::string_view symbol) {
  if (!accept(symbol)) fail_expected(in_quotes(symbol));
}

void Parser::expect_end() const {
  if (!at_end())
    fail_expected(definition_ != nullptr ? "the end of the definition" : "the end of the text");
}

void Parser::fail_expected(std::string_view what) const {
  const Word& word = peek();
  word.place.fail(
      fmt::format("expected {}, found {}", what,
                  word.kind == Token::kEnd ? "the end of the text" : in_quotes(word.text)));
}

const Node* Parser::make(Op op, const Word& start, Nodes operands, std::string_view name,
                         i64 number) {
  Place place = start.place;
  place.end = std::max(place.end, words_[std::max<std::size_t>(at_, 1) - 1].place.end);
  return tree_.add(Node{op, place, nullptr, std::move(operands), number, name});
}

const Node* Parser::name() {
  if (at_end() || peek().kind != Token::kIdentifier) fail_expected("a name");
  const Word& word = next();
  const auto argument = arguments_.find(word.text);
  if (argument == arguments_.end()) return make(Op::kName, word, {}, word.text);
  if (argument->second->op != Op::kName) argument->second->place.fail("expected a name");
  return argument->second;
}

const Node* Parser::names(std::string_view separator) {
  const Word& start = peek();
  Nodes list;
  do {
    list.push_back(name());
  } while (accept(separator));
  return make(Op::kList, start, std::move(list));
}

const Node* Parser::arguments() {
  const Word& start = words_[at_ - 1];
  Nodes list;
  if (accept("(")) {
    list = formulas(0);
    expect(")");
  }
  return make(Op::kList, start, std::move(list));
}

const Definition* Parser::definition_ahead() const {
  if (at_end() || peek().kind != Token::kIdentifier || arguments_.contains(peek().text)) {
    return nullptr;
  }
  return definitions_.find(peek().text);
}

// An argument and a body each act as if they stood in brackets.
const Node* Parser::expand(const Definition& definition, bool is_substitution) {
  const Word& use = next();
  for (const Parser* outer = this; outer != nullptr; outer = outer->caller_) {
    if (outer->definition_ == &definition) {
      use.place.fail(fmt::format("the definition {} uses itself", in_quotes(use.text)));
    }
  }
  if (!is_substitution && definitions_.is_external(use.text)) {
    use.place.fail(fmt::format("{} is an external function of ProB, which is not supported",
                               in_quotes(use.text)));
  }
  Parser inner(tree_, definitions_, definition.body);
  inner.depth_ = depth_;
  inner.definition_ = &definition;
  inner.caller_ = this;
  if (const std::size_t count = definition.parameters.size(); count != 0) {
    const Node& given = *arguments();
    if (given.size() != count) {
      use.place.fail(fmt::format("the definition {} takes {} argument{}, not {}",
                                 in_quotes(use.text), count, count == 1 ? "" : "s", given.size()));
    }
    for (std::size_t i = 0; i < count; ++i) inner.arguments_[definition.parameters[i]] = &given[i];
  }
  const Node* body = is_substitution ? inner.substitution() : inner.binary(0);
  inner.expect_end();
  return body;
}

}  // namespace statewave::b
