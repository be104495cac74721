// The sorts, operations and equations of all types of a specification, and their scopes.
#pragma once

#include <map>
#include <set>

#include "compiler/lotos/tree.hpp"

namespace statewave::lotos {

struct Operation {
  OperationDeclaration declaration;
  std::vector<u32> arguments;
  u32 result = 0;
  bool is_generic = false;  // It is formal, or one of its sorts is.

  bool is_constructor = false;
  std::vector<const Equation*> equations;

  [[nodiscard]] Builtin builtin() const { return declaration.builtin; }
  [[nodiscard]] const std::string& name() const { return declaration.name.text; }
};

// With all that it imports.
struct Type {
  std::set<u32> sorts;
  std::set<u32> operations;
  std::set<u32> equations;
};

// Within one scope, declarations that are alike declare one thing.
struct Scope {
  const Scope* outer = nullptr;
  std::map<std::string, Type> types;
  std::map<std::pair<std::string, bool>, u32> sorts;  // By name and whether they are formal.
  std::map<std::string, std::vector<u32>> operations;
  std::map<std::string, const Process*> processes;
};

struct Algebra {
  std::deque<SortDeclaration> sorts;
  std::deque<Operation> operations;
  std::deque<Equation> equations;

  [[nodiscard]] const std::string& name_of(u32 sort) const { return sorts[sort].name.text; }

  // "(NAT, BOOL)".
  [[nodiscard]] std::string show(const std::vector<u32>& list) const;

  // Looks in the type first, if there is one. Throws InputError.
  [[nodiscard]] u32 find_sort(const Name& name, const Scope& scope,
                              const Type* type = nullptr) const;

  // Once all types are known: gives each operation its equations, and finds the constructors.
  // Throws InputError for an equation that cannot be read from left to right.
  void orient_equations();
};

}  // namespace statewave::lotos
