// From a behaviour to its term.
#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "compiler/limits.hpp"
#include "compiler/lotos/interpreter.hpp"

namespace statewave::lotos {

using process::Kind;

Term Interpreter::resolve(u32 closure) {
  const Behaviour& node = node_of(closure);
  if (resolving_.empty()) unfoldings_ = 0;
  if (!resolving_.insert(closure).second) {
    node.place.fail(
        "this leads back to itself before any action, and not only through choices and guards");
  }
  struct Resolving {
    std::unordered_set<u32>& closures;
    u32 closure;

    ~Resolving() { closures.erase(closure); }
  } const resolving{resolving_, closure};

  Frame frame = frame_of(closure);
  if (node.kind == Behaviour::kCall) {
    count_unfolding(node);
    Frame inner = frame_of_call(node, frame);
    const Term term = instantiate(*node.process->body, inner);
    if (!instances_.contains(term))
      instances_.emplace(term, Instance{node.process, std::move(inner)});
    return term;
  }
  Alternatives found{.entered = {closure}};
  gather(node, frame, found);
  return terms_.choice(found.terms);
}

void Interpreter::count_unfolding(const Behaviour& node) {
  latest_ = &node;
  poll();
  if (++unfoldings_ <= limits::kUnfoldings) return;
  node.place.fail(fmt::format("more than {} calls and alternatives come before any action here",
                              limits::kUnfoldings));
}

void Interpreter::gather(const Behaviour& node, Frame& frame, Alternatives& found) {
  count_unfolding(node);
  switch (node.kind) {
    case Behaviour::kStop:
      return;
    case Behaviour::kGuard:
      if (node.condition && rewriter_.holds(*node.condition, frame))
        gather(*node.operands[0], frame, found);
      return;
    case Behaviour::kChoice:
      for (const Behaviour* operand : node.operands) gather(*operand, frame, found);
      return;
    case Behaviour::kLet:
      for (std::size_t i = 0; i < node.values.size(); ++i)
        frame[node.variables[i].index] = rewriter_.evaluate(node.values[i], frame);
      return gather(*node.operands[0], frame, found);
    case Behaviour::kValueChoice:
      return gather_values(node, frame, found);
    case Behaviour::kGateChoice:
      return for_each_gate(node, frame, [&] { enter(*node.operands[0], frame, found); });
    case Behaviour::kCall:
      return enter(*node.process->body, frame_of_call(node, frame), found);
    default:
      found.terms.push_back(operator_term(node, frame));
  }
}

void Interpreter::gather_values(const Behaviour& node, Frame& frame, Alternatives& found) {
  std::vector<const std::vector<u32>*> lists;
  lists.reserve(node.variables.size());
  for (const Variable& variable : node.variables)
    lists.push_back(&domains_.values_in(domains_.domain_of(variable, frame)));
  for_each_combination(lists, [&](const std::vector<u32>& values) {
    for (std::size_t i = 0; i < values.size(); ++i) frame[node.variables[i].index] = values[i];
    gather(*node.operands[0], frame, found);
  });
}

Frame Interpreter::frame_of_call(const Behaviour& call, const Frame& frame) {
  Frame inner;
  inner.reserve(call.process->frame_size);
  for (const Gate& gate : call.gates) inner.push_back(frame[gate.index]);
  for (const Expression& value : call.values) inner.push_back(rewriter_.evaluate(value, frame));
  inner.resize(call.process->frame_size);
  return inner;
}

void Interpreter::for_each_gate(const Behaviour& node, Frame& frame,
                                const std::function<void()>& see) {
  std::deque<std::vector<u32>> ranges;
  std::vector<const std::vector<u32>*> lists;
  for (const GateRange& range : node.ranges) {
    lists.push_back(&ranges.emplace_back());
    for (const Gate& gate : range.gates) ranges.back().push_back(frame[gate.index]);
  }
  for_each_combination(lists, [&](const std::vector<u32>& gates) {
    count_unfolding(node);
    for (std::size_t i = 0; i < gates.size(); ++i) frame[node.ranges[i].variable.index] = gates[i];
    see();
  });
}

// The standard renames the events of a body after they have happened. That differs from putting the
// gates in only where two become one that a composition tells apart. Gives the renaming for those.
std::vector<u32> Interpreter::separate_gates(const Behaviour& body, Frame& frame) {
  std::vector<u32> pairs;
  if (!body.tells_gates_apart) return pairs;
  std::vector<u32> in_use;
  in_use.reserve(body.free_gates.size());
  for (const u32 index : body.free_gates) in_use.push_back(frame[index]);
  std::unordered_set<u32> seen;
  for (const u32 index : body.free_gates) {
    const u32 gate = frame[index];
    if (seen.insert(gate).second) continue;
    frame[index] = in_use.emplace_back(gates_.fresh_alias(gate, in_use));
    pairs.insert(pairs.end(), {frame[index], gate});
  }
  return pairs;
}

Term Interpreter::instantiate(const Behaviour& body, Frame frame) {
  const std::vector<u32> pairs = separate_gates(body, frame);
  const Term term = term_of(body, frame);
  return pairs.empty() ? term : terms_.make(Kind::kRename, gates_.renaming_of(pairs), term);
}

// A body that is met again among the alternatives adds none.
void Interpreter::enter(const Behaviour& body, Frame frame, Alternatives& found) {
  if (!found.entered.insert(closure_of(body, frame)).second) return;
  if (Frame apart = frame; !separate_gates(body, apart).empty()) {
    found.terms.push_back(instantiate(body, std::move(frame)));
  } else {
    gather(body, frame, found);
  }
}

Term Interpreter::compose(const Behaviour& node, const Frame& frame,
                          const std::vector<Term>& operands) {
  std::vector<u32> gates{kExitGate};
  for (const Gate& gate : node.gates) gates.push_back(frame[gate.index]);
  const process::Meeting meeting{.first = node.meets_on_all ? Gates::kAll : gates_.set_of(gates)};
  Term all = operands.back();
  for (const Term operand : operands | std::views::reverse | std::views::drop(1))
    all = terms_.parallel(meeting, operand, all);
  return all;
}

Term Interpreter::operator_term(const Behaviour& node, Frame& frame) {
  const auto operand = [&](std::size_t place) { return term_of(*node.operands[place], frame); };
  switch (node.kind) {
    case Behaviour::kParallel:
      return compose(node, frame, {operand(0), operand(1)});
    case Behaviour::kGateParallel: {
      std::vector<Term> operands;
      for_each_gate(node, frame,
                    [&] { operands.push_back(instantiate(*node.operands[0], frame)); });
      return compose(node, frame, operands);
    }
    case Behaviour::kDisable: {
      const Term left = operand(0);
      return terms_.make(Kind::kInterrupt, process::kNoSet, left, operand(1));
    }
    case Behaviour::kEnable: {
      const Term rest = terms_.make(Kind::kAwaiting, closure_of(*node.operands[1], frame));
      return terms_.make(Kind::kSequence, 0, operand(0), rest);
    }
    case Behaviour::kHide: {
      std::vector<u32> in_use;
      in_use.reserve(node.free_gates.size());
      for (const u32 index : node.free_gates) in_use.push_back(frame[index]);
      std::vector<u32> hidden(node.gates.size());
      for (u32 i = 0; i < hidden.size(); ++i)
        hidden[i] = frame[node.gates[i].index] = gates_.fresh_hidden(node, i, in_use);
      return terms_.make(Kind::kHide, gates_.set_of(hidden), operand(0));
    }
    default:
      return terms_.make(Kind::kOffer, closure_of(node, frame));
  }
}

}  // namespace statewave::lotos
