#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "compiler/rebeca/coder.hpp"
#include "compiler/syntax/lexer.hpp"

namespace statewave::rebeca {
namespace {

struct Operator {
  enum Operands : u8 { kNumbers, kIntegers, kBits, kAnything };

  std::string_view sign;
  Instruction::Code code;
  Operands operands;
};

constexpr Operator kOperators[] = {
    {"+", Instruction::kAdd, Operator::kNumbers},
    {"-", Instruction::kSubtract, Operator::kNumbers},
    {"*", Instruction::kMultiply, Operator::kNumbers},
    {"/", Instruction::kDivide, Operator::kNumbers},
    {"%", Instruction::kRemainder, Operator::kIntegers},
    {"<<", Instruction::kShiftLeft, Operator::kIntegers},
    {">>", Instruction::kShiftRight, Operator::kIntegers},
    {"&", Instruction::kBitAnd, Operator::kBits},
    {"|", Instruction::kBitOr, Operator::kBits},
    {"^", Instruction::kBitXor, Operator::kBits},
    {"==", Instruction::kEqual, Operator::kAnything},
    {"!=", Instruction::kUnequal, Operator::kAnything},
    {"<", Instruction::kLess, Operator::kNumbers},
    {"<=", Instruction::kAtMost, Operator::kNumbers},
    {">", Instruction::kGreater, Operator::kNumbers},
    {">=", Instruction::kAtLeast, Operator::kNumbers},
};

template <class Number, class... Base>
bool read_whole(std::string_view text, Number& number, Base... base) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base...);
  return error == std::errc() && end == text.end();
}

}  // namespace

u32 Coder::emit(const Node& at, Code code, u32 a, Cell b, Type::Kind type) {
  program().code.push_back({code, type, a, b, at.place});
  return here() - 1;
}

void Coder::land_all(const std::vector<u32>& jumps) {
  for (const u32 jump : jumps) land(jump);
}

void Coder::fail_type(const Node& at, std::string_view wanted, const Type& found) const {
  at.place.fail(fmt::format("expected {}, but {} is of type {}", wanted, in_quotes(at.place.text()),
                            program().show_type(found)));
}

bool Coder::fits(const Type& found, const Type& wanted) const {
  if (!found.is_rebec() || !wanted.is_rebec())
    return found == wanted || (found.is_number() && wanted.is_number());
  return found.of_class == kNobody || wanted.of_class == kNobody ||
         program().is_a(found.of_class, wanted.of_class);
}

// Of the value with `depth` cells above it.
void Coder::convert(const Node& at, const Type& found, const Type& wanted, u32 depth) {
  if (!fits(found, wanted)) fail_type(at, "a value of type " + program().show_type(wanted), found);
  if (found.kind == Type::kRebec && found.of_class == kNobody && wanted.of_class != kNobody)
    emit(at, Instruction::kCast, depth, wanted.of_class);
  const bool is_wider = found.kind < wanted.kind && found.is_integer() == wanted.is_integer();
  if (found.is_number() && found.kind != wanted.kind && !is_wider)
    emit(at, Instruction::kConvert, depth, found.kind, wanted.kind);
}

void Coder::value_as(const Node& node, const Type& wanted) {
  if (node.kind != Node::kList) return convert(node, value(node), wanted);
  if (wanted.sizes.empty() || node.items.size() > wanted.sizes.front())
    node.place.fail("this list does not fit the type " + program().show_type(wanted));
  const Type element = wanted.element();
  for (const Node& item : node.items) value_as(item, element);
  emit(node, Instruction::kZeros,
       wanted.cells() - static_cast<u32>(node.items.size()) * element.cells());
}

void Coder::integer(const Node& node) {
  if (const Type type = value(node); !type.is_integer()) fail_type(node, "an integer", type);
}

