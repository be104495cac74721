// Reads formulas (parse_formulas.cpp) and substitutions (parse_substitutions.cpp).
#pragma once

#include "compiler/b/definitions.hpp"
#include "compiler/limits.hpp"
#include "compiler/syntax/nesting.hpp"

namespace statewave::b {

class Parser {
 public:
  Parser(Tree& tree, const Definitions& definitions, Words words)
      : tree_(tree), definitions_(definitions), words_(words) {}

  // A predicate or an expression. The typer tells them apart.
  const Node* formula();
  const Node* whole_formula();

  // In the list of operations, ';' ends it.
  const Node* substitution(bool is_operation = false);

  const Node* name();
  const Node* names(std::string_view separator = ",");  // As a list.
  const Node* arguments();  // As a list, which is empty unless a bracket follows.

  [[nodiscard]] const Word& peek(std::size_t ahead = 0) const {
    return words_[std::min(at_ + ahead, words_.size() - 1)];
  }
  [[nodiscard]] bool at(std::string_view symbol) const { return !at_end() && peek().is(symbol); }
  [[nodiscard]] bool at_end() const { return at_ + 1 == words_.size(); }
  const Word& next();
  bool accept(std::string_view symbol);
  void expect(std::string_view symbol);
  void expect_end() const;
  [[noreturn]] void fail_expected(std::string_view what) const;

 private:
  Nesting descend() { return {depth_, limits::kNesting, peek().place}; }

  // A node that spans the words from `start` to the last one read.
  const Node* make(Op op, const Word& start, Nodes operands, std::string_view name = {},
                   i64 number = 0);
  const Node* apply(std::string_view spelling, const Word& start, Nodes operands) {
    return make(Op::kOperator, start, std::move(operands), spelling);
  }
  [[nodiscard]] const Definition* definition_ahead() const;
  const Node* expand(const Definition& definition, bool is_substitution);

  const Node* binary(int above);
  const Node* unary();
  const Node* postfix();
  const Node* primary();
  const Node* number();
  const Node* bracketed();
  const Node* braced();
  const Node* binder(Op op, bool has_expression);
  const Node* record(Op op);
  Nodes formulas(int above);
  template <class Branch>
  Nodes branches(std::string_view more, Branch branch);

  const Node* statement();
  const Node* block();
  const Node* case_block();
  const Node* assignment_or_call();
  const Node* skip() { return make(Op::kParallel, words_[at_ - 1], {}); }
  [[nodiscard]] bool assignment_follows_name() const;

  Tree& tree_;
  const Definitions& definitions_;
  Words words_;
  std::size_t at_ = 0;
  u32 depth_ = 0;
  // While a definition is expanded: which, from where, and what its parameters stand for.
  const Definition* definition_ = nullptr;
  const Parser* caller_ = nullptr;
  std::map<std::string_view, const Node*> arguments_;
};

// "P THEN x", and more of them after `more`; then perhaps "ELSE x".
template <class Branch>
Nodes Parser::branches(std::string_view more, Branch branch) {
  Nodes operands;
  do {
    operands.push_back(formula());
    expect("THEN");
    operands.push_back(branch());
  } while (accept(more));
  if (accept("ELSE")) operands.push_back(branch());
  return operands;
}

}  // namespace statewave::b
