#include "compiler/lotos/types.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/lotos/overloads.hpp"
#include "compiler/syntax/stack.hpp"

namespace statewave::lotos {
namespace {

const Name* replacement_of(const std::vector<Replacement>& replacements, const std::string& name) {
  const auto found = std::ranges::find_if(
      replacements, [&](const Replacement& entry) { return entry.old_name.text == name; });
  return found == replacements.end() ? nullptr : &found->new_name;
}

class TypeDefiner {
 public:
  TypeDefiner(Scope& scope, Algebra& algebra, ReadContext& context)
      : scope_(scope), algebra_(algebra), context_(context) {}

  void run(const std::vector<TypeDefinition>& definitions) {
    for (const TypeDefinition& definition : definitions) {
      const Name& name = definition.name;
      if (!entries_.try_emplace(name.text, Entry{&definition}).second)
        name.place.fail("the type " + name.quoted() + " is defined twice");
      for (const SortDeclaration& sort : definition.sorts) declare(sort);
    }
    for (const TypeDefinition& definition : definitions) find_type(definition.name);
    for (const Entry* entry : order_) add_equations(*entry);
  }

 private:
  struct Entry {
    const TypeDefinition* definition = nullptr;
    bool is_begun = false;
    std::map<u32, u32> sorts;  // What a renaming or an actualisation makes of each.
    std::map<u32, u32> operations;
  };

  const Type& find_type(const Name& name) {
    if (const auto found = entries_.find(name.text);
        found != entries_.end() && !scope_.types.contains(name.text)) {
      Entry& entry = found->second;
      if (entry.is_begun) name.place.fail("the type " + name.quoted() + " depends on itself");
      if (stack_is_low()) name.place.fail("types import each other too deeply");
      entry.is_begun = true;
      scope_.types[name.text] = signature_of(entry);
      order_.push_back(&entry);
    }
    for (const Scope* scope = &scope_; scope != nullptr; scope = scope->outer) {
      if (const auto found = scope->types.find(name.text); found != scope->types.end())
        return found->second;
    }
    name.place.fail("there is no type " + name.quoted());
  }

  Type unite(const std::vector<Name>& names) {
    context_.poll();
    Type all;
    for (const Name& name : names) {
      const Type& type = find_type(name);
      all.sorts.insert(type.sorts.begin(), type.sorts.end());
      all.operations.insert(type.operations.begin(), type.operations.end());
      all.equations.insert(type.equations.begin(), type.equations.end());
    }
    return all;
  }

  u32 declare(const SortDeclaration& sort) {
    const auto [entry, is_new] =
        scope_.sorts.try_emplace({sort.name.text, sort.is_formal}, algebra_.sorts.size());
    if (is_new) algebra_.sorts.push_back(sort);
    return entry->second;
  }

  u32 declare(Operation operation) {
    const auto is_formal = [this](u32 sort) { return algebra_.sorts[sort].is_formal; };
    operation.is_generic = operation.declaration.is_formal || is_formal(operation.result) ||
                           std::ranges::any_of(operation.arguments, is_formal);
    std::vector<u32>& named = scope_.operations[operation.name()];
    for (const u32 number : named) {
      OperationDeclaration& known = algebra_.operations[number].declaration;
      if (has_profile(number, operation) && known.is_infix == operation.declaration.is_infix &&
          known.is_formal == operation.declaration.is_formal) {
        known.notes.is_constructor |= operation.declaration.notes.is_constructor;
        return number;
      }
    }
    algebra_.operations.push_back(std::move(operation));
    return named.emplace_back(algebra_.operations.size() - 1);
  }

  [[nodiscard]] bool has_profile(u32 number, const Operation& operation) const {
    const Operation& known = algebra_.operations[number];
    return known.arguments == operation.arguments && known.result == operation.result;
  }

  Type signature_of(Entry& entry) {
    const TypeDefinition& definition = *entry.definition;
    Type type = unite(definition.imports);
    if (definition.kind != TypeDefinition::kPlain) return translate(type, entry);
    for (const SortDeclaration& sort : definition.sorts) type.sorts.insert(declare(sort));
    for (const OperationDeclaration& declaration : definition.operations) {
      Operation operation{declaration, {}, algebra_.find_sort(declaration.result, scope_, &type)};
      for (const Name& sort : declaration.arguments)
        operation.arguments.push_back(algebra_.find_sort(sort, scope_, &type));
      type.sorts.insert(operation.result);
      type.sorts.insert(operation.arguments.begin(), operation.arguments.end());
      type.operations.insert(declare(std::move(operation)));
    }
    return type;
  }

  Type translate(const Type& source, Entry& entry) {
    const TypeDefinition& definition = *entry.definition;
    check_old_names(definition.sort_names, source.sorts, "sort",
                    [this](u32 sort) { return algebra_.name_of(sort); });
    check_old_names(definition.operation_names, source.operations, "operation",
                    [this](u32 number) { return algebra_.operations[number].name(); });
    const Type actual = unite(definition.actuals);
    Type type = actual;
    for (const u32 sort : source.sorts)
      type.sorts.insert(entry.sorts[sort] = translate_sort(sort, definition, actual));
    for (const u32 number : source.operations)
      type.operations.insert(entry.operations[number] = translate_operation(number, entry, actual));
    return type;
  }

