// Closures, the steps of actions, and how both are shown.
#include "compiler/lotos/interpreter.hpp"

#include <fmt/core.h>

#include "compiler/limits.hpp"
#include "compiler/lotos/overloads.hpp"
#include "compiler/lotos/parser.hpp"
#include "compiler/network/network.hpp"
#include "compiler/syntax/stack.hpp"

namespace statewave::lotos {
namespace {

using process::Kind;
using process::Offer;

constexpr std::size_t kShownInState = 80;
constexpr std::size_t kItemsShown = 16;

}  // namespace

Interpreter::Interpreter(std::unique_ptr<Program> program, ReadContext& context)
    : program_(std::move(program)),
      context_(context),
      rewriter_(program_->algebra, [&context] { context.poll(); }),
      domains_(*program_, rewriter_, context),
      terms_(*this),
      latest_(program_->whole().body) {}

Value Interpreter::evaluate(Source text, std::optional<u32> sort) {
  Expression expression =
      Parser(program_->specification, std::move(text), context_).read_expression();
  const Overloads::Variables none;
  Overloads({.algebra = program_->algebra,
             .scope = program_->scopes[1],
             .variables = none,
             .has_numerals = true})
      .resolve(expression, sort);
  return rewriter_.evaluate(expression, {});
}

Term Interpreter::start(const Process& process, const std::vector<Value>& arguments) {
  Frame frame;
  for (const Gate& gate : process.gates) frame.push_back(gates_.visible(gate.name.text));
  frame.insert(frame.end(), arguments.begin(), arguments.end());
  frame.resize(process.frame_size);
  const Term term = term_of(*process.body, frame);
  instances_.try_emplace(term, Instance{&process, frame});
  return term;
}

u32 Interpreter::closure_of(const Behaviour& node, const Frame& frame) {
  std::vector<u32> key{node.number};
  key.reserve(1 + node.free_gates.size() + node.free_variables.size());
  for (const u32 index : node.free_gates) key.push_back(frame[index]);
  for (const Variable* variable : node.free_variables) key.push_back(frame[variable->index]);
  return closures_.intern(key);
}

const Behaviour& Interpreter::node_of(u32 closure) const {
  return program_->specification.behaviours[closures_[closure][0]];
}

Frame Interpreter::frame_of(u32 closure) const {
  const Behaviour& node = node_of(closure);
  Frame frame(node.owner->frame_size);
  auto item = closures_[closure].begin();
  for (const u32 index : node.free_gates) frame[index] = *++item;
  for (const Variable* variable : node.free_variables) frame[variable->index] = *++item;
  return frame;
}

Term Interpreter::term_of(const Behaviour& node, const Frame& frame) {
  return terms_.start(terms_.make(Kind::kDeferred, closure_of(node, frame)));
}

process::Steps Interpreter::offer(u32 closure) {
  const Behaviour& node = node_of(closure);
  const Frame frame = frame_of(closure);
  if (node.kind == Behaviour::kInternal)
    return {{process::kTau, term_of(*node.operands[0], frame)}};
  // The condition of an action without open offers may keep them defined.
  const bool is_open = !node.variables.empty();
  if (!is_open && node.condition && !rewriter_.holds(*node.condition, frame)) return {};
  std::vector<Offer> offers;
  for (const Expression& value : node.values) {
    if (value.kind == Expression::kOpen) {
      offers.push_back(
          {value.sort, domains_.domain_of(node.variables[value.index], frame), Offer::kOpen});
      continue;
    }
    const u32 size = rewriter_.size_of(
        offers.emplace_back(Offer{value.sort, rewriter_.evaluate(value, frame)}).value);
    if (size > limits::kLabelSymbols)
      value.place.fail(fmt::format("this value has more than {} symbols", limits::kLabelSymbols));
    label_symbols_ += size;
  }
  if (node.kind == Behaviour::kExit) return {{event_of(kExitGate, offers), process::Terms::kStop}};
  return {{event_of(frame[node.gates[0].index], offers),
           is_open ? terms_.make(Kind::kAwaiting, closure) : term_of(*node.operands[0], frame)}};
}

// A condition that cannot be computed is an error only if all partners agree to the event.
std::optional<Term> Interpreter::accept(u32 closure, Event event) try {
  const Behaviour& node = node_of(closure);
  Frame frame = frame_of(closure);
  const std::vector<Offer> offers = offers_of(event);
  for (std::size_t i = 0; i < offers.size(); ++i) {
    if (node.kind == Behaviour::kAccept) {
      frame[node.variables[i].index] = offers[i].value;
    } else if (node.values[i].kind == Expression::kOpen) {
      frame[node.variables[node.values[i].index].index] = offers[i].value;
    }
  }
  if (node.condition && !rewriter_.holds(*node.condition, frame)) return std::nullopt;
  return term_of(*node.operands[0], frame);
} catch (const InputError& error) {
  const auto [entry, is_new] = errors_.try_emplace({closure, event});
  if (is_new) entry->second = terms_.error(error);
  return entry->second;
}

const std::vector<Event>& Interpreter::images(u32 relation, Event event) {
  std::vector<Event>& found = images_[{relation, event}];
  if (found.empty()) found = {event_of(gates_.renamed(relation, gate_of(event)), offers_of(event))};
  return found;
}

std::string Interpreter::show_event(Event event) {
  std::string text = gates_.name_of(gate_of(event));
  for (const Offer& offer : offers_of(event)) {
    text += offer.mode == Offer::kOpen ? " ?" + program_->algebra.name_of(offer.sort)
                                       : " !" + rewriter_.show(offer.value);
  }
  return text;
}

std::string Interpreter::show_closure(u32 closure) {
  const Behaviour& node = node_of(closure);
  const Frame frame = frame_of(closure);
  std::vector<std::string> parts{node.place.text(kShownInState) +
                                 fmt::format(" (line {})", node.place.line_number())};
  for (const Variable* variable : node.free_variables) {
    parts.push_back(variable->name.place.text() + " = " +
                    rewriter_.show(frame[variable->index], kShownInState));
  }
  return list_some(parts, kItemsShown);
}

// The values tell instances apart if there are any, and else the gates if they are not its own.
std::string Interpreter::name_of(Term term) {
  const auto found = instances_.find(term);
  if (found == instances_.end()) return "";
  const auto& [process, frame] = found->second;
  std::vector<std::string> parts;
  parts.reserve(process->parameters.size());
  for (const Variable& parameter : process->parameters)
    parts.push_back(rewriter_.show(frame[parameter.index], kShownInState));
  const std::string name = process->name.place.text();
  if (!parts.empty()) return fmt::format("{} ({})", name, list_some(parts, kItemsShown));
  bool has_own_gates = true;
  for (const Gate& gate : process->gates) {
    has_own_gates &= parts.emplace_back(gates_.name_of(frame[gate.index])) == gate.name.text;
  }
  return has_own_gates ? name : fmt::format("{} [{}]", name, list_some(parts, kItemsShown));
}

void Interpreter::poll() {
  if (++ticks_ % 4096 == 0) context_.poll();
  if (stack_is_low()) {
    latest_->place.fail(
        "the behaviour is nested too deeply; it may recurse without end, or through a parallel "
        "operator or the left side of '>>' or '[>'");
  }
}

u64 Interpreter::work() {
  return (ticks_ + (rewriter_.steps() + label_symbols_) / 2) / 8;
}

}  // namespace statewave::lotos
