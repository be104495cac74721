#include "compiler/b/compile.hpp"

#include "compiler/b/flat/evaluator.hpp"
#include "compiler/b/flat/observer.hpp"
#include "compiler/b/flat/slots.hpp"
#include "compiler/b/flat/start.hpp"
#include "compiler/b/guide/compose.hpp"
#include "compiler/process/terms.hpp"

namespace statewave::b {

Network compile(const Source& source, ReadContext& context) {
  auto compiled = std::make_unique<CompiledModel>(CompiledModel{elaborate(source, context)});
  Model& model = *compiled->model;
  const Constants constants = solve_constants(model, context);
  hoist_guards(model);
  if (!context.companions.empty()) add_guide(model, context.read(context.companions[0]), context);

  Network network;
  network.hidden_label = process::kHiddenLabel;
  Start start{{}, constants.faults};
  if (!constants.solutions.empty()) {
    compiled->store = choose_slots(model, constants.varying, context);
    Compiler compiler(model, compiled->store, context);
    start = initialise(model, compiler, constants);
    if (const std::optional<Undefined>& ignored = compiler.frame().ignored) {
      compiled->ignored = ignored->node->place;
    }
    compiled->flat = compile_program(model, compiler, context.settings.flatten);
    compiled->whole = compile_program(model, compiler, false);
    compiled->cell_count = compiler.cell_count();
  }
  compiled->checks = list_checks(model, context.settings, start.faults);
  network.checks = compiled->checks.list;
  network.slots = compiled->store.describe_slots();
  network.initial_states = std::move(start.states);
  network.observer = make_observer(model, compiled->store, context);
  if (context.settings.check_ltl_assertions)
    network.ltl_assertions = list_ltl_assertions(model, context);
  network.evaluator = make_evaluator(std::move(compiled));
  return network;
}

void check_syntax(const Source& source, ReadContext& context) {
  const std::unique_ptr<Model> model = elaborate(source, context);
  if (context.companions.empty()) return;
  solve_constants(*model, context);  // A guide may name them.
  add_guide(*model, context.read(context.companions[0]), context);
}

std::vector<std::string> evaluate(const Source& source, const Source& formula,
                                  ReadContext& context) {
  const std::unique_ptr<Model> model = elaborate(source, context, &formula);
  const Node& query = *model->query;
  const auto refuse = [&](const std::vector<Frame::Fault>& faults) {
    if (!faults.empty()) model->place.fail(faults[0].detail);
  };
  const Constants constants = solve_constants(*model, context);
  Store store;
  if (!Analysis(*model, store)(query).closed()) {
    refuse(constants.faults);
    store = choose_slots(*model, constants.varying, context);
  }
  Compiler compiler(*model, store, context);
  const Start start = store.size() != 0 ? initialise(*model, compiler, constants) : Start{{{}}};
  refuse(start.faults);

  const Code code = compiler.value(query);
  Frame& frame = compiler.frame();
  Heap kept;
  const Type* type = query.type->kind == Type::kPredicate ? model->types.boolean() : query.type;
  const Type* set = model->types.set(type);
  SetBuilder values(kept, set);
  try {
    for (const Valuation& state : start.states) {
      frame.enter(&state);
      values.add(copy(kept.arena, type, code(frame)));
    }
  } catch (const Undefined& undefined) {
    undefined.node->place.fail("this is undefined: " + undefined.reason);
  } catch (const GiveUp& obstacle) {
    query.place.fail(obstacle.reason);
  }
  std::vector<std::string> texts;
  for_members(set, values.finish(), [&](Value value) { texts.push_back(show(type, value)); });
  return texts;
}

}  // namespace statewave::b
