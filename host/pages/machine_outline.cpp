#include "host/pages/machine_outline.hpp"

#include "compiler/b/model.hpp"
#include "compiler/logic/events.hpp"

namespace statewave {

// The name of an operation of a renamed machine has dots in it, as an event of a guide has.
std::optional<MachineOutline::Call> MachineOutline::find_call(std::string_view label) const {
  std::optional<Call> call;
  for (std::size_t end = 0; end < label.size();) {
    end = std::min(label.find_first_of(".(-", end + 1), label.size());
    const auto found = operations.find(label.substr(0, end));
    if (found == operations.end()) continue;
    const Signature& signature = found->second;
    std::vector<std::string> fields = split_event("op" + std::string(label.substr(end))).fields;
    if (fields.size() == signature.parameters.size() + signature.results.size())
      call = Call{found->first, &signature, std::move(fields)};
  }
  return call;
}

MachineOutline outline_machine(const Source& source, ReadContext& context) {
  const std::unique_ptr<b::Model> model = b::elaborate(source, context);
  MachineOutline outline{.name = model->place.text(),
                         .has_set_up = !model->constants.empty() || !model->properties.empty()};
  for (const b::Symbol* variable : model->variables) outline.variables.insert(variable->name);
  for (const b::Symbol* constant : model->constants) outline.constants.insert(constant->name);
  for (const auto& define : context.settings.defines) {
    if (outline.constants.contains(define.first)) outline.defined.push_back(define);
  }
  for (const b::Operation& operation : model->operations) {
    MachineOutline::Signature& signature = outline.operations[operation.name];
    for (const b::Symbol* parameter : operation.parameters) {
      const b::Type* type = parameter->type;
      const bool is_named = type->kind == b::Type::kCarrier && type != model->types.boolean();
      signature.parameters.push_back({parameter->name, std::string(is_named ? type->name : "")});
    }
    for (const b::Symbol* result : operation.results) signature.results.push_back(result->name);
  }
  return outline;
}

}  // namespace statewave
