// Specifications, libraries, processes and types.
#include <algorithm>
#include <cctype>
#include <utility>

#include "compiler/limits.hpp"
#include "compiler/lotos/library.hpp"
#include "compiler/lotos/parser.hpp"

namespace statewave::lotos {

Parser::Parser(Specification& specification, Source source, ReadContext& context)
    : specification_(specification),
      context_(context),
      source_(specification.sources.emplace_back(std::move(source))),
      words_(source_) {}

void Parser::read_specification() {
  words_.expect("specification");
  Process& whole = specification_.processes.emplace_back();
  heading(whole);
  definitions(specification_.globals);
  if (!words_.accept("behavior")) words_.expect("behaviour");
  whole.body = behaviour();
  local_definitions(whole);
  words_.expect("endspec");
  if (words_.peek().kind != Word::kEnd) words_.fail_expected("the end of the file");
}

void Parser::heading(Process& process) {
  process.name = name("a name");
  if (words_.accept("[")) {
    process.gates = gates();
    words_.expect("]");
  }
  if (words_.accept("(")) {
    process.parameters = declarations();
    words_.expect(")");
  }
  words_.expect(":");
  if (words_.accept("noexit")) return;
  if (!words_.accept("exit")) words_.fail_expected("'exit' or 'noexit'");
  process.exit_sorts.emplace();
  if (words_.accept("(")) {
    process.exit_sorts = names("a sort");
    words_.expect(")");
  }
}

void Parser::local_definitions(Process& process) {
  if (!words_.accept("where")) return;
  const std::set<std::filesystem::path> outer = included_;
  definitions(process.block);
  included_ = outer;
}

void Parser::definitions(Block& block) {
  const Nesting nesting(block_depth_, limits::kNesting, words_.peek().place);
  for (;; context_.poll()) {
    if (words_.accept("type")) {
      block.types.push_back(type());
    } else if (words_.accept("library")) {
      for (const Name& library : names("the name of a library")) include(library, block);
      words_.expect("endlib");
    } else if (words_.accept("process")) {
      Process& process = specification_.processes.emplace_back();
      block.processes.push_back(&process);
      heading(process);
      words_.expect(":=");
      process.body = behaviour();
      local_definitions(process);
      words_.expect("endproc");
    } else {
      return;
    }
  }
}

void Parser::include(const Name& library, Block& block) {
  if (const Specification::Library built_in = library_named(library.text);
      built_in != Specification::kNoLibrary) {
    specification_.library = std::max(specification_.library, built_in);
    specification_.library_place = library.place;
    return;
  }
  std::string small = library.text;
  for (char& letter : small) letter = static_cast<char>(std::tolower(letter));
  const std::filesystem::path path =
      context_.find(source_, library.place.begin,
                    {library.place.text() + ".lib", library.text + ".lib", small + ".lib"});
  if (!included_.insert(weakly_canonical(path)).second) return;
  Parser inner(specification_, context_.read(path), context_);
  inner.block_depth_ = block_depth_;
  inner.included_ = std::move(included_);
  inner.definitions(block);
  if (inner.words_.peek().kind != Word::kEnd)
    inner.words_.fail_expected("'type', 'process' or 'library'");
  included_ = std::move(inner.included_);
}

TypeDefinition Parser::type() {
  TypeDefinition type{name("the name of a type")};
  words_.expect("is");
  if (words_.peek().kind == Word::kName) type.imports = names("the name of a type");
  if (!type.imports.empty() && words_.accept("renamedby")) {
    type.kind = TypeDefinition::kRenamed;
    replacements(type);
  } else if (!type.imports.empty() && words_.accept("actualizedby")) {
    type.kind = TypeDefinition::kActualised;
    type.actuals = names("the name of a type");
    if (words_.accept("using")) replacements(type);
  }
  while (type.kind == TypeDefinition::kPlain && !words_.at("endtype")) {
    const bool is_formal = words_.peek().text.starts_with("FORMAL");
    if (words_.accept("sorts") || words_.accept("formalsorts")) {
      sorts(type, is_formal);
    } else if (words_.accept("opns") || words_.accept("formalopns")) {
      operations(type, is_formal);
    } else if (words_.accept("eqns") || words_.accept("formaleqns")) {
      equations(type, is_formal);
    } else {
      words_.fail_expected("'sorts', 'opns', 'eqns' or 'endtype'");
    }
  }
  words_.expect("endtype");
  return type;
}

void Parser::replacements(TypeDefinition& type) {
  for (const bool of_sorts : {true, false}) {
    if (!words_.accept(of_sorts ? "sortnames" : "opnnames")) continue;
    const auto item = [&] { return of_sorts ? name("a sort") : operation_name().name; };
    do {
      Name new_name = item();
      words_.expect("for");
      (of_sorts ? type.sort_names : type.operation_names).push_back({std::move(new_name), item()});
    } while (words_.accept(",") || at_operation());
  }
}

void Parser::sorts(TypeDefinition& type, bool is_formal) {
  do {
    Name sort = name("a sort");
    type.sorts.push_back({std::move(sort), words_.notes(), is_formal});
  } while (words_.accept(","));
}

OperationDeclaration Parser::operation_name() {
  OperationDeclaration operation{.is_infix = words_.accept("_")};
  if (!at_operation()) words_.fail_expected("the name of an operation");
  const Word& word = words_.next();
  operation.name = {word.text, word.place};
  if (operation.is_infix) {
    words_.expect("_");
  } else if (word.text.size() > 2 && word.text.starts_with('_') && word.text.ends_with('_')) {
    operation.is_infix = true;
    operation.name.text = word.text.substr(1, word.text.size() - 2);
  }
  return operation;
}

void Parser::operations(TypeDefinition& type, bool is_formal) {
  do {
    const std::size_t first = type.operations.size();
    do {
      OperationDeclaration& operation = type.operations.emplace_back(operation_name());
      operation.notes = words_.notes();
    } while (words_.accept(","));
    words_.expect(":");
    const std::vector<Name> arguments = words_.at("->") ? std::vector<Name>() : names("a sort");
    words_.expect("->");
    const Name result = name("a sort");
    for (std::size_t i = first; i < type.operations.size(); ++i) {
      OperationDeclaration& operation = type.operations[i];
      if (operation.is_infix && arguments.size() != 2)
        operation.name.place.fail("an infix operation takes two arguments");
      operation.is_formal = is_formal;
      operation.arguments = arguments;
      operation.result = result;
    }
  } while (at_operation());
}

void Parser::equations(TypeDefinition& type, bool is_formal) {
  std::vector<Variable> shared;
  const auto add_variables = [this](std::vector<Variable>& variables) {
    while (words_.accept("forall"))
      std::ranges::move(declarations(), std::back_inserter(variables));
  };
  do {
    add_variables(shared);
    words_.expect("ofsort");
    EquationGroup group{name("a sort"), shared, {}, is_formal};
    add_variables(group.variables);
    do {
      group.equations.push_back(equation());
    } while (words_.accept(";") && (at_operation() || words_.at("(")));
    type.groups.push_back(std::move(group));
  } while (words_.at("ofsort") || words_.at("forall"));
}

Equation Parser::equation() {
  std::vector<Expression> premises;
  do {
    premises.push_back(condition());
  } while (words_.accept(","));
  if (premises.size() > 1 || words_.at("=>")) {
    words_.expect("=>");
    premises.push_back(condition());
  }
  Expression last = std::move(premises.back());
  premises.pop_back();
  if (last.is_implied) words_.fail_expected("'='");
  return {std::move(premises), std::move(last.operands[0]), std::move(last.operands[1])};
}

}  // namespace statewave::lotos
