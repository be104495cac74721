// Reads Rebeca's expressions and statements. Declarations are read on top of these.
#pragma once

#include "compiler/limits.hpp"
#include "compiler/rebeca/tree.hpp"
#include "compiler/syntax/lexer.hpp"
#include "compiler/syntax/nesting.hpp"

namespace statewave::rebeca {

class Parser {
 public:
  // `implies` allows "->", as properties do.
  Parser(const Source& source, bool implies);

  Node expression();
  Node statement();
  Node block();
  Node name(std::string_view what);
  Node type();

  // "(a, b)".
  std::vector<Node> arguments();

  // "a, b = 1", after their type.
  std::vector<Node> variables(const Node& their_type);
  Node variable(const Node& its_type);

  [[nodiscard]] const Token& peek() const { return lexer_.peek(); }
  [[nodiscard]] bool at(std::string_view text) const { return lexer_.at(text); }
  [[nodiscard]] Place here() const;
  Token next();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  void expect_end() const;
  [[noreturn]] void fail_expected(std::string_view what) const { lexer_.fail_expected(what); }

 private:
  Nesting descend() { return {depth_, limits::kNesting, here()}; }

  // It reaches from `begin` to the last token that was taken.
  Node make(Node::Kind kind, std::string_view text, u32 begin, std::vector<Node> items = {});
  template <class... Items>
  Node join(Node::Kind kind, std::string_view text, u32 begin, Items... items) {
    std::vector<Node> list;
    (list.push_back(std::move(items)), ...);
    return make(kind, text, begin, std::move(list));
  }

  Node conditional();
  Node binary(int least_level);
  Node operators(int least_level, u32 begin, Node left);
  Node chain(std::string_view sign, int level, u32 begin, Node first);
  Node unary();
  Node suffixes(u32 begin, Node node);
  Node primary();
  Node bracketed();
  Node number();
  Node call(u32 begin, Node receiver, std::string_view method);
  Node initialiser();
  [[nodiscard]] bool at_operand() const;

  Node condition();
  Node simple_statement();
  Node branches();
  Node for_loop();
  Node switch_block();

  const Source& source_;
  Lexer lexer_;
  bool implies_;
  u32 end_ = 0;  // Of the last token.
  u32 depth_ = 0;
  u64 nodes_ = 0;
};

}  // namespace statewave::rebeca
