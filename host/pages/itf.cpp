#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/pages/letters.hpp"
#include "host/pages/printed.hpp"
#include "host/pages/trace_formats.hpp"

namespace statewave {
namespace {

std::string itf_integer(std::string_view digits) {
  return fmt::format(R"({{"#bigint": "{}"}})", digits);
}

// A sequence is the set of pairs that it is in B, or a variable's type would change with its value.
std::string itf_value(const PrintedValue& value) {
  if (value.kind == PrintedValue::kInteger) return itf_integer(value.text);
  if (value.kind == PrintedValue::kBoolean) return value.text == "TRUE" ? "true" : "false";
  if (value.kind == PrintedValue::kElement) return json_string(value.text);
  if (value.kind == PrintedValue::kString) return json_string(value.letters());
  std::vector<std::string> parts;
  for (const PrintedValue& part : value.parts) {
    std::string text = itf_value(part);
    if (value.kind == PrintedValue::kRecord) {
      text = fmt::format("{}: {}", json_string(part.field), text);
    } else if (value.kind == PrintedValue::kSequence) {
      text = fmt::format(R"({{"#tup": [{}, {}]}})", itf_integer(std::to_string(parts.size() + 1)),
                         text);
    }
    parts.push_back(std::move(text));
  }
  if (value.kind == PrintedValue::kRecord) return fmt::format("{{{}}}", fmt::join(parts, ", "));
  return fmt::format(R"({{"{}": [{}]}})", value.kind == PrintedValue::kPair ? "#tup" : "#set",
                     fmt::join(parts, ", "));
}

// Names that start with '#' belong to the format.
std::string itf_name(const std::string& name) {
  return json_string(name.starts_with('#') ? "_" + name : name);
}

std::string itf_member(const std::string& name, const std::string& text, bool is_b) {
  const std::optional<PrintedValue> value =
      (is_b && !is_auxiliary(name)) || is_integer_text(text) ? read_printed(text) : std::nullopt;
  return fmt::format(", {}: {}", itf_name(name), value ? itf_value(*value) : json_string(text));
}

}  // namespace

void write_itf(const Exhibit& exhibit, std::string_view source, const MachineOutline* machine,
               const TextSink& sink) {
  const Counterexample& trace = *exhibit.trace;
  std::vector<std::string> parameters;
  std::vector<std::string> variables;
  std::vector<std::string> members;
  for (const auto& [name, value] : trace.initial) {
    const bool is_constant = machine != nullptr && machine->constants.contains(name);
    (is_constant ? parameters : variables).push_back(itf_name(name));
    members.push_back(itf_member(name, value, machine != nullptr));
  }

  sink(fmt::format(
      "{{\n  \"#meta\": {{\"format\": \"ITF\", \"creator\": \"{}\", \"source\": {}, "
      "\"status\": \"{}\", \"description\": {}}},\n  \"params\": [{}],\n  \"vars\": [{}],\n",
      kTraceSignature, json_string(source), exhibit.is_witness ? "ok" : "violation",
      json_string(exhibit.description()), fmt::join(parameters, ", "), fmt::join(variables, ", ")));
  if (trace.loop_start) sink(fmt::format("  \"loop\": {},\n", *trace.loop_start));
  sink(fmt::format("  \"states\": [\n    {{\"#meta\": {{\"index\": 0}}{}}}",
                   fmt::join(members, "")));
  const RunningState state(trace);
  for (std::size_t i = 0; i < trace.steps.size(); ++i) {
    const TraceStep& step = trace.steps[i];
    for (const auto& [name, value] : step.changes)
      members[state.place_of(name)] = itf_member(name, value, machine != nullptr);
    sink(fmt::format(",\n    {{\"#meta\": {{\"index\": {}, \"action\": {}{}}}{}}}", i + 1,
                     json_string(step.label),
                     step.hides.empty() ? "" : ", \"hides\": " + json_string(step.hides),
                     fmt::join(members, "")));
  }
  sink("\n  ]\n}\n");
}

}  // namespace statewave
