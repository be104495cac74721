#include "host/explore/stepping/walk.hpp"

#include "compiler/store/tuples.hpp"

namespace statewave::explore {

Assignments changes_between(const Assignments& before, Assignments after) {
  Assignments changes;
  for (std::size_t i = 0; i < after.size(); ++i) {
    if (after[i] != before[i]) changes.push_back(std::move(after[i]));
  }
  return changes;
}

Counterexample as_trace(Stepper& stepper, const Walk& walk) {
  Counterexample trace;
  Assignments values = trace.initial = stepper.show(walk.front().state);
  for (const Stride& stride : std::span(walk).subspan(1)) {
    const Assignments before = std::exchange(values, stepper.show(stride.state));
    TraceStep& step = trace.steps.emplace_back();
    step.label = stepper.labels()[stride.label];
    step.changes = changes_between(before, values);
    if (stride.cause != kNone) step.hides = stepper.labels()[stride.cause];
  }
  return trace;
}

std::vector<u32> wanted_checks(const Stepper& stepper, std::vector<u32> failed, bool deadlock) {
  std::erase_if(failed, [&](u32 check) {
    return !deadlock && stepper.checks()[check].trigger == Check::kStuck;
  });
  return failed;
}

Hunt::Hunt(Stepper& stepper, const HuntOptions& options, std::function<void()> poll)
    : stepper_(stepper), options_(options), pulse_(std::move(poll)), random_(options.seed) {}

template <class See>
void Hunt::walk(const See& see) {
  const auto pick = [this](const auto& items) -> auto& {
    return items[scale(random_(), items.size())];
  };
  Stride stride{.state = pick(stepper_.initial_states())};
  for (u64 length = 0;; ++length) {
    see(stride);
    stepper_.list(stride.state, choices_);
    failed_ = wanted_checks(stepper_, choices_.failed, options_.check_deadlock);
    if (choices_.obstacle && obstacle_.empty()) {
      obstacle_ = stepper_.describe_failure(*choices_.obstacle, stride.state);
    }
    if (!failed_.empty() || choices_.moves.empty() || length == options_.length) return;
    const Choices::Move& move = pick(choices_.moves);
    stride.label = move.label;
    stride.cause = move.cause;
    choices_.apply(move, stride.state);
  }
}

void Hunt::run() {
  while (failed_.empty() && walks_ < options_.walks) {
    ++walks_;
    random_at_start_ = random_;
    walk([this](const Stride& stride) {
      pulse_.beat();
      if (stride.label != kNone) ++steps_;
    });
  }
}

Walk Hunt::retrace() {
  Walk path;
  Tuples states;
  std::vector<std::size_t> places;  // Where each state was last put on the path.
  random_ = random_at_start_;
  walk([&](const Stride& stride) {
    const u32 number = states.intern(stride.state);
    places.resize(states.size(), path.size());
    std::size_t& place = places[number];
    if (place < path.size() && path[place].state == stride.state) {
      path.resize(place + 1);
    } else {
      place = path.size();
      path.push_back(stride);
    }
  });
  if (failed_.empty()) throw std::logic_error("a random walk does not repeat");
  return path;
}

}  // namespace statewave::explore
