#include "compiler/b/flat/labels.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/b/flat/program.hpp"
#include "compiler/b/guide/recorder.hpp"

namespace statewave::b {

Labels::Labels(Model& model)
    : model_(model), labels_(model.types.integer()), ran_before_(model.operations.size()) {
  for (const Operation& operation : model.operations) {
    calls_.emplace_back(types_.emplace_back(label_of(model, operation)->type));
  }
}

u32 Labels::number(u32 operation, Value fields) {
  return labels_.intern(u64{operation} << 32 | calls_[operation].intern(fields));
}

std::string Labels::show(u32 operation, Value fields) const {
  const Operation& called = model_.operations[operation];
  if (called.label == Operation::kGuideOnly)
    return model_.guidance.guide->show_event(static_cast<u32>(fields));
  std::vector<std::string> items(called.parameters.size() + called.results.size());
  if (items.empty()) return called.name;
  const Type* type = types_[operation];
  for (std::size_t i = items.size() - 1; i != 0; --i, type = type->left) {
    items[i] = b::show(type->right, right_of(type, fields));
    fields = left_of(type, fields);
  }
  items[0] = b::show(type, fields);
  if (called.label == Operation::kEvent)
    return fmt::format("{}.{}", called.name, fmt::join(items, "."));
  const auto parameters = std::span(items).first(called.parameters.size());
  const auto results = std::span(items).subspan(parameters.size());
  std::string text = called.name;
  if (!parameters.empty()) text += fmt::format("({})", fmt::join(parameters, ","));
  if (!results.empty()) text += fmt::format("-->{}", fmt::join(results, ","));
  return text;
}

std::string Labels::show(u32 label) const {
  const auto operation = static_cast<u32>(labels_[label] >> 32);
  return show(operation, calls_[operation][static_cast<u32>(labels_[label])]);
}

std::vector<std::string> Labels::operations(bool that_have_run) const {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < calls_.size(); ++i) {
    const Operation& operation = model_.operations[i];
    if (has_run(i) == that_have_run && operation.label != Operation::kGuideOnly)
      names.push_back(operation.name);
  }
  std::ranges::sort(names);
  return names;
}

u64 Labels::bytes() const {
  u64 sum = labels_.bytes();
  for (const Dictionary& calls : calls_) sum += calls.bytes();
  return sum;
}

}  // namespace statewave::b
