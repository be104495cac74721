#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "compiler/limits.hpp"
#include "compiler/rebeca/parser.hpp"

namespace statewave::rebeca {
namespace {

const Lexicon kRebecaLexicon{
    .symbols = {"<<=", ">>=", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=",
                "==",  "!=",  "<=", ">=", "<<", ">>", "&&", "||", "->", "+",  "-",  "*",
                "/",   "%",   "&",  "|",  "^",  "~",  "!",  "<",  ">",  "=",  "?",  ":",
                ";",   ",",   ".",  "(",  ")",  "[",  "]",  "{",  "}",  "@"},
    .line_comment = "//",
    .comment_open = "/*",
    .comment_close = "*/",
    .numbers = true,
    .accents = true,
    .escapes = true};

// From the loosest.
constexpr std::array<std::array<std::string_view, 5>, 10> kBinaryLevels{{
    {"||", "->"},
    {"&&"},
    {"|"},
    {"^"},
    {"&"},
    {"==", "!="},
    {"<", "<=", ">", ">=", "instanceof"},
    {"<<", ">>"},
    {"+", "-"},
    {"*", "/", "%"},
}};

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) != 0;
}

int level_of_sign(std::string_view sign) {
  for (std::size_t level = 0; level < kBinaryLevels.size(); ++level) {
    if (std::ranges::count(kBinaryLevels[level], sign) != 0) return static_cast<int>(level);
  }
  return -1;
}

int level_of(const Token& token) {
  return token.kind == Token::kString || token.text.empty() ? -1 : level_of_sign(token.text);
}

bool names_plain_type(std::string_view name) {
  return is_among(name, {"boolean", "byte", "short", "int", "float", "double"});
}

}  // namespace

bool is_reserved(std::string_view name) {
  return names_plain_type(name) ||
         is_among(
             name,
             {"abstract",   "break",     "case",          "continue", "default",   "else",
              "env",        "extends",   "false",         "for",      "if",        "implements",
              "instanceof", "interface", "knownrebecs",   "main",     "msgsrv",    "new",
              "null",       "return",    "reactiveclass", "self",     "statevars", "switch",
              "true",       "void",      "while"});
}

Parser::Parser(const Source& source, bool implies)
    : source_(source), lexer_(source, kRebecaLexicon), implies_(implies) {}

Place Parser::here() const {
  const std::size_t quotes = peek().kind == Token::kString ? 2 : 0;
  return {&source_, static_cast<u32>(peek().offset),
          static_cast<u32>(peek().offset + peek().text.size() + quotes)};
}

Token Parser::next() {
  end_ = here().end;
  return lexer_.next();
}

bool Parser::accept(std::string_view text) {
  if (!at(text)) return false;
  next();
  return true;
}

void Parser::expect(std::string_view text) {
  if (!accept(text)) fail_expected(in_quotes(text));
}

void Parser::expect_end() const {
  if (peek().kind != Token::kEnd) fail_expected("nothing more");
}

Node Parser::make(Node::Kind kind, std::string_view text, u32 begin, std::vector<Node> items) {
  Node node{kind, text, {&source_, begin, end_}, std::move(items)};
  for (const Node& item : node.items) node.height = std::max(node.height, item.height + 1);
  if (node.height > limits::kFormulaHeight)
    node.place.fail(fmt::format("this has more than {} levels", limits::kFormulaHeight));
  if (++nodes_ > limits::kSyntaxNodes)
    node.place.fail(fmt::format("the file has more than {} parts", limits::kSyntaxNodes));
  return node;
}

Node Parser::name(std::string_view what) {
  if (peek().kind != Token::kIdentifier || is_reserved(peek().text)) fail_expected(what);
  const u32 begin = here().begin;
  return make(Node::kName, next().text, begin);
}

Node Parser::type() {
  const u32 begin = here().begin;
  Node node = names_plain_type(peek().text) || at("void") ? make(Node::kName, next().text, begin)
                                                          : name("a type");
  while (accept("[")) {
    Node size = expression();
    expect("]");
    node = join(Node::kIndex, {}, begin, std::move(node), std::move(size));
  }
  return node;
}

std::vector<Node> Parser::arguments() {
  std::vector<Node> items;
  expect("(");
  if (accept(")")) return items;
  do items.push_back(expression());
  while (accept(","));
  if (!accept(")")) fail_expected("',' or ')'");
  return items;
}

Node Parser::expression() {
  const Nesting nesting = descend();
  const u32 begin = here().begin;
  Node left = conditional();
  if (peek().kind != Token::kSymbol ||
      !is_among(peek().text, {"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="})) {
    return left;
  }
  const std::string_view sign = next().text;
  return join(Node::kAssign, sign, begin, std::move(left), expression());
}

Node Parser::conditional() {
  const u32 begin = here().begin;
  Node test = binary(0);
  if (!accept("?")) return test;
  const Nesting nesting = descend();
  Node first = expression();
  expect(":");
  return join(Node::kConditional, {}, begin, std::move(test), std::move(first), conditional());
}

Node Parser::binary(int least_level) {
  const u32 begin = here().begin;
  return operators(least_level, begin, unary());
}

