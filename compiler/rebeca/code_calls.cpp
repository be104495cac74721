// Messages, calls of local methods, and the built-in functions.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/rebeca/coder.hpp"
#include "compiler/syntax/lexer.hpp"

namespace statewave::rebeca {

// Of a rebec whose class is not known, any message server will do.
std::vector<u32> Coder::methods_named(u32 of_class, std::string_view name) const {
  std::vector<u32> found;
  for (auto [entry, end] = program().signatures_by_name.equal_range(name); entry != end; ++entry) {
    for (const Class& owner : of_class == kNobody ? std::span(program().classes)
                                                  : std::span(&program().classes[of_class], 1)) {
      const auto method = owner.methods.find(entry->second);
      if (method == owner.methods.end()) continue;
      if (of_class == kNobody && program().methods[method->second].role != Role::kServer) continue;
      found.push_back(method->second);
      break;
    }
  }
  return found;
}

// Returns the method. Of several that fit, it is the one that changes the arguments least.
u32 Coder::pass_arguments(const Node& name, std::span<const Node> arguments,
                          const std::vector<u32>& candidates) {
  const auto parameters_of = [&](u32 method) -> const std::vector<Type>& {
    return program().signatures[program().methods[method].signature].parameters;
  };
  std::vector<Type> types;
  u32 cells = 0;
  for (const Node& argument : arguments) cells += types.emplace_back(value(argument)).cells();
  constexpr u64 kMisfit = u64{1} << 40;
  constexpr u64 kNarrowing = 1 << 20;
  std::multimap<u64, u32> by_cost;
  for (const u32 method : candidates) {
    const std::vector<Type>& wanted = parameters_of(method);
    if (wanted.size() != types.size()) continue;
    u64 cost = 0;
    for (std::size_t i = 0; i < types.size(); ++i) {
      const bool narrows = types[i].is_number() && wanted[i].kind < types[i].kind;
      if (types[i] != wanted[i])
        cost += !fits(types[i], wanted[i]) ? kMisfit : narrows ? kNarrowing : 1;
    }
    by_cost.emplace(cost, method);
  }
  if (by_cost.empty()) {
    const std::size_t wanted = candidates.empty() ? 0 : parameters_of(candidates[0]).size();
    name.place.fail(fmt::format("{} takes {} argument{}, not {}", in_quotes(name.text), wanted,
                                wanted == 1 ? "" : "s", types.size()));
  }
  const auto [cost, chosen] = *by_cost.begin();
  if (cost < kMisfit && by_cost.count(cost) > 1)
    name.place.fail("these arguments fit more than one " + in_quotes(name.text));
  for (std::size_t i = 0; i < types.size(); ++i) {
    cells -= types[i].cells();
    convert(arguments[i], types[i], parameters_of(chosen)[i], cells);
  }
  return chosen;
}

void Coder::send(const Node& node, const Method& server) {
  for (const Node::CallPart part : {Node::kAfter, Node::kDeadline}) {
    if (node[part]) {
      note_time(node[part]);
      value_as(node[part], {Type::kInt});
    } else {
      emit(node, Instruction::kPush, 0, part == Node::kAfter ? 0 : kNoDeadline);
    }
  }
  emit(node, Instruction::kSend, server.signature, program().signatures[server.signature].cells);
}

void Coder::delay(const Node& node) {
  note_time(node);
  value_as(node[Node::kArguments], {Type::kInt});
  emit(node, Instruction::kDelay);
  if (bench_.context.settings.semantics == "ftts") return;
  if (method_.role != Role::kServer)
    node.place.fail("'delay' can stand only in a message server, unless with --semantics ftts");
  ++delays_;
  for (std::size_t i = 0; i < locals_.size(); ++i) {
    if (locals_[i].is_assigned) lost_.insert(i);
  }
}

std::optional<Type> Coder::built_in(const Node& node, std::span<const Node> arguments) {
  const auto need = [&](bool is_right, std::string_view what) {
    if (!is_right) node.place.fail(fmt::format("'{}' takes {}", node.text, what));
  };
  if (node.text == "sqrt" || node.text == "pow") {
    const bool is_root = node.text == "sqrt";
    need(arguments.size() == (is_root ? 1 : 2), is_root ? "one number" : "two numbers");
    for (const Node& argument : arguments) value_as(argument, {Type::kDouble});
    emit(node, is_root ? Instruction::kRoot : Instruction::kPower, 0, 0, Type::kDouble);
    return Type{Type::kDouble};
  }
  if (setting_ != kMethod) return std::nullopt;
  if (node.text == "delay") {
    need(arguments.size() == 1, "one time");
    delay(node);
  } else if (node.text == "assertion") {
    const bool has_remark = arguments.size() == 2 && arguments[1].kind == Node::kString;
    need(arguments.size() == 1 || has_remark, "a condition, and perhaps a string");
    value_as(arguments[0], {Type::kBoolean});
    emit(arguments[0], Instruction::kAssert,
         has_remark ? static_cast<u32>(program().remarks.size()) : 0);
    if (has_remark) program().remarks.push_back(arguments[1].text);
  } else if (node.text == "super") {
    const u32 parent = program().classes[owner_].parent;
    if (method_.role != Role::kConstructor || parent == kNobody)
      node.place.fail("'super' can stand only in the constructor of a class that extends another");
    calls_parent_ = true;
    const std::vector<u32>& constructors = program().classes[parent].constructors;
    if (!constructors.empty() || !arguments.empty())
      emit(node, Instruction::kCallFixed, pass_arguments(node, arguments, constructors));
  } else {
    return std::nullopt;
  }
  return Type{};
}

Type Coder::call(const Node& node) {
  const Node& receiver = node[Node::kReceiver];
  const std::span<const Node> arguments = std::span(node.items).subspan(Node::kArguments);
  const auto refuse_times = [&] {
    if (node[Node::kAfter] || node[Node::kDeadline])
      node.place.fail("only a message can have 'after' or 'deadline'");
  };
  if (!receiver && (setting_ != kMethod || methods_named(owner_, node.text).empty())) {
    refuse_times();
    if (const std::optional<Type> type = built_in(node, arguments)) return *type;
    refuse_absolute_time(node);
  }
  if (setting_ != kMethod) node.place.fail(in_quotes(node.text) + " cannot be called here");
  Type type{Type::kRebec, owner_};
  if (receiver) {
    type = value(receiver);
  } else {
    emit(node, Instruction::kSelf);
  }
  if (!type.is_rebec()) fail_type(receiver, "a rebec", type);
  const std::vector<u32> candidates = methods_named(type.of_class, node.text);
  if (candidates.empty()) {
    node.place.fail(type.of_class == kNobody
                        ? "no class has a message server " + in_quotes(node.text)
                        : fmt::format("the class '{}' has no message server or method '{}'",
                                      program().show_type(type), node.text));
  }
  const Method method = program().methods[pass_arguments(node, arguments, candidates)];
  if (method.role == Role::kServer) {
    send(node, method);
    return {};
  }
  if (receiver && !receiver.is(Node::kName, "self"))
    node.place.fail(in_quotes(node.text) + " is a local method, which only its own rebec can call");
  refuse_times();
  emit(node, Instruction::kCall, method.signature);
  emit(node, Instruction::kSlide, 1, method.result.cells());
  return method.result;
}

}  // namespace statewave::rebeca
