#include "compiler/lotos/components.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/limits.hpp"
#include "compiler/lotos/interpreter.hpp"

namespace statewave::lotos {
namespace {

const Process& process_of(const Program& program, const Call& call) {
  if (call.process.empty()) return program.whole();
  for (const Scope* scope = &program.scopes[1]; scope != nullptr; scope = scope->outer) {
    if (const auto found = scope->processes.find(capitals(call.process));
        found != scope->processes.end())
      return *found->second;
  }
  call.place.fail(
      fmt::format("the specification has no process {} at its top level", in_quotes(call.process)));
}

std::vector<Value> arguments_of(Interpreter& interpreter, const Process& process,
                                const Call& call) {
  if (call.arguments.size() != process.parameters.size() ||
      (!call.gates.empty() && call.gates.size() != process.gates.size())) {
    call.place.fail(fmt::format(
        "{} takes {} gates and {} values, and gets {} and {}", process.name.quoted(),
        process.gates.size(), process.parameters.size(), call.gates.size(), call.arguments.size()));
  }
  std::vector<Value> values;
  for (const std::string& text : call.arguments) try {
      values.push_back(
          interpreter.evaluate({"argument", text}, process.parameters[values.size()].sort));
    } catch (const InputError& error) {
      call.place.fail(fmt::format("in the argument {}: {}", in_quotes(text), error.what()));
    }
  return values;
}

}  // namespace

Components::Components(const Source& source, ReadContext& context)
    : interpreter_(std::make_shared<Interpreter>(read_program(source, context), context)) {}

bool Components::may_exit(const Call& call) const {
  return process_of(interpreter_->program(), call).functionality.has_value();
}

lts::Automaton Components::list(const Call& call) {
  const Process& process = process_of(interpreter_->program(), call);
  process::Terms& terms = interpreter_->terms();
  std::map<std::string, std::string> actual;
  for (std::size_t i = 0; i < call.gates.size() && i < process.gates.size(); ++i)
    actual[process.gates[i].name.text] = capitals(call.gates[i]);

  lts::Automaton automaton;
  std::unordered_map<Event, u32> labels;
  const auto label_of = [&](Event event) {
    const auto [entry, is_new] = labels.try_emplace(event);
    if (!is_new) return entry->second;
    std::string text = terms.show_event(event);
    if (const auto found = actual.find(text.substr(0, text.find(' '))); found != actual.end())
      text.replace(0, found->first.size(), found->second);
    return entry->second = automaton.labels.intern(text);
  };
  const Term first = interpreter_->start(process, arguments_of(*interpreter_, process, call));
  Numbering<Term> states;
  states.intern(terms.make(process::Kind::kClosed, 0, first));
  for (u32 state = 0; state < states.size(); ++state) {
    for (const process::Step& step : terms.steps(states[state])) {
      automaton.edges.push_back({state, label_of(step.event), states.intern(step.target)});
    }
    if (states.size() > limits::kAutomatonStates ||
        automaton.edges.size() > limits::kAutomatonEdges) {
      call.place.fail(
          fmt::format("on its own, this component passes the limit of {} states or {} transitions",
                      limits::kAutomatonStates, limits::kAutomatonEdges));
    }
  }
  automaton.states = states.size();
  return automaton;
}

}  // namespace statewave::lotos
