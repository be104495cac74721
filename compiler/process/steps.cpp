// The operational semantics of each operator.
#include <algorithm>
#include <set>

#include "compiler/process/terms.hpp"

namespace statewave::process {
namespace {

Step to(Step step, Term target) {
  step.target = target;
  return step;
}

Step hidden(Step step, Term target) {
  if (step.event != kTau) step.cause = step.event;
  step.event = kTau;
  return to(step, target);
}

std::span<const Step> with_event(const Steps& steps, Event event) {
  return std::ranges::equal_range(steps, event, {}, &Step::event);
}

}  // namespace

const Steps& Terms::steps(Term term) {
  if (const std::optional<Steps>& known = steps_[term]) return *known;
  const bool has_hole = nodes_[term].has_hole;
  if (has_hole && steps_with_holes_.contains(term)) return steps_with_holes_[term];
  language_.poll();
  Steps found = compute(term);
  std::ranges::sort(found);
  const auto repeats = std::ranges::unique(found, {}, [](const Step& step) {
    return std::tuple(step.event, step.target, step.hole, step.inside);
  });
  found.erase(repeats.begin(), repeats.end());
  found.shrink_to_fit();
  if (has_hole) return steps_with_holes_[term] = std::move(found);
  std::optional<Steps>& kept = steps_[term];
  return kept ? *kept : kept.emplace(std::move(found));
}

Steps Terms::compute(Term term) {
  const Node node = nodes_[term];
  if (rendezvous_ != nullptr && node.kind >= Kind::kChoice) return negotiate(node);
  Steps found;
  switch (node.kind) {
    case Kind::kStop:
    case Kind::kDone:
      return {};
    case Kind::kSkip:
      return {{kTick, kDone}};
    case Kind::kDiv:
      return {{kTau, kDiv}};
    case Kind::kOffer:
      return language_.offer(node.data);
    case Kind::kDeferred:
    case Kind::kThen:
      return steps(start(term));
    case Kind::kError:
      throw InputError(errors_[node.data]);
    case Kind::kChaos:
      found.push_back({kTau, kStop});
      [[fallthrough]];
    case Kind::kRun:
      for (const Event event : list(node.data)) found.push_back({event, term});
      return found;
    case Kind::kExplicit:
      for (const auto [event, target] : graphs_[node.data].from(node.right)) {
        found.push_back({event, event == kTick ? kDone : make(node.kind, node.data, 0, target)});
      }
      return found;
    case Kind::kHole:
      for (const Event event : holes_->at(node.right)) {
        found.push_back({event, event == kTick ? kDone : term, kTau, node.right, event});
      }
      return found;
    case Kind::kInternal:
      for (const Term operand : list(node.data)) found.push_back({kTau, start(operand)});
      return found;
    case Kind::kChoice:
      return choose(node);
    case Kind::kChase:
      return chase(node);
    case Kind::kPriority:
      return prioritise(node);
    case Kind::kCompress:
      return steps(compressed(term));
    case Kind::kInterrupt:
    case Kind::kJointChoice:
      return contend(node);
    case Kind::kParallel:
      return compose(node);
    default:
      return follow(node);
  }
}

Steps Terms::choose(const Node& node) {
  Steps found;
  const Tuples::Tuple operands = list(node.data);
  for (std::size_t i = 0; i < operands.size(); ++i) {
    for (Step step : steps(operands[i])) {
      if (step.event == kTau) {
        std::vector<Term> others(operands.begin(), operands.end());
        others[i] = step.target;
        step.target = choice(others);
      }
      found.push_back(step);
    }
  }
  return found;
}

// The operators that run one operand.
Steps Terms::follow(const Node& node) {
  Steps found;
  if (node.kind == Kind::kTimeout) found.push_back({kTau, start(node.right)});
  for (const Step& step : steps(node.left)) {
    const auto going_on = [&] { return make(node.kind, node.data, step.target, node.right); };
    if (step.event == kTick) {
      found.push_back(node.kind == Kind::kSequence ? hidden(step, start(node.right)) : step);
    } else if (node.kind == Kind::kTimeout && step.event != kTau) {
      found.push_back(step);
    } else if (node.kind == Kind::kException && contains(node.data, step.event)) {
      found.push_back(to(step, start(node.right)));
    } else if (node.kind == Kind::kHide && contains(node.data, step.event)) {
      found.push_back(hidden(step, going_on()));
    } else if (node.kind == Kind::kRename) {
      for (const Event event : renamed(node.data, step.event)) {
        found.emplace_back(to(step, going_on())).event = event;
      }
    } else {
      found.push_back(to(step, going_on()));
    }
  }
  return found;
}

// An interrupt, or a choice whose operands may go on together.
Steps Terms::contend(const Node& node) {
  Steps found;
  const auto both = [&](Term left, Term right) { return make(node.kind, node.data, left, right); };
  for (const Step& step : steps(node.left)) {
    if (!contains(node.data, step.event)) {
      const bool goes_on =
          step.event == kTau || (node.kind == Kind::kInterrupt && step.event != kTick);
      found.push_back(goes_on ? to(step, both(step.target, node.right)) : step);
      continue;
    }
    for (const Step& other : with_event(steps(node.right), step.event)) {
      found.push_back(to(step, both(step.target, other.target)));
    }
  }
  for (const Step& step : steps(node.right)) {
    if (contains(node.data, step.event)) continue;
    found.push_back(step.event == kTau ? to(step, both(node.left, step.target)) : step);
  }
  return found;
}

Steps Terms::compose(const Node& node) {
  if (node.left == kDone && node.right == kDone) return {{kTick, kDone}};
  const Meeting& meeting = meetings_[node.data];
  Steps found;
  const auto add = [&](const Step& step, bool hides, Term left, Term right) {
    const Term target = make(Kind::kParallel, node.data, left, right);
    found.push_back(hides ? hidden(step, target) : to(step, target));
  };
  const Steps& on_right = steps(node.right);
  for (const Step& step : steps(node.left)) {
    const Role part = role(meeting, true, step.event);
    if (part == kAlone) add(step, step.event == kTick, step.target, node.right);
    if (part != kJoint) continue;
    for (const Event partner : partners(meeting, step.event)) {
      for (const Step& other : with_event(on_right, partner)) {
        add(step, meeting.kind == Meeting::kLinked, step.target, other.target);
      }
    }
  }
  for (const Step& step : on_right) {
    if (role(meeting, false, step.event) == kAlone)
      add(step, step.event == kTick, node.left, step.target);
  }
  return found;
}

Steps Terms::prioritise(const Node& node) {
  const Tuples::Tuple sets = list(node.data);
  const auto rank = [&](Event event) -> std::optional<std::size_t> {
    if (event < kFirstVisible) return 0;
    const auto set =
        std::ranges::find_if(sets, [&](u32 number) { return contains(number, event); });
    return set == sets.end() ? std::nullopt : std::optional<std::size_t>(set - sets.begin());
  };
  std::size_t best = sets.size();
  for (const Step& step : steps(node.left)) best = std::min(best, rank(step.event).value_or(best));
  Steps found;
  for (const Step& step : steps(node.left)) {
    if (rank(step.event).value_or(best) != best) continue;
    found.push_back(step.event == kTick ? step : to(step, make(node.kind, node.data, step.target)));
  }
  return found;
}

// Hidden steps that lead round in a circle are a divergence.
Steps Terms::chase(const Node& node) {
  const auto settle = [this](Term term) {
    for (std::set<Term> seen; !with_event(steps(term), kTau).empty();
         term = steps(term)[0].target) {
      if (!seen.insert(term).second) return kDiv;
    }
    return term;
  };
  Steps found;
  for (const Step& step : steps(settle(node.left))) {
    found.push_back(step.event < kFirstVisible ? step
                                               : to(step, make(node.kind, 0, settle(step.target))));
  }
  return found;
}

}  // namespace statewave::process
