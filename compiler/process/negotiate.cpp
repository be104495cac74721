// The operational semantics of the operators in a language of rendezvous. A hidden step decides a
// choice and an interrupt there, and both sides of a composition end in one event.
#include <algorithm>

#include "compiler/process/rendezvous.hpp"

namespace statewave::process {

std::optional<Term> Terms::fill(Term term, Event event) {
  const Node node = nodes_[term];
  if (!node.awaits) return term;
  language_.poll();
  if (node.kind == Kind::kAwaiting) return rendezvous_->accept(node.data, event);
  const std::optional<Term> left = fill(node.left, event);
  if (!left) return std::nullopt;
  const std::optional<Term> right =
      node.kind == Kind::kParallel ? fill(node.right, event) : node.right;
  if (!right) return std::nullopt;
  return make(node.kind, node.data, *left, *right);
}

// An open step of a hole stays one: the assembly sees to its values.
void Terms::add_closed(Step step, bool hides, Steps& found) {
  const auto add = [&](Event event, Term target) {
    found.push_back(
        {hides ? kTau : event, target, hides ? event : step.cause, step.hole, step.inside});
  };
  if (!rendezvous_->is_open(step.event)) {
    add(step.event, fill(step.target, step.event).value_or(kStop));
  } else if (step.hole != 0) {
    add(step.event, kStop);
  } else {
    for (const Event event : rendezvous_->generate(step.event)) {
      if (const std::optional<Term> target = fill(step.target, event)) add(event, *target);
    }
  }
}

Steps Terms::negotiate(const Node& node) {
  if (node.kind == Kind::kParallel) return synchronise(node);
  Steps found;
  if (node.kind == Kind::kChoice) {
    for (const Term operand : list(node.data)) {
      std::ranges::copy(steps(operand), std::back_inserter(found));
    }
    return found;
  }
  if (node.kind == Kind::kInterrupt) found = steps(node.right);
  for (Step step : steps(node.left)) {
    const bool ends = rendezvous_->is_exit(step.event);
    if (ends && node.kind == Kind::kSequence) {
      step.target = node.right;
      add_closed(step, true, found);
      continue;
    }
    step.target = ends ? kStop : make(node.kind, node.data, step.target, node.right);
    const bool hides = node.kind == Kind::kHide && contains(node.data, step.event);
    if (node.kind == Kind::kRename) step.event = renamed(node.data, step.event).front();
    if (hides || node.kind == Kind::kClosed) {
      add_closed(step, hides, found);
    } else {
      found.push_back(step);
    }
  }
  return found;
}

Steps Terms::synchronise(const Node& node) {
  const u32 gates = meetings_[node.data].first;
  const auto both = [&](Term left, Term right) { return make(node.kind, node.data, left, right); };
  Steps found;
  Steps given;  // The joint steps of the right side, by event.
  Steps open;
  for (const Step& step : steps(node.right)) {
    if (contains(gates, step.event)) {
      (rendezvous_->is_open(step.event) ? open : given).push_back(step);
    } else {
      found.push_back({step.event, both(node.left, step.target), step.cause});
    }
  }
  for (const Step& step : steps(node.left)) {
    if (!contains(gates, step.event)) {
      found.push_back({step.event, both(step.target, node.right), step.cause});
      continue;
    }
    const auto join = [&](const Step& other) {
      const std::optional<Event> event = rendezvous_->meet(step.event, other.event);
      if (!event) return;
      std::optional<Term> target =
          rendezvous_->is_exit(*event) ? kStop : both(step.target, other.target);
      if (!rendezvous_->is_open(*event)) target = fill(*target, *event);
      if (target) found.push_back({*event, *target});
    };
    std::ranges::for_each(open, join);
    if (rendezvous_->is_open(step.event)) {
      std::ranges::for_each(given, join);
    } else {
      std::ranges::for_each(std::ranges::equal_range(given, step.event, {}, &Step::event), join);
    }
  }
  return found;
}

}  // namespace statewave::process
