// The static semantics of processes: scopes, sorts and functionality.
#include "compiler/lotos/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "compiler/lotos/library.hpp"
#include "compiler/lotos/overloads.hpp"
#include "compiler/lotos/parser.hpp"
#include "compiler/lotos/types.hpp"
#include "compiler/syntax/stack.hpp"

namespace statewave::lotos {
namespace {

std::string show_functionality(const Algebra& algebra, const Functionality& functionality) {
  if (!functionality) return "'noexit'";
  return functionality->empty() ? "'exit'" : "'exit " + algebra.show(*functionality) + "'";
}

// Checks one process. Its gates and variables are numbered by their place on one stack.
class BodyChecker {
 public:
  BodyChecker(Program& program, const Scope& scope, Process& process)
      : program_(program),
        algebra_(program.algebra),
        scope_(scope),
        process_(process),
        overloads_({algebra_, scope, variables_}) {}

  void run() {
    bind(process_.gates);
    bind(process_.parameters);
    const Functionality found = check(*process_.body);
    if (!found || found == process_.functionality) return;
    process_.name.place.fail(fmt::format(
        "{} is declared {}, but its behaviour can end with {}", process_.name.quoted(),
        show_functionality(algebra_, process_.functionality), show_functionality(algebra_, found)));
  }

 private:
  struct Binding {
    const Gate* gate = nullptr;
    const Variable* variable = nullptr;
  };

  template <class Item>
  void push(Item& item, std::map<std::string, std::vector<const Item*>>& names, std::size_t first,
            Binding binding) {
    std::vector<const Item*>& named = names[item.name.text];
    if (!item.name.text.empty() && !named.empty() && named.back()->index >= first)
      item.name.place.fail(item.name.quoted() + " is declared twice");
    item.index = static_cast<u32>(stack_.size());
    named.push_back(&item);
    stack_.push_back(binding);
    process_.frame_size = std::max(process_.frame_size, item.index + 1);
  }

  void bind(std::vector<Gate>& gates) {
    for (const std::size_t first = stack_.size(); Gate & gate : gates)
      push(gate, gates_, first, {&gate});
  }

  void bind(std::vector<Variable>& variables) {
    for (const std::size_t first = stack_.size(); Variable & variable : variables)
      push(variable, variables_, first, {nullptr, &variable});
  }

  void unbind(std::size_t depth) {
    const auto pop = [](auto& names, const Name& name) {
      const auto named = names.find(name.text);
      named->second.pop_back();
      if (named->second.empty()) names.erase(named);
    };
    for (; stack_.size() > depth; stack_.pop_back()) {
      const Binding& binding = stack_.back();
      binding.gate != nullptr ? pop(gates_, binding.gate->name)
                              : pop(variables_, binding.variable->name);
    }
  }

  void use(std::vector<Gate>& gates, Behaviour& node) {
    for (Gate& gate : gates) {
      const auto found = gates_.find(gate.name.text);
      if (found == gates_.end()) gate.name.place.fail("there is no gate " + gate.name.quoted());
      gate.index = found->second.back()->index;
      node.free_gates.push_back(gate.index);
    }
  }

  void use(Expression& expression, std::optional<u32> sort, Behaviour& node) {
    overloads_.resolve(expression, sort);
    expression.visit([&](const Expression& part) {
      if (part.kind == Expression::kVariable)
        node.free_variables.push_back(stack_[part.index].variable);
    });
  }

  void find_callee(Behaviour& node) {
    const Name& name = node.callee;
    for (const Scope* scope = &scope_; node.process == nullptr; scope = scope->outer) {
      if (scope == nullptr) name.place.fail("there is no process " + name.quoted());
      if (const auto found = scope->processes.find(name.text); found != scope->processes.end())
        node.process = found->second;
    }
    const Process& callee = *node.process;
    if (node.gates.size() == callee.gates.size() && node.values.size() == callee.parameters.size())
      return;
    name.place.fail(fmt::format("{} takes {} gates and {} values, and gets {} and {}",
                                name.quoted(), callee.gates.size(), callee.parameters.size(),
                                node.gates.size(), node.values.size()));
  }

