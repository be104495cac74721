// The syntax tree of a LOTOS specification. The fields after a blank line are filled in by the
// static checks.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "compiler/syntax/lexer.hpp"
#include "compiler/syntax/place.hpp"

namespace statewave::lotos {

struct Name {
  std::string text;  // In capitals.
  Place place;

  [[nodiscard]] std::string quoted() const { return in_quotes(place.text()); }
};

struct Expression {
  enum Kind : u8 {
    kApplication,
    kVariable,
    kNumber,
    kEquality,  // A guard without '=' is one with `true`, which `is_implied`.
    kOpen,      // '?' or `any`. Its index is among the variables of its behaviour.
  };

  Kind kind = kApplication;
  Name name;
  Place place;
  std::vector<Expression> operands;
  bool is_infix = false;
  bool is_implied = false;
  std::optional<Name> stated_sort;
  u32 height = 1;

  u32 index = 0;  // Of the operation or variable, or the number itself.
  u32 sort = 0;

  // Calls `see` with this and each of its parts.
  template <class See>
  void visit(const See& see) const {
    see(*this);
    for (const Expression& operand : operands) operand.visit(see);
  }
};

struct Variable {
  Name name;  // Empty for `any`.
  Name sort_name;

  u32 sort = 0;
  u32 index = 0;  // In the frame of its process or equation.
  u32 site = 0;   // If its values may have to be listed.
};

enum class Builtin : u8 {
  kNone,
  kFalse,
  kTrue,
  kNot,
  kAnd,
  kOr,
  kImplies,
  kEqual,
  kUnequal,
  kDigit,
  kSuccessor,
  kLess,
  kAtMost,
  kGreater,
  kAtLeast,
  kSum,
  kDifference,
  kProduct,
  kPower,
  kQuotient,
  kRemainder,
  kMinimum,
  kMaximum,
  kCommonDivisor,
  kCommonMultiple,
};

// What a special comment says about a sort or an operation.
struct Notes {
  bool is_constructor = false;
  bool is_external = false;
  std::string implemented_by;
  std::vector<std::string> iterated_by;
};

struct SortDeclaration {
  enum Kind : u8 { kPlain, kBoolean, kNatural };

  Name name;
  Notes notes;
  bool is_formal = false;
  Kind kind = kPlain;
};

struct OperationDeclaration {
  Name name;
  Notes notes;
  bool is_formal = false;
  bool is_infix = false;
  std::vector<Name> arguments;
  Name result;
  Builtin builtin = Builtin::kNone;
  u32 digit = 0;
};

struct Equation {
  std::vector<Expression> premises;
  Expression left;
  Expression right;

  u32 variables = 0;
};

struct EquationGroup {
  Name sort;
  std::vector<Variable> variables;
  std::vector<Equation> equations;
  bool is_formal = false;
};

struct Replacement {
  Name new_name;
  Name old_name;
};

struct TypeDefinition {
  enum Kind : u8 { kPlain, kRenamed, kActualised };

  Name name;
  Kind kind = kPlain;
  std::vector<Name> imports;
  std::vector<Name> actuals;
  std::vector<Replacement> sort_names;
  std::vector<Replacement> operation_names;
  std::vector<SortDeclaration> sorts;
  std::vector<OperationDeclaration> operations;
  std::vector<EquationGroup> groups;
};

struct Gate {
  Name name;

  u32 index = 0;  // In the frame of its process.
};

struct GateRange {
  Gate variable;
  std::vector<Gate> gates;
};

struct Process;

struct Behaviour {
  enum Kind : u8 {
    kStop,
    kExit,
    kInternal,
    kPrefix,
    kGuard,
    kChoice,
    kParallel,
    kDisable,
    kEnable,  // Its second operand is a kAccept.
    kAccept,
    kHide,
    kLet,
    kValueChoice,
    kGateChoice,
    kGateParallel,
    kCall,
  };

  Kind kind = kStop;
  u32 number = 0;
  Place place;  // Of its first words, or of its operator.
  Name callee;
  std::vector<Gate> gates;
  bool meets_on_all = false;
  std::vector<GateRange> ranges;
  std::vector<Expression> values;
  std::vector<Variable> variables;
  std::optional<Expression> condition;
  std::vector<Behaviour*> operands;

  const Process* owner = nullptr;
  const Process* process = nullptr;
  std::vector<u32> free_gates;                  // Sorted.
  std::vector<const Variable*> free_variables;  // Sorted by index.
  bool tells_gates_apart = false;               // A composition on some gates may run in it.
};

struct Block {
  std::vector<TypeDefinition> types;
  std::vector<Process*> processes;
};

// The sorts with which a behaviour can end. Nothing for `noexit`.
using Functionality = std::optional<std::vector<u32>>;

struct Process {
  Name name;
  std::vector<Gate> gates;
  std::vector<Variable> parameters;
  std::optional<std::vector<Name>> exit_sorts;
  Behaviour* body = nullptr;
  Block block;

  Functionality functionality;
  u32 frame_size = 0;
};

struct Specification {
  enum Library : u8 { kNoLibrary, kBooleans, kNaturalNumbers, kNaturals };  // Each has the last.

  std::deque<Source> sources;
  std::deque<Behaviour> behaviours;
  std::deque<Process> processes;  // The first is the specification itself.
  Block globals;
  Library library = kNoLibrary;
  Place library_place;
};

}  // namespace statewave::lotos