Type Coder::value(const Node& node) {
  switch (node.kind) {
    case Node::kNumber:
      return number(node);
    case Node::kName:
      return name(node);
    case Node::kMember:
    case Node::kIndex:
      return load(node, reference(node, false));
    case Node::kCall:
      return call(node);
    case Node::kPrefix:
    case Node::kPostfix:
      return prefix(node);
    case Node::kBinary: {
      const Type left = value(node[0]);
      return operate(node, node.text, left, value(node[1]));
    }
    case Node::kAnd:
    case Node::kOr:
      return junction(node);
    case Node::kAssign:
      return assign(node);
    case Node::kConditional:
    case Node::kChoice:
      return alternatives(node);
    case Node::kCast:
    case Node::kInstanceOf:
      return cast(node);
    default:
      node.place.fail("a string can stand only as the second argument of 'assertion'");
  }
}

Type Coder::number(const Node& node) {
  std::string_view text = node.text;
  const bool is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  if (is_hexadecimal || text.find_first_of(".eEfFdD") == std::string_view::npos) {
    u32 whole = 0;
    const int base = is_hexadecimal ? 16 : text.starts_with('0') ? 8 : 10;
    if (!read_whole(text.substr(is_hexadecimal ? 2 : 0), whole, base) ||
        (base == 10 && whole > u32{1} << 31)) {
      node.place.fail(in_quotes(text) + " is no integer of 32 bits");
    }
    emit(node, Instruction::kPush, 0, static_cast<std::int32_t>(whole));
    return {Type::kInt};
  }
  const bool is_float = text.ends_with('f') || text.ends_with('F');
  if (is_float || text.ends_with('d') || text.ends_with('D')) text.remove_suffix(1);
  double real = 0;
  if (!read_whole(text, real)) node.place.fail(in_quotes(node.text) + " is no number");
  emit(node, Instruction::kPush, 0, std::bit_cast<Cell>(real));
  if (is_float) convert(node, {Type::kDouble}, {Type::kFloat});
  return {is_float ? Type::kFloat : Type::kDouble};
}

Type Coder::prefix(const Node& node) {
  if (node.text.size() == 2) {
    emit(node, Instruction::kPush, 0, 1);
    return update(node, node.text.substr(1), {Type::kInt});
  }
  if (node.text == "!") {
    value_as(node[0], {Type::kBoolean});
    emit(node, Instruction::kNot);
    return {Type::kBoolean};
  }
  if (node.text == "~") {
    integer(node[0]);
    emit(node, Instruction::kPush, 0, -1);
    emit(node, Instruction::kBitXor);
    return {Type::kInt};
  }
  const Type type = value(node[0]);
  if (!type.is_number()) fail_type(node[0], "a number", type);
  const Type::Kind kind = std::max(type.kind, Type::kInt);
  if (node.text == "-") emit(node, Instruction::kNegate, 0, 0, kind);
  return {kind};
}

Type Coder::operate(const Node& at, std::string_view sign, const Type& left, const Type& right) {
  const Operator& found = *std::ranges::find(kOperators, sign, &Operator::sign);
  const auto both = [&](bool (Type::*test)() const) { return (left.*test)() && (right.*test)(); };
  const bool takes_reals =
      found.operands == Operator::kNumbers || found.operands == Operator::kAnything;
  const bool are_alike = (found.operands >= Operator::kBits && both(&Type::is_boolean)) ||
                         (found.operands == Operator::kAnything && both(&Type::is_rebec));
  Type result{Type::kBoolean};
  if (both(takes_reals ? &Type::is_number : &Type::is_integer)) {
    result = {std::max({left.kind, right.kind, Type::kInt})};
    convert(at, left, result, 1);
    convert(at, right, result);
  } else if (!are_alike) {
    at.place.fail(fmt::format("'{}' cannot join values of the types {} and {}", sign,
                              program().show_type(left), program().show_type(right)));
  }
  emit(at, found.code, 0, 0, result.kind);
  return found.code >= Instruction::kEqual ? Type{Type::kBoolean} : result;
}

Type Coder::junction(const Node& node) {
  const Cell decisive = node.kind == Node::kOr ? 1 : 0;
  std::vector<u32> jumps;
  for (const Node& item : node.items) {
    value_as(item, {Type::kBoolean});
    if (decisive != 0) emit(item, Instruction::kNot);
    jumps.push_back(emit(item, Instruction::kJumpUnless));
  }
  emit(node, Instruction::kPush, 0, 1 - decisive);
  const u32 past = emit(node, Instruction::kJump);
  land_all(jumps);
  emit(node, Instruction::kPush, 0, decisive);
  land(past);
  return {Type::kBoolean};
}

