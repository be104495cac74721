// Checks the types of expressions and statements, and turns them into code.
#pragma once

#include <set>

#include "compiler/rebeca/program.hpp"

namespace statewave::rebeca {

// What all coders of one model share.
struct Workbench {
  Program& program;
  ReadContext& context;
  bool uses_time = false;
};

// One is made for each piece of code. Every call throws InputError.
class Coder {
 public:
  // What its names can mean besides the constants.
  enum Setting : u8 { kConstant, kMain, kProperty, kMethod };

  Coder(Workbench& bench, Setting setting) : bench_(bench), setting_(setting) {}

  static Type type_named(Workbench& bench, const Node& node);
  static Cell constant_integer(Workbench& bench, const Node& node);

  // Works the value out now.
  std::vector<Cell> compute(const Node& node, const Type& wanted);

  // The constructor or server among `candidates` that takes the arguments, with their values.
  std::pair<u32, std::vector<Cell>> compute_call(const Node& name, std::span<const Node> arguments,
                                                 const std::vector<u32>& candidates);

  Query compile_query(const Node& node);
  void compile_method(u32 owner, u32 method, const MethodText& text);

 private:
  using Code = Instruction::Code;

  // Its address is on the stack.
  struct Reference {
    Space space;
    Type type;
  };

  struct Local {
    Variable variable;
    bool is_initialised = false;
    bool is_assigned = false;
    bool is_warned_of = false;
    const Node* last_use = nullptr;
  };

  // A loop or a switch, with the jumps that wait for its ends.
  struct Exits {
    bool is_loop;
    std::vector<u32> breaks;
    std::vector<u32> continues;
  };

  [[nodiscard]] Program& program() const { return bench_.program; }
  [[nodiscard]] u32 here() const { return static_cast<u32>(program().code.size()); }
  u32 emit(const Node& at, Code code, u32 a = 0, Cell b = 0, Type::Kind type = Type::kInt);
  void land(u32 jump) { program().code[jump].a = here(); }
  void land_all(const std::vector<u32>& jumps);
  std::vector<Cell> run_from(u32 entry, const Node& at, u32 cells);

  // code_names.cpp
  std::optional<Reference> find_variable(const Node& node, bool is_written);
  std::optional<Reference> find_member(const Node& node);
  Reference reference(const Node& node, bool is_written);
  Type name(const Node& node);
  Type load(const Node& node, const Reference& from);
  [[nodiscard]] std::optional<std::size_t> find_local(std::string_view name) const;
  const Variable& declare(const Node& variable, Type type);
  void note_time(const Node& node);
  void complain_of_loss(Local& local, const Node& use);

  // code_expressions.cpp
  Type value(const Node& node);
  void value_as(const Node& node, const Type& wanted);
  void integer(const Node& node);
  [[nodiscard]] bool fits(const Type& found, const Type& wanted) const;
  void convert(const Node& at, const Type& found, const Type& wanted, u32 depth = 0);
  [[noreturn]] void fail_type(const Node& at, std::string_view wanted, const Type& found) const;
  Type number(const Node& node);
  Type prefix(const Node& node);
  Type operate(const Node& at, std::string_view sign, const Type& left, const Type& right);
  Type junction(const Node& node);
  Type assign(const Node& node);
  Type update(const Node& node, std::string_view sign, const Type& operand);
  Type alternatives(const Node& node);
  [[nodiscard]] Type common_type(const Node& at, const Type& first, const Type& second) const;
  Type cast(const Node& node);

  // code_calls.cpp
  Type call(const Node& node);
  static void refuse_absolute_time(const Node& node);
  std::optional<Type> built_in(const Node& node, std::span<const Node> arguments);
  void delay(const Node& node);
  void send(const Node& node, const Method& server);
  [[nodiscard]] std::vector<u32> methods_named(u32 of_class, std::string_view name) const;
  u32 pass_arguments(const Node& name, std::span<const Node> arguments,
                     const std::vector<u32>& candidates);

  // code_statements.cpp
  void statement(const Node& node);
  void scoped(std::span<const Node> nodes);
  void close_scope(std::size_t size);
  void declaration(const Node& variable);
  void branches(const Node& node);
  void loop(const Node& node);
  void switch_block(const Node& node);
  void leave(const Node& node);

  Workbench& bench_;
  Setting setting_;
  u32 owner_ = kNobody;
  Method method_;
  std::deque<Local> locals_;
  std::multimap<std::string_view, std::size_t> local_places_;
  std::size_t scope_start_ = 0;
  std::vector<Exits> exits_;
  u32 delays_ = 0;
  std::set<std::size_t> lost_;  // The locals whose values a delay may have taken by here.
  bool calls_parent_ = false;
  std::set<std::pair<u32, u32>> ranges_;
};

}  // namespace statewave::rebeca