  template <class NameOf>
  static void check_old_names(const std::vector<Replacement>& replacements,
                              const std::set<u32>& known, std::string_view what,
                              const NameOf& name_of) {
    for (const auto& [new_name, old_name] : replacements) {
      if (std::ranges::count(known, old_name.text, name_of) == 0)
        old_name.place.fail(fmt::format("the type has no {} {}", what, old_name.quoted()));
      if (replacement_of(replacements, old_name.text) != &new_name)
        old_name.place.fail(old_name.quoted() + " is replaced twice");
    }
  }

  // A formal that is not named stands for the actual of its own name, or else stays formal.
  u32 translate_sort(u32 number, const TypeDefinition& definition, const Type& actual) {
    SortDeclaration sort = algebra_.sorts[number];
    const Name* new_name = replacement_of(definition.sort_names, sort.name.text);
    if (new_name != nullptr) sort.name = *new_name;
    if (sort.is_formal && definition.kind == TypeDefinition::kActualised) {
      const auto found = std::ranges::find(actual.sorts, sort.name.text,
                                           [this](u32 other) { return algebra_.name_of(other); });
      if (found != actual.sorts.end()) return *found;
      if (new_name != nullptr)
        new_name->place.fail("the actual types have no sort " + new_name->quoted());
    }
    if (new_name == nullptr) return number;
    const u32 renamed = declare(sort);
    if (algebra_.sorts[renamed].kind != sort.kind)
      new_name->place.fail("there is already a sort " + new_name->quoted());
    return renamed;
  }

  u32 translate_operation(u32 number, const Entry& entry, const Type& actual) {
    const TypeDefinition& definition = *entry.definition;
    Operation operation = algebra_.operations[number];
    const Name* new_name = replacement_of(definition.operation_names, operation.name());
    if (new_name != nullptr) operation.declaration.name = *new_name;
    for (u32& sort : operation.arguments) sort = entry.sorts.at(sort);
    operation.result = entry.sorts.at(operation.result);
    if (operation.declaration.is_formal && definition.kind == TypeDefinition::kActualised) {
      for (const u32 other : actual.operations) {
        if (algebra_.operations[other].name() == operation.name() && has_profile(other, operation))
          return other;
      }
      if (new_name != nullptr) {
        new_name->place.fail(fmt::format("the actual types have no operation {} from {} to {}",
                                         new_name->quoted(), algebra_.show(operation.arguments),
                                         algebra_.name_of(operation.result)));
      }
    }
    if (new_name == nullptr && has_profile(number, operation)) return number;
    return declare(std::move(operation));
  }

  // Says whether that changed it.
  static bool translate(Expression& expression, const Entry& entry) {
    bool has_changed = false;
    if (const auto found = entry.operations.find(expression.index);
        expression.kind == Expression::kApplication && found != entry.operations.end()) {
      has_changed = found->first != found->second;
      expression.index = found->second;
    }
    for (Expression& operand : expression.operands) has_changed |= translate(operand, entry);
    return has_changed;
  }

  u32 add(Equation equation) {
    algebra_.equations.push_back(std::move(equation));
    return static_cast<u32>(algebra_.equations.size() - 1);
  }

  void add_equations(const Entry& entry) {
    const TypeDefinition& definition = *entry.definition;
    Type& type = scope_.types.at(definition.name.text);
    type.equations = unite(definition.actuals).equations;
    for (u32 number : unite(definition.imports).equations) {
      if (definition.kind != TypeDefinition::kPlain) {
        Equation equation = algebra_.equations[number];
        bool has_changed = translate(equation.left, entry);
        has_changed |= translate(equation.right, entry);
        for (Expression& premise : equation.premises) has_changed |= translate(premise, entry);
        if (has_changed) number = add(std::move(equation));
      }
      type.equations.insert(number);
    }
    for (EquationGroup group : definition.groups) {
      Overloads::Variables variables;
      for (u32 index = 0; Variable & variable : group.variables) {
        variable.index = index++;
        variable.sort = algebra_.find_sort(variable.sort_name, scope_, &type);
        variables[variable.name.text].push_back(&variable);
      }
      const u32 sort = algebra_.find_sort(group.sort, scope_, &type);
      for (const Equation& written : group.equations) {
        Equation equation = resolve(written, sort, {algebra_, scope_, variables, &type});
        equation.variables = static_cast<u32>(group.variables.size());
        if (!group.is_formal) type.equations.insert(add(std::move(equation)));
      }
    }
  }

  // What the type has comes first. The rest of the scope serves with a warning.
  Equation resolve(const Equation& written, u32 sort, Overloads::Setting setting) {
    const auto attempt = [&](bool only_of_type) {
      setting.only_of_type = only_of_type;
      Equation equation = written;
      Overloads overloads(setting);
      for (Expression& premise : equation.premises) overloads.resolve(premise);
      overloads.resolve(equation.left, sort);
      overloads.resolve(equation.right, sort);
      return equation;
    };
    try {
      return attempt(true);
    } catch (const InputError&) {
      Equation equation = attempt(false);
      const Place& place = equation.left.place;
      context_.warn(*place.source, place.begin,
                    "this equation uses a type that its own type does not import");
      return equation;
    }
  }

  Scope& scope_;
  Algebra& algebra_;
  ReadContext& context_;
  std::map<std::string, Entry> entries_;
  std::vector<const Entry*> order_;  // Each after those that it imports.
};

}  // namespace

void define_types(const std::vector<TypeDefinition>& definitions, Scope& scope, Algebra& algebra,
                  ReadContext& context) {
  TypeDefiner(scope, algebra, context).run(definitions);
}

}  // namespace statewave::lotos
