#include "host/pages/chart.hpp"

namespace statewave {

std::vector<std::string> Charter::begin(const Counterexample& trace) {
  has_arrows_ = !trace.lifelines.empty();
  refused_ = trace.refused;
  if (has_arrows_) return trace.lifelines;
  std::vector<std::string> names;
  for (const auto& component : trace.initial) {
    if (!is_auxiliary(component.first)) names.push_back(component.first);
  }
  return names;
}

// A trace from an older checkpoint names no parties, and only those that change can be told.
Arrows Charter::draw(const TraceStep& step) {
  if (!step.arrows.empty()) return step.arrows;
  Arrow joint{Arrow::kJoint, step.parties, spell_step(step)};
  if (step.parties.empty()) {
    for (const auto& change : step.changes) joint.ends.push_back(change.first);
  }
  std::erase_if(joint.ends, is_auxiliary);
  return {std::move(joint)};
}

const char* Charter::legend() const {
  return has_arrows_ ? "Arrows go from the emitter to the acceptor: solid for a request, dashed "
                       "for a response."
                     : "Dots mark the components that take a step together; it has no direction.";
}

}  // namespace statewave
