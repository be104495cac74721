#include "compiler/lotos/algebra.hpp"

#include <algorithm>

#include "compiler/network/network.hpp"

namespace statewave::lotos {
namespace {

template <class See>
void visit_equation(const Equation& equation, const See& see) {
  equation.left.visit(see);
  equation.right.visit(see);
  for (const Expression& premise : equation.premises) premise.visit(see);
}

std::set<u32> variables_in(const Expression& expression) {
  std::set<u32> found;
  expression.visit([&](const Expression& part) {
    if (part.kind == Expression::kVariable) found.insert(part.index);
  });
  return found;
}

void check_pattern(const Algebra& algebra, const Expression& pattern) {
  if (pattern.kind != Expression::kApplication) return;
  const Operation& operation = algebra.operations[pattern.index];
  if (operation.is_constructor || operation.builtin() == Builtin::kSuccessor) {
    for (const Expression& part : pattern.operands) check_pattern(algebra, part);
  } else if (!variables_in(pattern).empty()) {
    pattern.name.place.fail(pattern.name.quoted() +
                            " is no constructor, so no value matches this pattern");
  }
}

// In a sort that marks none, they are the operations that have no equations, and those that
// equations take apart.
void find_constructors(Algebra& algebra) {
  std::vector<bool> is_marked(algebra.sorts.size());
  std::set<u32> in_patterns;
  for (const Operation& operation : algebra.operations) {
    if (operation.declaration.notes.is_constructor) is_marked[operation.result] = true;
    for (const Equation* equation : operation.equations) {
      for (const Expression& argument : equation->left.operands) {
        argument.visit([&](const Expression& part) {
          if (!part.operands.empty()) in_patterns.insert(part.index);
        });
      }
    }
  }
  for (u32 number = 0; number < algebra.operations.size(); ++number) {
    Operation& operation = algebra.operations[number];
    const Notes& notes = operation.declaration.notes;
    if (operation.is_generic) continue;
    if (algebra.sorts[operation.result].kind != SortDeclaration::kPlain) {
      if (!notes.is_constructor) continue;
      operation.declaration.name.place.fail("a built-in sort cannot get further constructors");
    }
    const bool is_free = operation.equations.empty() && !notes.is_external;
    operation.is_constructor = is_marked[operation.result]
                                   ? notes.is_constructor
                                   : is_free || in_patterns.contains(number);
  }
}

}  // namespace

std::string Algebra::show(const std::vector<u32>& list) const {
  std::vector<std::string> names(list.size());
  std::ranges::transform(list, names.begin(), [this](u32 sort) { return name_of(sort); });
  return "(" + list_some(names, 12) + ")";
}

u32 Algebra::find_sort(const Name& name, const Scope& scope, const Type* type) const {
  for (const Scope* at = &scope; type != nullptr && at != nullptr; at = at->outer) {
    for (const bool is_formal : {false, true}) {
      const auto found = at->sorts.find({name.text, is_formal});
      if (found != at->sorts.end() && type->sorts.contains(found->second)) return found->second;
    }
  }
  for (const Scope* at = &scope; at != nullptr; at = at->outer) {
    if (const auto found = at->sorts.find({name.text, false}); found != at->sorts.end())
      return found->second;
  }
  name.place.fail("there is no sort " + name.quoted());
}

void Algebra::orient_equations() {
  for (const Equation& equation : equations) {
    bool is_generic = false;
    visit_equation(equation, [&](const Expression& part) {
      is_generic |= part.kind == Expression::kApplication && operations[part.index].is_generic;
    });
    if (is_generic) continue;
    const Expression& left = equation.left;
    if (left.kind != Expression::kApplication ||
        operations[left.index].builtin() != Builtin::kNone) {
      left.name.place.fail(
          "equations rewrite from left to right, so the left side must apply an operation that is "
          "not built in");
    }
    const std::set<u32> bound = variables_in(left);
    visit_equation(equation, [&](const Expression& part) {
      if (part.kind == Expression::kVariable && !bound.contains(part.index))
        part.place.fail(part.name.quoted() + " is not on the left side, and so has no value");
    });
    operations[left.index].equations.push_back(&equation);
  }
  find_constructors(*this);
  for (const Operation& operation : operations) {
    for (const Equation* equation : operation.equations) {
      for (const Expression& argument : equation->left.operands) check_pattern(*this, argument);
    }
  }
}

}  // namespace statewave::lotos
