// Statements, and the whole pieces of code that a coder is asked for.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/rebeca/coder.hpp"
#include "compiler/rebeca/machine.hpp"
#include "compiler/syntax/lexer.hpp"

namespace statewave::rebeca {

// The code is dropped afterwards.
std::vector<Cell> Coder::run_from(u32 entry, const Node& at, u32 cells) {
  emit(at, Instruction::kReturn, cells);
  Machine machine(program(), nullptr, bench_.context.poll);
  if (machine.run({.entry = entry}) != Machine::kDone)
    machine.last().place.fail(machine.describe_trouble());
  program().code.resize(entry);
  return {machine.result().begin(), machine.result().end()};
}

std::vector<Cell> Coder::compute(const Node& node, const Type& wanted) {
  const u32 entry = here();
  value_as(node, wanted);
  return run_from(entry, node, wanted.cells());
}

Cell Coder::constant_integer(Workbench& bench, const Node& node) {
  Coder coder(bench, kConstant);
  const u32 entry = coder.here();
  coder.integer(node);
  return coder.run_from(entry, node, 1).front();
}

std::pair<u32, std::vector<Cell>> Coder::compute_call(const Node& name,
                                                      std::span<const Node> arguments,
                                                      const std::vector<u32>& candidates) {
  const u32 entry = here();
  const u32 method = pass_arguments(name, arguments, candidates);
  return {method,
          run_from(entry, name, program().signatures[program().methods[method].signature].cells)};
}

Query Coder::compile_query(const Node& node) {
  const u32 entry = here();
  const Type type = value(node);
  emit(node, Instruction::kReturn, type.cells());
  program().methods.push_back({.place = node.place, .result = type, .entry = entry});
  return {static_cast<u32>(program().methods.size() - 1),
          type,
          node.place,
          {ranges_.begin(), ranges_.end()}};
}

void Coder::compile_method(u32 owner, u32 method, const MethodText& text) {
  owner_ = owner;
  method_ = program().methods[method];
  method_.entry = here();
  for (std::size_t i = 0; i < text.parameters.size(); ++i)
    declare(text.parameters[i], program().signatures[method_.signature].parameters[i]);
  statement(text.body);
  emit(text.body, Instruction::kZeros, method_.result.cells());
  emit(text.body, Instruction::kReturn, method_.result.cells());
  program().methods[method] = method_;
  const u32 parent = program().classes[owner].parent;
  if (method_.role == Role::kConstructor && !calls_parent_ && parent != kNobody &&
      !program().classes[parent].constructors.empty()) {
    bench_.context.warn(*method_.place.source, method_.place.begin,
                        fmt::format("the constructor of '{}' runs only if 'super' calls it",
                                    program().classes[parent].name));
  }
}

void Coder::statement(const Node& node) {
  switch (node.kind) {
    case Node::kNone:
      return;
    case Node::kBlock:
      return scoped(node.items);
    case Node::kDeclaration:
      for (const Node& variable : node.items) declaration(variable);
      return;
    case Node::kIf:
      return branches(node);
    case Node::kLoop:
      return loop(node);
    case Node::kSwitch:
      return switch_block(node);
    case Node::kReturn:
    case Node::kBreak:
    case Node::kContinue:
      return leave(node);
    default:
      if (const u32 cells = value(node).cells(); cells != 0) emit(node, Instruction::kSlide, cells);
  }
}

void Coder::close_scope(std::size_t size) {
  lost_.erase(lost_.lower_bound(size), lost_.end());
  for (; locals_.size() > size; locals_.pop_back())
    local_places_.erase(std::prev(local_places_.upper_bound(locals_.back().variable.name)));
}

void Coder::scoped(std::span<const Node> nodes) {
  const std::size_t outer = std::exchange(scope_start_, locals_.size());
  for (const Node& node : nodes) statement(node);
  close_scope(std::exchange(scope_start_, outer));
}

void Coder::declaration(const Node& variable) {
  const Type type = type_named(bench_, variable[0]);
  if (variable[1]) {
    value_as(variable[1], type);
  } else {
    emit(variable, Instruction::kZeros, type.cells());
  }
  emit(variable, Instruction::kLocal, 0, declare(variable, type).offset);
  locals_.back().is_assigned = locals_.back().is_initialised = static_cast<bool>(variable[1]);
  emit(variable, Instruction::kStore, static_cast<u32>(Space::kFrame), type.cells());
  emit(variable, Instruction::kSlide, type.cells());
}

// A delay in one branch costs the locals of the others nothing.
void Coder::branches(const Node& node) {
  std::vector<u32> exits;
  std::set<std::size_t> lost;
  const auto branch = [&](const Node& body) {
    std::set<std::size_t> before = lost_;
    scoped({&body, 1});
    lost.merge(lost_);
    lost_ = std::move(before);
  };
  std::size_t i = 0;
  for (; i + 1 < node.items.size(); i += 2) {
    value_as(node[i], {Type::kBoolean});
    const u32 skip = emit(node, Instruction::kJumpUnless);
    branch(node[i + 1]);
    exits.push_back(emit(node, Instruction::kJump));
    land(skip);
  }
  if (i < node.items.size()) branch(node[i]);
  lost_.merge(lost);
  land_all(exits);
}

void Coder::loop(const Node& node) {
  const std::size_t outer = std::exchange(scope_start_, locals_.size());
  statement(node[0]);
  const u32 start = here();
  const u32 delays = delays_;
  exits_.push_back({true});
  if (node[1]) {
    value_as(node[1], {Type::kBoolean});
    exits_.back().breaks.push_back(emit(node, Instruction::kJumpUnless));
  }
  scoped({&node[3], 1});
  land_all(exits_.back().continues);
  statement(node[2]);
  emit(node, Instruction::kJump, start);
  land_all(exits_.back().breaks);
  exits_.pop_back();
  for (std::size_t i = 0; delays_ != delays && i < locals_.size(); ++i) {
    const Node* use = locals_[i].last_use;
    if (locals_[i].is_assigned && use != nullptr && use->place.begin >= node.place.begin)
      complain_of_loss(locals_[i], *use);
  }
  close_scope(std::exchange(scope_start_, outer));
}

void Coder::switch_block(const Node& node) {
  integer(node[0]);
  std::map<const Node*, u32> jumps;
  std::set<Cell> values;
  const Node* fallback = nullptr;
  for (const Node& item : node.items) {
    if (item.kind != Node::kCase) continue;
    const Cell label = item[0] ? constant_integer(bench_, item[0]) : kLastPriority;
    if (!values.insert(label).second) item.place.fail("this label is given twice");
    if (item[0]) jumps[&item] = emit(item, Instruction::kCase, 0, label);
    if (!item[0]) fallback = &item;
  }
  emit(node, Instruction::kSlide, 1);
  exits_.push_back({false});
  jumps[fallback] = emit(node, Instruction::kJump);
  if (fallback == nullptr) exits_.back().breaks.push_back(jumps[fallback]);
  const std::size_t outer = std::exchange(scope_start_, locals_.size());
  for (const Node& item : std::span(node.items).subspan(1)) {
    item.kind == Node::kCase ? land(jumps[&item]) : statement(item);
  }
  close_scope(std::exchange(scope_start_, outer));
  land_all(exits_.back().breaks);
  exits_.pop_back();
}

void Coder::leave(const Node& node) {
  if (node.kind == Node::kReturn) {
    if (static_cast<bool>(node[0]) != (method_.result.kind != Type::kVoid))
      node.place.fail(node[0] ? "this method returns no value" : "this method must return a value");
    if (node[0]) value_as(node[0], method_.result);
    emit(node, Instruction::kReturn, method_.result.cells());
    return;
  }
  const bool is_break = node.kind == Node::kBreak;
  const auto exits = std::find_if(exits_.rbegin(), exits_.rend(),
                                  [&](const Exits& around) { return is_break || around.is_loop; });
  if (exits == exits_.rend()) node.place.fail("there is no loop around this");
  (is_break ? exits->breaks : exits->continues).push_back(emit(node, Instruction::kJump));
}

}  // namespace statewave::rebeca