// As in C++, the right side comes first.
Type Coder::assign(const Node& node) {
  const Type operand = value(node[1]);
  if (node.text != "=") return update(node, node.text.substr(0, node.text.size() - 1), operand);
  const Reference target = reference(node[0], true);
  convert(node[1], operand, target.type, 1);
  emit(node, Instruction::kStore, static_cast<u32>(target.space), target.type.cells());
  return target.type;
}

// The operand is on the stack. Above it come the address, the old value and the new one.
Type Coder::update(const Node& node, std::string_view sign, const Type& operand) {
  const Reference target = reference(node[0], true);
  emit(node, Instruction::kPick, 0);
  load(node, target);
  emit(node, Instruction::kPick, 0);
  emit(node, Instruction::kPick, 3);
  convert(node, operate(node, sign, target.type, operand), target.type);
  emit(node, Instruction::kPick, 2);
  emit(node, Instruction::kStore, static_cast<u32>(target.space), 1);
  const bool gives_old = node.kind == Node::kPostfix;
  if (gives_old) emit(node, Instruction::kSlide, 1, 0);
  emit(node, Instruction::kSlide, gives_old ? 2 : 3, 1);
  return target.type;
}

Type Coder::common_type(const Node& at, const Type& first, const Type& second) const {
  if (first.is_number() && second.is_number()) return {std::max(first.kind, second.kind)};
  if (first.is_rebec() && second.is_rebec()) {
    if (first.kind == Type::kNull || second.kind == Type::kNull)
      return first.kind == Type::kNull ? second : first;
    return first == second ? first : Type{Type::kRebec};
  }
  if (first.kind == Type::kVoid) fail_type(at, "a value", first);
  if (first != second) fail_type(at, "a value of type " + program().show_type(first), second);
  return first;
}

// Their common type is known only after the last, so each is converted on its way out.
Type Coder::alternatives(const Node& node) {
  const bool is_choice = node.kind == Node::kChoice;
  const std::span<const Node> items = std::span(node.items).subspan(is_choice ? 0 : 1);
  if (!is_choice) {
    value_as(node[0], {Type::kBoolean});
    emit(node, Instruction::kNot);
  } else if (setting_ == kMethod && method_.role == Role::kServer) {
    emit(node, Instruction::kChoose, static_cast<u32>(items.size()));
  } else {
    node.place.fail("a choice can stand only in a message server");
  }
  const u32 first_case = here();
  for (u32 i = 0; i < items.size(); ++i) emit(node, Instruction::kCase, 0, i);
  std::vector<Type> types;
  std::vector<u32> exits;
  Type common;
  for (u32 i = 0; i < items.size(); ++i) {
    land(first_case + i);
    types.push_back(value(items[i]));
    common = common_type(items[i], i == 0 ? types[0] : common, types[i]);
    exits.push_back(emit(node, Instruction::kJump));
  }
  for (u32 i = 0; i < items.size(); ++i) {
    land(exits[i]);
    convert(items[i], types[i], common);
    exits[i] = emit(node, Instruction::kJump);
  }
  land_all(exits);
  return common;
}

Type Coder::cast(const Node& node) {
  Type wanted = type_named(bench_, node[0]);
  const Type found = value(node[1]);
  if (node.kind == Node::kCast && !wanted.is_rebec()) {
    convert(node[1], found, wanted);
    if (node.text == Node::kFarCast) {
      bench_.context.warn(*node.place.source, node.place.begin,
                          fmt::format("as in Afra, and unlike C, this cast converts all of {}",
                                      in_quotes(node[1].place.text())));
    }
    return wanted;
  }
  if (!found.is_rebec()) fail_type(node[1], "a rebec", found);
  if (wanted.of_class != kNobody) emit(node, Instruction::kCast, 0, wanted.of_class);
  if (node.kind == Node::kCast) return wanted;
  emit(node, Instruction::kPush, 0, 0);
  emit(node, Instruction::kUnequal);
  return {Type::kBoolean};
}

}  // namespace statewave::rebeca
