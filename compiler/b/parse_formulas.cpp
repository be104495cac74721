#include <charconv>

#include "compiler/b/operators.hpp"
#include "compiler/b/parser.hpp"

namespace statewave::b {

const Node* Parser::formula() {
  return binary(kInBrackets);
}

const Node* Parser::whole_formula() {
  const Node* node = binary(0);
  expect_end();
  return node;
}

Nodes Parser::formulas(int above) {
  Nodes list;
  do {
    list.push_back(binary(above));
  } while (accept(","));
  return list;
}

// A run of '&', or of 'or', is one node, so that its length is not limited.
const Node* Parser::binary(int above) {
  const Nesting nesting = descend();
  const Word& start = peek();
  const Node* left = unary();
  while (!at_end() && peek().kind == Token::kSymbol) {
    const Operator* entry = find_operator(peek().text);
    if (entry == nullptr || entry->precedence <= above) break;
    const int right = entry->precedence - (entry->precedence == kPowerPrecedence ? 1 : 0);
    Nodes operands{left};
    next();
    do {
      operands.push_back(binary(right));
    } while ((entry->op == Op::kAnd || entry->op == Op::kOr) && accept(entry->spelling));
    left = apply(entry->spelling, start, std::move(operands));
  }
  return left;
}

const Node* Parser::unary() {
  const Word& start = peek();
  if (accept("-")) return apply("unary -", start, {binary(kNegationPrecedence)});
  if (accept("not")) {
    return apply("not", start, {at("(") ? primary() : binary(find_operator("<=>")->precedence)});
  }
  return postfix();
}

const Node* Parser::postfix() {
  const Word& start = peek();
  for (const Node* node = primary();;) {
    if (at("(")) {
      Nodes operands{node};
      append(operands, arguments()->operands);
      node = make(Op::kApply, start, std::move(operands));
    } else if (accept("[")) {
      const Node* set = binary(0);
      expect("]");
      node = apply("[ ]", start, {node, set});
    } else if (accept("~")) {
      node = apply("~", start, {node});
    } else if (accept("'")) {
      const std::string_view field = name()->name;
      node = make(Op::kField, start, {node}, field);
    } else if (node->op == Op::kName && accept("$0")) {
      node = make(Op::kName, start, {}, tree_.keep(std::string(node->name) + "$0"));
    } else {
      return node;
    }
  }
}

const Node* Parser::primary() {
  if (const Definition* definition = definition_ahead()) return expand(*definition, false);
  if (at_end()) fail_expected("a formula");
  const Word& start = peek();
  if (start.kind == Token::kNumber) return number();
  if (start.kind == Token::kString) return make(Op::kString, next(), {}, start.text);
  if (start.kind == Token::kIdentifier) {
    if (start.text == "rec" && peek(1).is("(")) return record(Op::kRecord);
    if (start.text == "struct" && peek(1).is("(")) return record(Op::kStruct);
    const auto argument = arguments_.find(next().text);
    return argument != arguments_.end() ? argument->second : make(Op::kName, start, {}, start.text);
  }
  if (at("(")) return bracketed();
  if (at("{")) return braced();
  if (at("!")) return binder(Op::kForall, false);
  if (at("#")) return binder(Op::kExists, false);
  if (at("%")) return binder(Op::kLambda, true);
  if (at("SIGMA")) return binder(Op::kSumOf, true);
  if (at("PI")) return binder(Op::kProductOf, true);
  if (at("UNION")) return binder(Op::kUnionOf, true);
  if (at("INTER")) return binder(Op::kInterOf, true);
  if (accept("<>")) return make(Op::kExtension, start, {});
  if (accept("[")) {
    Nodes items = at("]") ? Nodes() : formulas(kInBrackets);
    expect("]");
    return make(Op::kSequence, start, std::move(items));
  }
  if (accept("IF")) {
    Nodes operands = branches("ELSIF", [this] { return formula(); });
    if (operands.size() % 2 == 0) fail_expected("'ELSE'");
    expect("END");
    return make(Op::kIf, start, std::move(operands));
  }
  if (!accept("LET")) fail_expected("a formula");
  Nodes operands{names()};
  expect("BE");
  operands.push_back(formula());
  expect("IN");
  operands.push_back(formula());
  expect("END");
  return make(Op::kLet, start, std::move(operands));
}

const Node* Parser::number() {
  const Word& word = next();
  if (at(".") && peek(1).kind == Token::kNumber) word.place.fail("real numbers are not supported");
  const bool is_hex = word.text.starts_with("0x");
  const std::string_view digits = word.text.substr(is_hex ? 2 : 0);
  i64 value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, is_hex ? 16 : 10);
  if (error == std::errc::result_out_of_range) word.place.fail("this number does not fit 64 bits");
  if (error != std::errc() || end != digits.end()) {
    word.place.fail(in_quotes(word.text) + " is neither a number nor a name");
  }
  return make(Op::kNumber, word, {}, {}, value);
}

const Node* Parser::bracketed() {
  const Word& start = next();
  const Node* node = binary(0);
  while (accept(",")) node = apply("|->", start, {node, binary(0)});
  expect(")");
  return node;
}

const Node* Parser::braced() {
  const Word& start = next();
  const std::size_t open = at("(") ? 1 : 0;
  std::size_t last = open;
  const std::string_view separator = peek(open + 1).is("|->") ? "|->" : ",";
  while (peek(last).kind == Token::kIdentifier && peek(last + 1).is(separator)) last += 2;
  const Word& after = peek(last + 1 + open);
  if (peek(last).kind != Token::kIdentifier || (open != 0 && !peek(last + 1).is(")")) ||
      !(after.is("|") || after.is("."))) {
    Nodes items = at("}") ? Nodes() : formulas(kInBrackets);
    expect("}");
    return make(Op::kExtension, start, std::move(items));
  }
  at_ += open;
  Nodes operands{names(separator)};
  at_ += open + 1;
  operands.push_back(formula());
  if (after.is(".")) {
    expect("|");
    const Word& item = peek();
    operands.push_back(make(Op::kExtension, item, {formula()}));
  }
  expect("}");
  return make(after.is(".") ? Op::kUnionOf : Op::kComprehension, start, std::move(operands));
}

const Node* Parser::binder(Op op, bool has_expression) {
  const Word& start = next();
  const bool has_brackets = accept("(");
  Nodes operands{names()};
  if (has_brackets) expect(")");
  expect(".");
  expect("(");
  operands.push_back(formula());
  if (has_expression) {
    expect("|");
    operands.push_back(binary(0));
  }
  expect(")");
  return make(op, start, std::move(operands));
}

const Node* Parser::record(Op op) {
  const Word& start = next();
  expect("(");
  Nodes operands;
  do {
    operands.push_back(name());
    expect(":");
    operands.push_back(formula());
  } while (accept(","));
  expect(")");
  return make(op, start, std::move(operands));
}

}  // namespace statewave::b
