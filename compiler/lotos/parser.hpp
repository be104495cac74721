// Reads ISO LOTOS.
#pragma once

#include <set>

#include "compiler/lotos/words.hpp"
#include "compiler/syntax/nesting.hpp"

namespace statewave::lotos {

// Every call throws InputError.
class Parser {
 public:
  Parser(Specification& specification, Source source, ReadContext& context);

  void read_specification();
  Expression read_expression();

 private:
  // Definitions.
  void definitions(Block& block);
  void include(const Name& library, Block& block);
  void heading(Process& process);
  void local_definitions(Process& process);
  TypeDefinition type();
  void replacements(TypeDefinition& type);
  void sorts(TypeDefinition& type, bool is_formal);
  void operations(TypeDefinition& type, bool is_formal);
  OperationDeclaration operation_name();
  void equations(TypeDefinition& type, bool is_formal);
  Equation equation();

  // Data.
  [[nodiscard]] bool at_operation() const;
  Name name(std::string_view what);
  std::vector<Name> names(std::string_view what);
  void declare(std::vector<Variable>& variables);
  std::vector<Variable> declarations();
  Expression expression();
  Expression operand();
  Expression condition();
  [[nodiscard]] Expression apply(Expression whole, std::vector<Expression> operands) const;

  // Behaviours, from the loosest binding.
  Behaviour& add(Behaviour::Kind kind, const Place& start);
  Behaviour* behaviour();
  Behaviour* disabling();
  Behaviour* parallel();
  void parallel_operator(Behaviour& node);
  Behaviour* choice();
  Behaviour* prefixed();
  [[nodiscard]] bool at_action() const;
  void action(Behaviour& node);
  void open_offer(Behaviour& node, Name variable, const Place& start);
  Behaviour* binder();
  void gate_ranges(Behaviour& node);
  Behaviour* atom();
  std::vector<Gate> gates();

  Specification& specification_;
  ReadContext& context_;
  const Source& source_;
  Words words_;
  std::set<std::filesystem::path> included_;  // In the blocks around the present place.
  u32 behaviour_depth_ = 0;
  u32 expression_depth_ = 0;
  u32 block_depth_ = 0;
};

}  // namespace statewave::lotos