Node Parser::operators(int least_level, u32 begin, Node left) {
  for (int level = level_of(peek()); level >= least_level; level = level_of(peek())) {
    if (at("&&") || at("||")) {
      left = chain(peek().text, level, begin, std::move(left));
    } else if (at("->")) {
      if (!implies_) here().fail("'->' can stand only in a property");
      Node premise = join(Node::kPrefix, "!", begin, std::move(left));
      next();
      left = join(Node::kOr, {}, begin, std::move(premise), binary(level + 1));
      left.items[0].place = left.place;  // The negation has no text of its own.
    } else if (accept("instanceof")) {
      left = join(Node::kInstanceOf, {}, begin, name("a class"), std::move(left));
    } else {
      const std::string_view sign = next().text;
      left = join(Node::kBinary, sign, begin, std::move(left), binary(level + 1));
    }
  }
  return left;
}

Node Parser::chain(std::string_view sign, int level, u32 begin, Node first) {
  std::vector<Node> items;
  items.push_back(std::move(first));
  while (accept(sign)) items.push_back(binary(level + 1));
  return make(sign == "&&" ? Node::kAnd : Node::kOr, {}, begin, std::move(items));
}

Node Parser::unary() {
  const u32 begin = here().begin;
  if (peek().kind != Token::kSymbol || !is_among(peek().text, {"!", "-", "+", "~", "++", "--"}))
    return suffixes(begin, primary());
  const Nesting nesting = descend();
  const std::string_view sign = next().text;
  return join(Node::kPrefix, sign, begin, unary());
}

Node Parser::suffixes(u32 begin, Node node) {
  for (;;) {
    if (accept("[")) {
      Node index = expression();
      expect("]");
      node = join(Node::kIndex, {}, begin, std::move(node), std::move(index));
    } else if (accept(".")) {
      const std::string_view member = name("a name").text;
      node = at("(") ? call(begin, std::move(node), member)
                     : join(Node::kMember, member, begin, std::move(node));
    } else if (at("++") || at("--")) {
      const std::string_view sign = next().text;
      node = join(Node::kPostfix, sign, begin, std::move(node));
    } else {
      return node;
    }
  }
}

Node Parser::call(u32 begin, Node receiver, std::string_view method) {
  std::vector<Node> items(Node::kArguments);
  items[Node::kReceiver] = std::move(receiver);
  std::ranges::move(arguments(), std::back_inserter(items));
  while (at("after") || at("deadline")) {
    Node& time = items[at("after") ? Node::kAfter : Node::kDeadline];
    if (time) here().fail(in_quotes(peek().text) + " is given twice");
    next();
    time = condition();
  }
  return make(Node::kCall, method, begin, std::move(items));
}

Node Parser::primary() {
  const u32 begin = here().begin;
  if (peek().kind == Token::kNumber || at(".")) return number();
  if (peek().kind == Token::kString) return make(Node::kString, next().text, begin);
  if (at("(")) return bracketed();
  if (accept("?")) {
    Node choice = make(Node::kChoice, {}, begin, arguments());
    if (choice.items.empty()) choice.place.fail("a choice needs a value");
    return choice;
  }
  if (at("new")) here().fail("rebecs cannot be made while the model runs: 'new' is not supported");
  if (names_plain_type(peek().text) || is_among(peek().text, {"true", "false", "null", "self"}))
    return make(Node::kName, next().text, begin);
  Node word = name("an expression");
  return at("(") ? call(begin, {}, word.text) : word;
}

bool Parser::at_operand() const {
  if (peek().kind == Token::kIdentifier) return !at("instanceof");
  return peek().kind == Token::kNumber || at("(");
}

Node Parser::bracketed() {
  const u32 begin = here().begin;
  Node inner = condition();
  if (inner.kind != Node::kName || !(names_plain_type(inner.text) || at_operand())) return inner;
  const Nesting nesting = descend();
  const u32 first = here().begin;
  Node operand = unary();
  const u32 end_of_first = end_;
  // In Afra a cast reaches over the operators that follow it, and models rely on that.
  if (names_plain_type(inner.text) && inner.text != "boolean") {
    operand = operators(level_of_sign("<<"), first, std::move(operand));
    if (at("&") || at("^") || at("|"))
      operand = operators(level_of_sign("|"), first, std::move(operand));
  }
  return join(Node::kCast, end_ != end_of_first ? Node::kFarCast : "", begin, std::move(inner),
              std::move(operand));
}

// The lexer would stop at a point, and at the sign of an exponent.
Node Parser::number() {
  const std::string_view rest = lexer_.rest();
  const bool is_hexadecimal = rest.starts_with("0x") || rest.starts_with("0X");
  std::size_t length = 0;
  for (; length < rest.size(); ++length) {
    const char letter = rest[length];
    const bool is_sign = (letter == '+' || letter == '-') && !is_hexadecimal &&
                         (rest[length - 1] == 'e' || rest[length - 1] == 'E');
    if (std::isalnum(static_cast<u8>(letter)) == 0 && letter != '.' && !is_sign) break;
  }
  const u32 begin = here().begin;
  end_ = begin + static_cast<u32>(length);
  return make(Node::kNumber, lexer_.take(length).text, begin);
}

Node Parser::initialiser() {
  const u32 begin = here().begin;
  if (!accept("{")) return expression();
  const Nesting nesting = descend();
  std::vector<Node> items;
  while (!at("}")) {
    items.push_back(initialiser());
    if (!accept(",")) break;
  }
  expect("}");
  return make(Node::kList, {}, begin, std::move(items));
}

Node parse_expression(const Source& source) {
  Parser parser(source, true);
  Node node = parser.expression();
  parser.expect_end();
  return node;
}

}  // namespace statewave::rebeca