  // What lies outside the scope of the node's own declarations.
  void check_head(Behaviour& node) {
    for (Variable& variable : node.variables)
      variable.sort = algebra_.find_sort(variable.sort_name, scope_);
    if (node.kind == Behaviour::kCall) find_callee(node);
    if (node.kind != Behaviour::kHide) use(node.gates, node);
    for (GateRange& range : node.ranges) use(range.gates, node);
    for (std::size_t i = 0; i < node.values.size(); ++i) {
      Expression& value = node.values[i];
      if (value.kind == Expression::kOpen) {
        value.sort = node.variables[value.index].sort;
      } else if (node.kind == Behaviour::kCall) {
        use(value, node.process->parameters[i].sort, node);
      } else {
        use(value,
            node.kind == Behaviour::kLet ? std::optional(node.variables[i].sort) : std::nullopt,
            node);
      }
    }
  }

  Functionality check(Behaviour& node) {
    if (stack_is_low()) node.place.fail("this is nested too deeply");
    node.owner = &process_;
    check_head(node);
    const auto depth = static_cast<u32>(stack_.size());
    if (node.kind == Behaviour::kHide) bind(node.gates);
    for (GateRange& range : node.ranges) push(range.variable, gates_, depth, {&range.variable});
    bind(node.variables);
    if (node.condition) use(*node.condition, std::nullopt, node);
    std::vector<Functionality> parts;
    for (Behaviour* operand : node.operands) {
      parts.push_back(check(*operand));
      std::ranges::copy(operand->free_gates, std::back_inserter(node.free_gates));
      std::ranges::copy(operand->free_variables, std::back_inserter(node.free_variables));
    }
    unbind(depth);
    keep_free(node.free_gates, depth, std::identity());
    keep_free(node.free_variables, depth, [](const Variable* variable) { return variable->index; });
    if (node.kind != Behaviour::kLet && node.kind != Behaviour::kAccept) add_sites(node, depth);
    return functionality_of(node, parts);
  }

  template <class Item, class IndexOf>
  static void keep_free(std::vector<Item>& items, u32 depth, IndexOf index_of) {
    std::erase_if(items, [&](const Item& item) { return index_of(item) >= depth; });
    std::ranges::sort(items, {}, index_of);
    items.erase(std::unique(items.begin(), items.end()), items.end());
  }

  Functionality functionality_of(const Behaviour& node,
                                 const std::vector<Functionality>& parts) const {
    if (node.kind == Behaviour::kCall) return node.process->functionality;
    std::vector<u32> sorts;
    if (node.kind == Behaviour::kExit) {
      for (const Expression& value : node.values) sorts.push_back(value.sort);
      return sorts;
    }
    if (node.kind == Behaviour::kEnable) {
      for (const Variable& variable : node.operands[1]->variables) sorts.push_back(variable.sort);
      if (!parts[0] || parts[0] == sorts) return parts[1];
      node.place.fail(fmt::format("the left side ends with {}, and the right side accepts {}",
                                  show_functionality(algebra_, parts[0]),
                                  sorts.empty() ? "no values" : algebra_.show(sorts)));
    }
    if (node.kind == Behaviour::kParallel && (!parts[0] || !parts[1])) return std::nullopt;
    Functionality all;
    for (const Functionality& part : parts) {
      if (all && part && all != part) {
        node.place.fail(fmt::format("one operand ends with {}, and another with {}",
                                    show_functionality(algebra_, all),
                                    show_functionality(algebra_, part)));
      }
      if (part) all = part;
    }
    return all;
  }

  void add_conjuncts(const Expression& condition, std::vector<const Expression*>& conjuncts) const {
    const bool is_equality = condition.kind == Expression::kEquality;
    if (is_equality && condition.is_implied &&
        algebra_.operations[condition.operands[1].index].builtin() == Builtin::kTrue) {
      add_conjuncts(condition.operands[0], conjuncts);
    } else if (condition.kind == Expression::kApplication &&
               algebra_.operations[condition.index].builtin() == Builtin::kAnd) {
      for (const Expression& operand : condition.operands) add_conjuncts(operand, conjuncts);
    } else {
      conjuncts.push_back(&condition);
    }
  }

