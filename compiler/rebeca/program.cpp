#include "compiler/rebeca/program.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/limits.hpp"
#include "compiler/syntax/lexer.hpp"

namespace statewave::rebeca {

u32 Type::cells() const {
  u32 count = kind == kVoid ? 0 : 1;
  for (const u32 size : sizes) count *= size;
  return count;
}

const Variable& Record::add(const Node& name, Type type) {
  if (!places_.emplace(name.text, list_.size()).second)
    name.place.fail(in_quotes(name.text) + " is declared twice");
  const u32 offset = cells_;
  cells_ += type.cells();
  if (cells_ > limits::kRebecValues)
    name.place.fail(fmt::format("with this there are more than {} values", limits::kRebecValues));
  return list_.emplace_back(Variable{name.text, std::move(type), offset});
}

const Variable* Record::find(std::string_view name) const {
  const auto found = places_.find(name);
  return found == places_.end() ? nullptr : &list_[found->second];
}

bool Program::is_a(u32 of_class, u32 kind) const {
  return std::ranges::binary_search(classes[of_class].kinds, kind);
}

const Method* Program::method_of(u32 rebec, u32 signature) const {
  const std::map<u32, u32>& own = class_of(rebec).methods;
  const auto found = own.find(signature);
  return found == own.end() ? nullptr : &methods[found->second];
}

std::string Program::show_type(const Type& type) const {
  constexpr const char* kNames[] = {"void",  "boolean", "byte",  "short", "int",
                                    "float", "double",  "rebec", "null"};
  std::string text(type.of_class != kNobody ? classes[type.of_class].name : kNames[type.kind]);
  for (const u32 size : type.sizes) text += fmt::format("[{}]", size);
  return text;
}

std::string Program::show_value(const Type& type, std::span<const Cell> cells) const {
  if (!type.sizes.empty()) {
    const Type element = type.element();
    std::string text;
    for (u64 i = 0; i < type.sizes.front(); ++i)
      text += (i == 0 ? "[" : ",") + show_value(element, cells.subspan(i * element.cells()));
    return text + ']';
  }
  const Cell cell = cells.front();
  if (type.is_boolean()) return cell != 0 ? "true" : "false";
  if (type.is_rebec())
    return std::string(cell != 0 ? rebecs[static_cast<u64>(cell - 1)].name : "null");
  if (type.kind == Type::kFloat) return fmt::format("{}", static_cast<float>(as_real(cell)));
  return type.is_integer() ? std::to_string(cell) : fmt::format("{}", as_real(cell));
}

}  // namespace statewave::rebeca
