#include "host/pages/chart.hpp"

namespace statewave {

std::vector<std::string> Charter::begin(const Counterexample& trace) {
  std::vector<std::string> names;
  for (const auto& component : trace.initial) {
    if (!is_auxiliary(component.first)) names.push_back(component.first);
  }
  return names;
}

// A trace from an older checkpoint names no parties, and only those that change can be told.
Arrows Charter::draw(const TraceStep& step) {
  Arrow joint{Arrow::kJoint, step.parties, spell_step(step)};
  if (step.parties.empty()) {
    for (const auto& change : step.changes) joint.ends.push_back(change.first);
  }
  std::erase_if(joint.ends, is_auxiliary);
  return {std::move(joint)};
}

}  // namespace statewave
