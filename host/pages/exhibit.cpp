#include "host/pages/exhibit.hpp"

#include <fmt/core.h>

namespace statewave {

std::string Exhibit::title() const {
  return fmt::format("{} '{}'", is_witness ? "Witness for" : "Counterexample to", check->name);
}

std::string Exhibit::ending() const {
  return trace->detail.empty() ? "" : fmt::format("At the end, {}.", trace->detail);
}

std::string Exhibit::description() const {
  return title() + (trace->detail.empty() ? "." : ". " + ending());
}

std::vector<Exhibit> list_exhibits(const SearchResult& result) {
  std::vector<Exhibit> exhibits;
  for (const bool is_witness : {false, true}) {
    for (const CheckResult& check : result.checks) {
      const std::optional<Counterexample>& run = is_witness ? check.witness : check.counterexample;
      if (run && run->has_state) exhibits.push_back({&check, &*run, is_witness});
    }
  }
  return exhibits;
}

std::string spell_step(const TraceStep& step) {
  return step.hides.empty() ? step.label : fmt::format("{} ({})", step.label, step.hides);
}

bool is_auxiliary(std::string_view name) {
  return name.starts_with('(') && name.ends_with(')') &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789 ", 1) == name.size() - 1;
}

RunningState::RunningState(const Counterexample& trace) {
  for (const auto& [name, value] : trace.initial) {
    places_.emplace(name, values_.size());
    values_.emplace_back(value);
  }
}

void RunningState::take(const TraceStep& step) {
  for (const auto& [name, value] : step.changes) values_[place_of(name)] = value;
}

}  // namespace statewave
