#include <algorithm>
#include <charconv>
#include <utility>

#include "compiler/csp/parser.hpp"
#include "compiler/limits.hpp"
#include "compiler/syntax/nesting.hpp"

namespace statewave::csp {

const Parser::Infix* Parser::infix_here() const {
  static constexpr Infix kTable[] = {{"\\", Op::kHide, kHiding},
                                     {"|\\", Op::kHide, kHiding},
                                     {"|||", Op::kInterleave, kInterleaving},
                                     {"[|", Op::kShared, kParallel},
                                     {"[", Op::kLinked, kParallel},
                                     {"|~|", Op::kInternal, kInternal},
                                     {"[]", Op::kExternal, kExternal},
                                     {"[+", Op::kJointChoice, kExternal},
                                     {"/\\", Op::kInterrupt, kInterrupt},
                                     {"/+", Op::kInterrupt, kInterrupt},
                                     {"[>", Op::kTimeout, kTimeout},
                                     {";", Op::kSequence, kSequence},
                                     {"&", Op::kGuard, kPrefix},
                                     {"->", Op::kPrefix, kPrefix},
                                     {"?", Op::kPrefix, kPrefix},
                                     {"!", Op::kPrefix, kPrefix},
                                     {"$", Op::kPrefix, kPrefix},
                                     {"@@", Op::kBoth, kDotted},
                                     {".", Op::kDot, kDotted},
                                     {"or", Op::kOr, kOr},
                                     {"and", Op::kAnd, kAnd},
                                     {"==", Op::kEqual, kComparison},
                                     {"!=", Op::kNotEqual, kComparison},
                                     {"<", Op::kLess, kComparison},
                                     {"<=", Op::kAtMost, kComparison},
                                     {">", Op::kGreater, kComparison},
                                     {">=", Op::kAtLeast, kComparison},
                                     {"+", Op::kPlus, kSum},
                                     {"-", Op::kMinus, kSum},
                                     {"*", Op::kTimes, kProduct},
                                     {"/", Op::kDivide, kProduct},
                                     {"%", Op::kModulo, kProduct},
                                     {"^", Op::kConcatenate, kConcatenation}};
  if (in_list_ && words_.at(">")) {
    const bool has_operand = words_.at_name(1) || words_.peek(1).kind == Token::kNumber ||
                             words_.at("(", 1) || words_.at("#", 1);
    if (!has_operand || words_.peek(1).starts_line) return nullptr;
  }
  const auto* found =
      std::ranges::find_if(kTable, [this](const Infix& entry) { return words_.at(entry.text); });
  return found == std::end(kTable) ? nullptr : found;
}

Node* Parser::expression(Level level) {
  const Place start = words_.peek().place;
  const Nesting nesting(depth_, limits::kProcessNesting, start);
  Node* left = postfix(primary(), start);
  for (const Infix* entry = infix_here(); entry != nullptr && entry->level >= level;
       entry = infix_here()) {
    left = infix(*entry, left, start);
  }
  return left;
}

Node* Parser::enclosed(Level level, bool in_list) {
  const bool outer = std::exchange(in_list_, in_list);
  Node* node = expression(level);
  in_list_ = outer;
  return node;
}

Nodes Parser::items(bool in_list) {
  Nodes all{enclosed(kAny, in_list)};
  while (words_.accept(",")) all.push_back(enclosed(kAny, in_list));
  return all;
}

Node* Parser::infix(const Infix& entry, Node* left, const Place& start) {
  if (entry.op == Op::kPrefix) return prefix(left, start);
  words_.next();
  if (entry.level <= kPrefix) return composition(entry, left, start);
  Nodes operands{left};
  const bool is_chain = entry.op == Op::kDot || entry.op == Op::kConcatenate;
  for (bool more = true; more; more = is_chain && words_.accept(entry.text)) {
    operands.push_back(expression(static_cast<Level>(entry.level + 1)));
  }
  return add(entry.op, start, std::move(operands));
}

Node* Parser::postfix(Node* operand, const Place& start) {
  for (;;) {
    if (words_.accept("[[")) {
      Node* renaming = pairs(enclosed(kDotted), "<-");
      words_.expect("]");
      words_.expect("]");
      operand = add(Op::kRename, start, {operand, renaming});
    } else if (!words_.peek().starts_line && words_.accept("(")) {
      Nodes operands = words_.at(")") ? Nodes() : items();
      words_.expect(")");
      operands.insert(operands.begin(), operand);
      operand = add(Op::kApply, start, std::move(operands));
    } else {
      return operand;
    }
  }
}

Node* Parser::primary() {
  const Place start = words_.peek().place;
  if (words_.accept("_")) return add(Op::kWildcard, start);
  if (words_.at_name()) return name();
  if (words_.accept("(")) return bracket(start);
  if (words_.accept("{")) return collection(Op::kSet, "}", start);
  if (words_.accept("{|")) return collection(Op::kProductions, "|}", start);
  if (words_.accept("<")) return collection(Op::kList, ">", start);
  if (words_.accept("-")) return add(Op::kNegate, start, {expression(kSign)});
  if (words_.accept("#")) return add(Op::kLength, start, {expression(kSign)});
  if (words_.accept("not")) return add(Op::kNot, start, {expression(kNot)});
  if (words_.accept("let")) return let(start);
  if (words_.accept("if")) {
    Node* condition = enclosed();
    words_.expect("then");
    Node* branch = enclosed();
    words_.expect("else");
    return add(Op::kIf, start, {condition, branch, expression()});
  }
  if (words_.accept("\\")) {
    Node* patterns = add(Op::kTuple, start, items());
    words_.expect("@");
    return add(Op::kFunction, start, {add(Op::kClause, start, {patterns, expression()})});
  }
  if (words_.accept("||")) return replicated({"||", Op::kAlphabetised, kParallel}, start);
  if (const Infix* entry = infix_here(); entry != nullptr && entry->op >= Op::kSequence) {
    words_.next();
    return replicated(*entry, start);
  }
  return literal();
}

Node* Parser::literal() {
  const Word word = words_.peek();
  if (word.kind != Token::kNumber && word.kind != Token::kString &&
      word.kind != Token::kCharacter) {
    words_.fail_expected("an expression");
  }
  words_.next();
  if (word.kind == Token::kNumber) {
    i64 number = 0;
    const auto [end, error] = std::from_chars(word.text.begin(), word.text.end(), number);
    if (error != std::errc() || end != word.text.end())
      word.place.fail("this is no decimal number of 64 bits");
    return add(Op::kNumber, word.place, {}, number);
  }
  // A character is its bytes, the first one highest.
  Nodes letters;
  for (std::size_t i = 0; i < word.text.size(); ++i) {
    char letter = word.text[i];
    if (letter == '\\') {
      const std::size_t code = std::string_view("ntr").find(letter = word.text[++i]);
      if (code != std::string_view::npos) letter = "\n\t\r"[code];
    }
    if (starts_character(letter) || letters.empty() || letters.back()->number >> 24 != 0)
      letters.push_back(add(Op::kCharacter, word.place));
    letters.back()->number = letters.back()->number << 8 | static_cast<u8>(letter);
  }
  if (word.kind == Token::kString) return add(Op::kList, word.place, std::move(letters));
  if (letters.size() != 1) word.place.fail("expected one character between these quotes");
  return letters[0];
}

Node* Parser::bracket(const Place& start) {
  Nodes operands;
  const bool is_map = words_.accept("|");
  for (bool more = is_map && !words_.at("|"); more; more = words_.accept(",")) {
    operands.push_back(enclosed());
    words_.expect("=>");
    operands.push_back(enclosed());
  }
  if (is_map) words_.expect("|");
  if (!is_map) operands = items();
  words_.expect(")");
  return operands.size() == 1 ? operands[0]
                              : add(is_map ? Op::kMap : Op::kTuple, start, std::move(operands));
}

Node* Parser::collection(Op op, std::string_view close, const Place& start) {
  const bool is_list = op == Op::kList;
  Nodes operands = words_.at(close) ? Nodes() : items(is_list);
  if (operands.size() == 1 && op != Op::kProductions && words_.accept("..")) {
    if (!words_.at(close) && !words_.at("|")) operands.push_back(enclosed(kAny, is_list));
    operands = {add(Op::kRange, start, operands)};
  }
  Nodes clauses = words_.accept("|") ? statements(is_list, is_list) : Nodes();
  words_.expect(close);
  Node* node = add(op, start, std::move(operands));
  node->statements = std::move(clauses);
  return node;
}

Nodes Parser::statements(bool over_lists, bool in_list) {
  Nodes all;
  for (bool more = true; more; more = words_.accept(",")) {
    Node* first = enclosed(kAny, in_list);
    const bool generates = words_.accept("<-") || words_.accept(":");
    all.push_back(generates ? add(Op::kGenerator, first->place, {first, enclosed(kAny, in_list)},
                                  over_lists ? 1 : 0)
                            : first);
  }
  return all;
}

Node* Parser::let(const Place& start) {
  const bool outer = std::exchange(in_list_, false);
  Nodes operands;
  while (!words_.accept("within")) {
    if (words_.accept("transparent") || words_.accept("external")) {
      for (bool more = true; more; more = words_.accept(",")) script_.imports.push_back(name());
    } else {
      definition(operands);
    }
  }
  in_list_ = outer;
  operands.push_back(expression());
  return add(Op::kLet, start, std::move(operands));
}

}  // namespace statewave::csp
