#include "compiler/rebeca/compile.hpp"

#include "compiler/rebeca/elaborate.hpp"
#include "compiler/rebeca/evaluator.hpp"

namespace statewave::rebeca {
namespace {

std::shared_ptr<CompiledModel> read_files(const Source& source, ReadContext& context) {
  auto model = std::make_shared<CompiledModel>();
  elaborate(source, context, model->program);
  if (!context.companions.empty())
    model->properties =
        read_properties(context.read(context.companions[0]), context, model->program);
  return model;
}

std::vector<Check> list_checks(CompiledModel& model) {
  std::vector<Check> checks{{"no deadlock", "deadlock", Check::kStuck}};
  const auto add = [&](Failure failure, Check check) {
    model.checks.emplace(failure, checks.size());
    checks.push_back(std::move(check));
  };
  add(Failure::kOverflow, {"no queue overflow", "queue-overflow"});
  if (model.program.semantics != Semantics::kCore)
    add(Failure::kDeadline, {"no missed deadline", "deadline"});
  add(Failure::kAssertion, {"no fault in a server", "assertion"});
  add(Failure::kGaveUp, {"every step ends", "assertion", Check::kGivesUp});
  u32 number = 0;
  for (const Properties::Assertion& assertion : model.properties.assertions)
    checks.push_back({std::string(assertion.name.text), "assertion", Check::kFault, number++});
  return checks;
}

}  // namespace

Network compile(const Source& source, ReadContext& context) {
  const std::shared_ptr<CompiledModel> model = read_files(source, context);
  model->store = std::make_unique<Store>(model->program, context.settings.flatten);
  Network network;
  network.checks = list_checks(*model);
  const std::unique_ptr<Scheduler> scheduler = make_scheduler(*model->store, context.poll);
  const Steps& start = scheduler->start();
  for (const Steps::Mishap& mishap : start.mishaps)
    network.checks[model->checks.at(mishap.failure)].fails_at_start =
        "at the start, " + mishap.detail;
  for (const Steps::Move& move : start.moves) {
    Valuation& state = network.initial_states.emplace_back(model->store->parts.size());
    for (const SlotValue change : start.writes_of(move)) state[change.slot] = change.value;
    model->start_time = static_cast<u64>(move.duration);
  }
  network.slots = model->store->describe_slots();
  network.properties = model->properties.formulas;
  network.may_be_scouted = true;
  network.evaluator = make_evaluator(model);
  network.observer = make_observer(model, context);
  return network;
}

void check_syntax(const Source& source, ReadContext& context) {
  read_files(source, context);
}

}  // namespace statewave::rebeca
