// Names, declarations of variables, and value expressions.
#include <algorithm>

#include "compiler/limits.hpp"
#include "compiler/lotos/parser.hpp"

namespace statewave::lotos {

Expression Parser::read_expression() {
  Expression whole = expression();
  if (words_.peek().kind != Word::kEnd) words_.fail_expected("the end of the expression");
  return whole;
}

bool Parser::at_operation() const {
  return words_.peek().kind == Word::kName || words_.peek().kind == Word::kSign;
}

Name Parser::name(std::string_view what) {
  if (words_.peek().kind != Word::kName) words_.fail_expected(what);
  const Word& word = words_.next();
  return {word.text, word.place};
}

std::vector<Name> Parser::names(std::string_view what) {
  std::vector<Name> list;
  do {
    list.push_back(name(what));
  } while (words_.accept(","));
  return list;
}

// "x, y : S".
void Parser::declare(std::vector<Variable>& variables) {
  std::vector<Name> list = names("a variable");
  words_.expect(":");
  const Name sort = name("a sort");
  for (Name& variable : list) variables.push_back({std::move(variable), sort});
}

std::vector<Variable> Parser::declarations() {
  std::vector<Variable> variables;
  do {
    declare(variables);
  } while (words_.accept(","));
  return variables;
}

Expression Parser::apply(Expression whole, std::vector<Expression> operands) const {
  whole.place = words_.since(whole.place);
  for (const Expression& part : operands) whole.height = std::max(whole.height, part.height + 1);
  if (whole.height > limits::kFormulaHeight) {
    refuse_nesting(whole.name.place, limits::kFormulaHeight);
  }
  whole.operands = std::move(operands);
  return whole;
}

Expression Parser::expression() {
  const Nesting nesting(expression_depth_, limits::kFormulaHeight, words_.peek().place);
  Expression left = operand();
  while (at_operation()) {
    const Word& word = words_.next();
    Expression whole{.name = {word.text, word.place}, .place = left.place, .is_infix = true};
    std::vector<Expression> sides;
    sides.push_back(std::move(left));
    sides.push_back(operand());
    left = apply(std::move(whole), std::move(sides));
  }
  return left;
}

Expression Parser::operand() {
  const Place start = words_.peek().place;
  Expression whole;
  if (words_.accept("(")) {
    whole = expression();
    words_.expect(")");
    whole.place = words_.since(start);
  } else {
    if (!at_operation()) words_.fail_expected("a value");
    const Name head{words_.next().text, start};
    std::vector<Expression> arguments;
    if (words_.accept("(")) {
      do {
        arguments.push_back(expression());
      } while (words_.accept(","));
      words_.expect(")");
    }
    whole = apply({.name = head, .place = start}, std::move(arguments));
  }
  if (!words_.accept("of")) return whole;
  const Name sort = name("a sort");
  if (whole.stated_sort && whole.stated_sort->text != sort.text)
    sort.place.fail("this value is already said to be of " + whole.stated_sort->quoted());
  whole.stated_sort = sort;
  return whole;
}

Expression Parser::condition() {
  std::vector<Expression> sides;
  sides.push_back(expression());
  const Place start = sides[0].place;
  const bool is_implied = !words_.accept("=");
  sides.push_back(is_implied
                      ? Expression{.name = {"TRUE", start}, .place = start, .is_implied = true}
                      : expression());
  return apply({.kind = Expression::kEquality,
                .name = {"=", start},
                .place = start,
                .is_implied = is_implied},
               std::move(sides));
}

}  // namespace statewave::lotos
