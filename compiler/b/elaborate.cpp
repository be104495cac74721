#include <fmt/core.h>

#include <algorithm>

#include "compiler/b/instances.hpp"

namespace statewave::b {
namespace {

constexpr i64 kUsualSetSize = 2;
constexpr i64 kUsualMinint = -1;
constexpr i64 kUsualMaxint = 3;

// The first use of a variable for which `test` holds.
template <class Test>
const Node* find_variable(const Node& root, Test test) {
  const Node* found = nullptr;
  visit(root, [&](const Node& node) {
    if (found == nullptr && node.op == Op::kSymbol && node.symbol->kind == Symbol::kVariable &&
        test(node.symbol)) {
      found = &node;
    }
  });
  return found;
}

// Merges the instances that the main machine still refers to.
class Merger {
 public:
  Merger(Model& model, ReadContext& context) : model_(model), context_(context) {}

  void merge(const Instance& main) {
    model_.assertions = main.assertions;
    add(main, true);
    model_.initialisation = model_.at(model_.place).make(Op::kInOrder, nullptr, steps_);
    model_.operations = main.operations;
    model_.scope = main.surroundings.names;

    const auto has_vanished = [this](const Node* node) { return find_vanished(*node) != nullptr; };
    std::erase_if(model_.invariant, has_vanished);
    for (const Node*& assertion : model_.assertions) {
      Nodes conjuncts = conjuncts_of(*assertion);
      if (const Node* use = find_vanished(*assertion)) {
        context_.warn(
            *use->place.source, use->place.begin,
            fmt::format(
                "{} is not part of the refinement, so what an assertion says of it is not checked",
                in_quotes(use->symbol->name)));
      }
      std::erase_if(conjuncts, has_vanished);
      assertion = model_.at(assertion->place).all(conjuncts);
    }
    for (Operation& operation : model_.operations) {
      std::erase_if(operation.guards, has_vanished);
      refuse_vanished(operation.body);
    }
    refuse_vanished(model_.initialisation);
    for (const Node* property : model_.properties) {
      if (const Node* use = find_variable(*property, [](const Symbol*) { return true; })) {
        use->place.fail("constants cannot depend on the variable " + in_quotes(use->symbol->name));
      }
    }
  }

  void refuse_vanished(const Node* node) const {
    if (const Node* use = node != nullptr ? find_vanished(*node) : nullptr) {
      use->place.fail(fmt::format("the variable {} is not part of the refinement that is explored",
                                  in_quotes(use->symbol->name)));
    }
  }

 private:
  [[nodiscard]] const Node* find_vanished(const Node& node) const {
    return find_variable(node, [this](const Symbol* symbol) { return !live_.contains(symbol); });
  }

  void add(const Instance& instance, bool is_main) {
    if (!added_.insert(&instance).second) return;
    for (const Instance* other : instance.seen) add(*other, false);
    for (const Instance* other : instance.included) add(*other, false);
    for (const Symbol* variable : instance.variables) {
      if (!names_.insert(variable->name).second) {
        variable->place.fail(in_quotes(variable->name) + " is declared twice");
      }
      live_.insert(variable);
      model_.variables.push_back(variable);
    }
    append(model_.invariant, instance.invariant);
    if (!is_main) append(model_.assertions, instance.assertions);
    if (instance.initialisation != nullptr) steps_.push_back(instance.initialisation);
  }

  Model& model_;
  ReadContext& context_;
  std::set<const Instance*> added_;
  std::set<const Symbol*> live_;
  std::set<std::string_view> names_;
  Nodes steps_;
};

// The value takes the place of the constant's own equation.
void define(Model& model, Typer& typer, const std::string& name, const Node& text) {
  const auto found = std::ranges::find(model.constants, name, &Symbol::name);
  if (found == model.constants.end()) {
    text.place.fail(fmt::format("the model has no constant or definition {}", in_quotes(name)));
  }
  const auto own = std::ranges::find_if(model.properties, [&](const Node* property) {
    return property->op == Op::kEqual &&
           ((*property)[0].symbol == *found ||
            ((*property)[1].symbol == *found && (*property)[0].op == Op::kValue));
  });
  if (own != model.properties.end()) model.properties.erase(own);
  const Terms terms = model.at(text.place);
  model.properties.insert(
      model.properties.begin(),
      terms.test(Op::kEqual, {terms.use(*found), typer.typed(text, (*found)->type)}));
}

const Node* goal_text(Model& model, Files& files, const Machine& main, const std::string& given) {
  if (!given.empty()) return files.formula(Source("--goal", given), main);
  const Node* text = parse_definition(model, main, "GOAL");
  if (text == nullptr) model.place.fail("--goal needs a predicate, since this defines no GOAL");
  return text;
}

}  // namespace

std::unique_ptr<Model> elaborate(const Source& source, ReadContext& context, const Source* query) {
  auto owner = std::make_unique<Model>();
  Model& model = *owner;
  const ReadSettings& settings = context.settings;
  Files files(model, context);
  const Machine& main = files.read(source);
  model.place = main.name->place;
  const auto setting = [&](const std::optional<i64>& given, std::string_view name, i64 usual) {
    return given ? *given : preference(model, main, name).value_or(usual);
  };

  model.main = &main;
  model.minint = setting(settings.minint, "SET_PREF_MININT", kUsualMinint);
  model.maxint = setting(settings.maxint, "SET_PREF_MAXINT", kUsualMaxint);
  Typer typer(model, model.minint, model.maxint);
  Instances instances(model, files, typer);
  const Instance& instance = instances.load_main(main);
  typer.enter(instance.surroundings);
  for (const auto& [name, value] : files.unused_defines()) {
    define(model, typer, name, *files.formula(value, main));
  }
  if (settings.goal) model.goal = typer.predicate(*goal_text(model, files, main, *settings.goal));
  if (query != nullptr) model.query = typer.formula(*files.formula(*query, main));
  typer.finish();

  Merger merger(model, context);
  merger.merge(instance);
  merger.refuse_vanished(model.goal);
  merger.refuse_vanished(model.query);
  size_deferred_sets(model, main, instances.deferred_sets(),
                     setting(settings.set_size, "SET_PREF_DEFAULT_SETSIZE", kUsualSetSize));
  model.types.settle(model.tree);
  if (main.refines != nullptr && query == nullptr) {
    context.warn(*main.refines->place.source, main.refines->place.begin,
                 fmt::format("this is explored alone, which does not check that it refines {}",
                             in_quotes(main.refines->name)));
  }
  return owner;
}

}  // namespace statewave::b
