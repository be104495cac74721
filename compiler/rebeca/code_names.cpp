// What names mean: types, variables, constants, rebecs and definitions.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/limits.hpp"
#include "compiler/rebeca/coder.hpp"
#include "compiler/syntax/lexer.hpp"

namespace statewave::rebeca {

Type Coder::type_named(Workbench& bench, const Node& node) {
  if (node.kind == Node::kIndex) {
    Type type = type_named(bench, node[0]);
    const Cell size = constant_integer(bench, node[1]);
    if (size < 1 || size * type.cells() > limits::kRebecValues)
      node[1].place.fail(fmt::format("an array must have 1 to {} values", limits::kRebecValues));
    type.sizes.push_back(static_cast<u32>(size));
    return type;
  }
  for (const Type::Kind kind :
       {Type::kBoolean, Type::kByte, Type::kShort, Type::kInt, Type::kFloat, Type::kDouble}) {
    if (bench.program.show_type({kind}) == node.text) return {kind};
  }
  const auto found = bench.program.class_numbers.find(node.text);
  if (found != bench.program.class_numbers.end()) return {Type::kRebec, found->second};
  if (node.text == "ReactiveClass") return {Type::kRebec};
  for (const std::string_view other : {"Timer", "string", "String", "char", "real", "ArrayList"}) {
    if (node.text == other) node.place.fail(fmt::format("the type '{}' is not supported", other));
  }
  node.place.fail("there is no type " + in_quotes(node.text));
}

std::optional<std::size_t> Coder::find_local(std::string_view name) const {
  const auto [first, end] = local_places_.equal_range(name);
  return first == end ? std::nullopt : std::optional(std::prev(end)->second);
}

// No cell of a frame serves twice, so a jump past a declaration finds a value of the right type.
const Variable& Coder::declare(const Node& variable, Type type) {
  if (find_local(variable.text) >= scope_start_)
    variable.place.fail(in_quotes(variable.text) + " is declared twice");
  const u32 offset = method_.frame;
  method_.frame += type.cells();
  if (method_.frame > limits::kRebecValues)
    variable.place.fail(fmt::format("the method has more than {} values", limits::kRebecValues));
  local_places_.emplace(variable.text, locals_.size());
  return locals_.emplace_back(Local{{variable.text, std::move(type), offset}}).variable;
}

void Coder::complain_of_loss(Local& local, const Node& use) {
  if (std::exchange(local.is_warned_of, true)) return;
  const std::string message = fmt::format(
      "what was assigned to '{}' does not survive a delay; use a state variable, or --semantics "
      "ftts",
      local.variable.name);
  if (local.is_initialised) use.place.fail(message);
  bench_.context.warn(*use.place.source, use.place.begin, message);
}

void Coder::note_time(const Node& node) {
  if (bench_.context.settings.semantics == "core")
    node.place.fail("this uses time, which --semantics core does not have");
  bench_.uses_time = true;
}

std::optional<Coder::Reference> Coder::find_variable(const Node& node, bool is_written) {
  if (const auto place = node.kind == Node::kName ? find_local(node.text) : std::nullopt) {
    Local& local = locals_[*place];
    if (lost_.contains(*place)) complain_of_loss(local, node);
    local.last_use = &node;
    local.is_assigned |= is_written;
    emit(node, Instruction::kLocal, 0, local.variable.offset);
    return Reference{Space::kFrame, local.variable.type};
  }
  const auto found = [&](const Record& record, Code code, Space space) -> std::optional<Reference> {
    const Variable* variable = record.find(node.text);
    if (variable == nullptr) return std::nullopt;
    if (is_written && space == Space::kConstants)
      node.place.fail(in_quotes(node.text) + " cannot be changed");
    emit(node, code, 0, variable->offset);
    return Reference{space, variable->type};
  };
  if (setting_ == kMethod) {
    const Class& owner = program().classes[owner_];
    if (auto own = found(owner.variables, Instruction::kOwn, Space::kState)) return own;
    if (auto known = found(owner.known, Instruction::kKnown, Space::kConstants)) return known;
  }
  if (node.kind != Node::kName) return std::nullopt;
  return found(program().constant_names, Instruction::kPush, Space::kConstants);
}

std::optional<Coder::Reference> Coder::find_member(const Node& node) {
  const auto rebec = program().rebec_numbers.find(node[0].text);
  if (setting_ != kProperty) node.place.fail("a rebec can use only its own variables");
  if (node[0].kind != Node::kName || rebec == program().rebec_numbers.end())
    node[0].place.fail("there is no rebec " + in_quotes(node[0].place.text()));
  const Variable* variable = program().class_of(rebec->second).variables.find(node.text);
  if (variable == nullptr) return std::nullopt;
  const u32 first = program().rebecs[rebec->second].first_cell + variable->offset;
  ranges_.emplace(first, first + variable->type.cells());
  emit(node, Instruction::kPush, 0, first);
  return Reference{Space::kState, variable->type};
}

Coder::Reference Coder::reference(const Node& node, bool is_written) {
  if (is_written && setting_ != kMethod) node.place.fail("nothing can be changed here");
  if (node.kind == Node::kIndex) {
    const Reference array = reference(node[0], is_written);
    if (array.type.sizes.empty()) fail_type(node[0], "an array", array.type);
    integer(node[1]);
    const Type element = array.type.element();
    emit(node, Instruction::kIndex, array.type.sizes.front(), element.cells());
    return {array.space, element};
  }
  if (node.kind != Node::kName && node.kind != Node::kMember)
    node.place.fail("expected a variable, found " + in_quotes(node.place.text()));
  const bool is_own =
      node.kind == Node::kName || (setting_ == kMethod && node[0].is(Node::kName, "self"));
  if (auto found = is_own ? find_variable(node, is_written) : find_member(node)) return *found;
  node.place.fail(node.kind == Node::kName
                      ? "there is no variable " + in_quotes(node.text)
                      : fmt::format("'{}' has no state variable '{}'", node[0].text, node.text));
}

Type Coder::load(const Node& node, const Reference& from) {
  emit(node, Instruction::kLoad, static_cast<u32>(from.space), from.type.cells());
  return from.type;
}

Type Coder::name(const Node& node) {
  const std::string_view word = node.text;
  if (word == "true" || word == "false" || word == "null") {
    emit(node, Instruction::kPush, 0, word == "true" ? 1 : 0);
    return {word == "null" ? Type::kNull : Type::kBoolean};
  }
  const auto definition = program().definitions.find(word);
  if (setting_ == kProperty && definition != program().definitions.end()) {
    const Query& query = definition->second;
    ranges_.insert(query.ranges.begin(), query.ranges.end());
    emit(node, Instruction::kCallFixed, query.method);
    return query.type;
  }
  const auto rebec = program().rebec_numbers.find(word);
  if ((setting_ == kMain || setting_ == kProperty) && rebec != program().rebec_numbers.end()) {
    emit(node, Instruction::kPush, 0, rebec->second + 1);
    return {Type::kRebec, program().rebecs[rebec->second].of_class};
  }
  if (const std::optional<Reference> variable = find_variable(node, false))
    return load(node, *variable);
  if (setting_ == kMethod && (word == "self" || word == "sender")) {
    emit(node, word == "self" ? Instruction::kSelf : Instruction::kSender);
    return {Type::kRebec, word == "self" ? owner_ : kNobody};
  }
  if (setting_ == kMethod && word == "currentMessageWaitingTime") {
    note_time(node);
    emit(node, Instruction::kWaited);
    return {Type::kInt};
  }
  refuse_absolute_time(node);
  constexpr const char* kExpected[] = {"constant", "rebec or constant", "definition", "variable"};
  node.place.fail(fmt::format("there is no {} {}", kExpected[setting_], in_quotes(word)));
}

void Coder::refuse_absolute_time(const Node& node) {
  const std::string_view word = node.text;
  if (word == "now" || word == "currentMessageArrival" || word == "currentMessageDeadline") {
    node.place.fail(in_quotes(word) + " is not supported, since a state has only relative times");
  }
}

}  // namespace statewave::rebeca