  void add_sites(Behaviour& node, u32 depth) {
    if (node.variables.empty()) return;
    const bool is_guarded =
        node.kind == Behaviour::kValueChoice && node.operands[0]->kind == Behaviour::kGuard;
    const std::optional<Expression>& condition =
        is_guarded ? node.operands[0]->condition : node.condition;
    std::vector<const Expression*> conjuncts;
    if (condition) add_conjuncts(*condition, conjuncts);
    for (Variable& variable : node.variables) {
      variable.site = static_cast<u32>(program_.sites.size());
      Site& site = program_.sites.emplace_back(Site{&variable, &process_});
      for (const Expression* conjunct : conjuncts) {
        std::set<u32> reads;
        conjunct->visit([&](const Expression& part) {
          if (part.kind == Expression::kVariable) reads.insert(part.index);
        });
        if (reads.erase(variable.index) == 0) continue;
        site.has_condition = true;
        if (reads.lower_bound(depth) != reads.end()) continue;
        site.tests.push_back(conjunct);
        std::ranges::copy(reads, std::back_inserter(site.reads));
      }
    }
  }

  Program& program_;
  const Algebra& algebra_;
  const Scope& scope_;
  Process& process_;
  std::vector<Binding> stack_;
  std::map<std::string, std::vector<const Gate*>> gates_;
  Overloads::Variables variables_;
  Overloads overloads_;
};

void check_heading(Process& process, const Scope& scope, const Algebra& algebra) {
  for (Variable& parameter : process.parameters)
    parameter.sort = algebra.find_sort(parameter.sort_name, scope);
  if (!process.exit_sorts) return;
  std::vector<u32>& sorts = process.functionality.emplace();
  for (const Name& sort : *process.exit_sorts) sorts.push_back(algebra.find_sort(sort, scope));
}

Scope& open_block(Program& program, const Block& block, const Scope* outer, ReadContext& context) {
  Scope& scope = program.scopes.emplace_back(Scope{outer});
  define_types(block.types, scope, program.algebra, context);
  for (Process* process : block.processes) {
    if (!scope.processes.try_emplace(process->name.text, process).second)
      process->name.place.fail("the process " + process->name.quoted() + " is defined twice");
    check_heading(*process, scope, program.algebra);
  }
  return scope;
}

void check_process(Program& program, Process& process, const Scope& outer, ReadContext& context) {
  context.poll();
  const Scope& scope = open_block(program, process.block, &outer, context);
  BodyChecker(program, scope, process).run();
  for (Process* inner : process.block.processes) check_process(program, *inner, scope, context);
}

void mark_compositions(std::deque<Behaviour>& behaviours) {
  std::vector<std::vector<Behaviour*>> users(behaviours.size());
  std::vector<Behaviour*> open;
  for (Behaviour& node : behaviours) {
    for (const Behaviour* operand : node.operands) users[operand->number].push_back(&node);
    if (node.process != nullptr) users[node.process->body->number].push_back(&node);
    const bool is_parallel =
        node.kind == Behaviour::kParallel || node.kind == Behaviour::kGateParallel;
    if (is_parallel && (node.meets_on_all || !node.gates.empty())) open.push_back(&node);
  }
  while (!open.empty()) {
    Behaviour& node = *open.back();
    open.pop_back();
    if (!node.tells_gates_apart) std::ranges::copy(users[node.number], std::back_inserter(open));
    node.tells_gates_apart = true;
  }
}

}  // namespace

std::unique_ptr<Program> read_program(const Source& source, ReadContext& context) {
  auto program = std::make_unique<Program>();
  Specification& specification = program->specification;
  Parser(specification, source, context).read_specification();
  std::vector<TypeDefinition> types =
      library_types(specification.library, specification.library_place);
  std::ranges::move(specification.globals.types, std::back_inserter(types));
  specification.globals.types = std::move(types);

  const Scope& globals = open_block(*program, specification.globals, nullptr, context);
  Process& whole = specification.processes.front();
  check_heading(whole, globals, program->algebra);
  check_process(*program, whole, globals, context);
  for (Process* process : specification.globals.processes)
    check_process(*program, *process, globals, context);
  program->algebra.orient_equations();
  mark_compositions(specification.behaviours);
  return program;
}

}  // namespace statewave::lotos
