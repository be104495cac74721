#include "compiler/rebeca/parser.hpp"

namespace statewave::rebeca {
namespace {

bool could_be_type(const Node& node) {
  return node.kind == Node::kName || (node.kind == Node::kIndex && could_be_type(node[0]));
}

u64 count_nodes(const Node& node) {
  u64 count = 1;
  for (const Node& item : node.items) count += count_nodes(item);
  return count;
}

}  // namespace

Node Parser::condition() {
  expect("(");
  Node inner = expression();
  expect(")");
  return inner;
}

Node Parser::variable(const Node& its_type) {
  const Node word = name("a name");
  if (at("[")) here().fail("the size of an array follows its type, as in 'int[3] a'");
  nodes_ += count_nodes(its_type);
  return join(Node::kVariable, word.text, word.place.begin, its_type,
              accept("=") ? initialiser() : Node());
}

std::vector<Node> Parser::variables(const Node& their_type) {
  std::vector<Node> items;
  do items.push_back(variable(their_type));
  while (accept(","));
  return items;
}

// A declaration or a list of expressions. Only what follows a type tells it from an expression.
Node Parser::simple_statement() {
  const u32 begin = here().begin;
  std::vector<Node> items;
  items.push_back(expression());
  if (peek().kind == Token::kIdentifier && could_be_type(items[0]))
    return make(Node::kDeclaration, {}, begin, variables(items[0]));
  while (accept(",")) items.push_back(expression());
  return make(Node::kBlock, {}, begin, std::move(items));
}

Node Parser::block() {
  const u32 begin = here().begin;
  expect("{");
  std::vector<Node> items;
  while (!accept("}")) items.push_back(statement());
  return make(Node::kBlock, {}, begin, std::move(items));
}

// Conditions and statements in turn, so that a long "else if" is not deep.
Node Parser::branches() {
  const u32 begin = here().begin;
  std::vector<Node> items;
  while (accept("if")) {
    items.push_back(condition());
    items.push_back(statement());
    if (!accept("else")) return make(Node::kIf, {}, begin, std::move(items));
  }
  items.push_back(statement());
  return make(Node::kIf, {}, begin, std::move(items));
}

Node Parser::for_loop() {
  const u32 begin = here().begin;
  next();
  expect("(");
  Node start = at(";") ? Node() : simple_statement();
  expect(";");
  Node test = at(";") ? Node() : expression();
  expect(";");
  Node onward = at(")") ? Node() : simple_statement();
  if (onward.kind == Node::kDeclaration) onward.place.fail("a declaration cannot stand here");
  expect(")");
  return join(Node::kLoop, {}, begin, std::move(start), std::move(test), std::move(onward),
              statement());
}

// The value, and then the labels among the statements.
Node Parser::switch_block() {
  const u32 begin = here().begin;
  next();
  std::vector<Node> items;
  items.push_back(condition());
  expect("{");
  while (!accept("}")) {
    const u32 label = here().begin;
    if (at("case") || at("default")) {
      items.push_back(join(Node::kCase, {}, label, next().text == "case" ? binary(0) : Node()));
      expect(":");
    } else if (items.size() == 1) {
      fail_expected("'case' or 'default'");
    } else {
      items.push_back(statement());
    }
  }
  return make(Node::kSwitch, {}, begin, std::move(items));
}

Node Parser::statement() {
  const Nesting nesting = descend();
  const u32 begin = here().begin;
  if (at("{")) return block();
  if (at("if")) return branches();
  if (at("for")) return for_loop();
  if (at("switch")) return switch_block();
  if (accept("while")) {
    Node test = condition();
    return join(Node::kLoop, {}, begin, Node(), std::move(test), Node(), statement());
  }
  Node node;
  if (accept("return")) {
    node = join(Node::kReturn, {}, begin, at(";") ? Node() : expression());
  } else if (at("break") || at("continue")) {
    node = make(next().text == "break" ? Node::kBreak : Node::kContinue, {}, begin);
  } else if (!at(";")) {
    node = simple_statement();
  }
  expect(";");
  return node;
}

}  // namespace statewave::rebeca
