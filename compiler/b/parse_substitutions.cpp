#include <fmt/core.h>

#include "compiler/b/operators.hpp"
#include "compiler/b/parser.hpp"

namespace statewave::b {

// ';' and '||' bind alike, from the left. A run of either is one node.
const Node* Parser::substitution(bool is_operation) {
  const Nesting nesting = descend();
  const Word& start = peek();
  const Node* node = statement();
  while (at("||") || (at(";") && !is_operation)) {
    const std::string_view symbol = peek().text;
    Nodes operands{node};
    while (accept(symbol)) operands.push_back(statement());
    node = make(symbol == ";" ? Op::kInOrder : Op::kParallel, start, std::move(operands));
  }
  return node;
}

const Node* Parser::statement() {
  if (accept("skip")) return skip();
  if (!at_end() && starts_block(peek())) return block();
  if (accept("(")) {
    const Node* inner = substitution();
    expect(")");
    return inner;
  }
  if (at_end() || peek().kind != Token::kIdentifier) fail_expected("a substitution");
  const Definition* definition = definition_ahead();
  if (definition != nullptr && !assignment_follows_name()) return expand(*definition, true);
  return assignment_or_call();
}

const Node* Parser::block() {
  if (at("CASE")) return case_block();
  if (at("EITHER")) fail_expected("a substitution");
  const Word& start = next();
  Nodes operands;
  const auto formula_before = [&](std::string_view word) {
    operands.push_back(formula());
    expect(word);
  };
  const auto names_before = [&](std::string_view word) {
    const bool has_brackets = accept("(");
    operands.push_back(names());
    if (has_brackets) expect(")");
    expect(word);
  };
  const auto close = [&](Op op, i64 number = 0) {
    expect("END");
    return make(op, start, std::move(operands), {}, number);
  };
  const auto close_after_body = [&](Op op, i64 number = 0) {
    operands.push_back(substitution());
    return close(op, number);
  };

  if (start.is("PRE") || start.is("ASSERT")) {
    formula_before("THEN");
    return close_after_body(start.is("PRE") ? Op::kPre : Op::kAssert);
  }
  if (start.is("IF") || start.is("SELECT")) {
    operands = branches(start.is("IF") ? "ELSIF" : "WHEN", [this] { return substitution(); });
    if (start.is("IF") && operands.size() % 2 == 0) operands.push_back(skip());
    return close(start.is("IF") ? Op::kIf : Op::kSelect);
  }
  if (start.is("ANY") || start.is("LET")) {
    names_before(start.is("ANY") ? "WHERE" : "BE");
    formula_before(start.is("ANY") ? "THEN" : "IN");
    return close_after_body(Op::kAny, start.is("ANY") ? 1 : 0);
  }
  if (start.is("VAR")) {
    names_before("IN");
    return close_after_body(Op::kVar);
  }
  if (start.is("CHOICE")) {
    do {
      operands.push_back(substitution());
    } while (accept("OR"));
    return close(Op::kChoice);
  }
  if (start.is("WHILE")) {
    formula_before("DO");
    operands.push_back(substitution());
    const bool variant_first = accept("VARIANT");
    if (!variant_first) expect("INVARIANT");
    formula_before(variant_first ? "INVARIANT" : "VARIANT");
    operands.push_back(formula());
    if (variant_first) std::swap(operands[2], operands[3]);
    return close(Op::kWhile);
  }
  const Node* body = substitution();
  expect("END");
  return body;
}

const Node* Parser::case_block() {
  const Word& start = next();
  const Node* subject = formula();
  expect("OF");
  expect("EITHER");
  Nodes operands;
  do {
    const Word& first = peek();
    const Node* values = make(Op::kExtension, first, formulas(kInBrackets));
    operands.push_back(apply(":", first, {subject, values}));
    expect("THEN");
    operands.push_back(substitution());
  } while (accept("OR"));
  operands.push_back(accept("ELSE") ? substitution() : skip());
  expect("END");
  expect("END");
  return make(Op::kIf, start, std::move(operands));
}

bool Parser::assignment_follows_name() const {
  std::size_t ahead = 1;
  for (std::size_t depth = 0; depth != 0 || peek(ahead).is("("); ++ahead) {
    if (at_ + ahead >= words_.size()) return false;
    if (peek(ahead).is("(")) ++depth;
    if (peek(ahead).is(")")) --depth;
  }
  const Word& word = peek(ahead);
  return word.is(":=") || word.is("::") || word.is(":") || word.is(",") || word.is("<--") ||
         word.is("'");
}

const Node* Parser::assignment_or_call() {
  const Word& start = peek();
  Nodes list;
  if (assignment_follows_name()) {
    do {
      list.push_back(postfix());
    } while (accept(","));
  }
  const Node* targets = make(Op::kList, start, list);
  if (list.empty() || accept("<--")) {
    const std::string_view operation = name()->name;
    if (at("=")) fail_expected("':=' (or, if an operation starts here, 'END' before it)");
    return make(Op::kCall, start, {targets, arguments()}, operation);
  }
  if (accept("::")) return make(Op::kBecomesIn, start, {targets, formula()});
  if (accept(":")) {
    if (!at("(")) fail_expected("'(' (or write '::' for any member of a set)");
    return make(Op::kBecomesSuch, start, {targets, bracketed()});
  }
  expect(":=");
  const Nodes values = formulas(kInBrackets);
  if (values.size() != list.size()) {
    start.place.fail(
        fmt::format("the two sides of ':=' have {} and {} items", list.size(), values.size()));
  }
  Nodes operands;
  for (std::size_t i = 0; i < list.size(); ++i) append(operands, {list[i], values[i]});
  return make(Op::kAssign, start, std::move(operands));
}

}  // namespace statewave::b
