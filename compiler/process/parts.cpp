#include "compiler/process/parts.hpp"

#include <algorithm>
#include <utility>

namespace statewave::process {
namespace {

// A composition that multiplies its actions past this is listed as one leaf instead.
constexpr u64 kMostActions = 200'000;

Action hidden(Action action) {
  if (action.event != kTau) action.cause = action.event;
  action.event = kTau;
  return action;
}

}  // namespace

Part Assembly::build(Term process, const std::unordered_set<Term>& reached, u64 budget) {
  reached_ = &reached;
  budget_ = budget;
  return exchange_ ? build_in_passes(process) : build_once(process);
}

Part Assembly::build_once(Term process) {
  slots_.clear();
  subsystems_.clear();
  spent_ = largest_ = holes_ = 0;
  return part(process);
}

bool Assembly::is_network(Term term) {
  const Node node = (*terms_)[term];
  terms_->language().poll();
  if (node.kind == Kind::kCompress) return is_network(terms_->compressed(term));
  if (node.kind == Kind::kHide || node.kind == Kind::kRename) return is_network(node.left);
  return node.kind == Kind::kParallel;
}

Part Assembly::part(Term term) {
  Terms& terms = *terms_;
  if (!is_network(term)) return leaf(term);
  const Node node = terms[term];
  const auto first_slot = static_cast<u32>(slots_.size());
  const std::size_t first_subsystem = subsystems_.size();
  Part inner = part(node.left);
  if (node.kind == Kind::kParallel) {
    std::optional<Part> whole =
        compose(terms.meeting(node.data), std::move(inner), part(node.right));
    subsystems_.push_back({first_slot, static_cast<u32>(slots_.size())});
    if (whole) return std::move(*whole);
    subsystems_.resize(first_subsystem);
    slots_.resize(first_slot);
    return leaf(term);
  }
  for (Action& action : std::exchange(inner.actions, {})) {
    if (node.kind == Kind::kRename) {
      for (const Event event : terms.renamed(node.data, action.event)) {
        inner.actions.emplace_back(action).event = event;
      }
    } else {
      const bool hides = node.kind == Kind::kHide && terms.contains(node.data, action.event);
      inner.actions.push_back(hides ? hidden(std::move(action)) : std::move(action));
    }
  }
  return inner;
}

std::optional<Part> Assembly::compose(const Meeting& meeting, Part left, Part right) {
  Terms& terms = *terms_;
  const u64 most = kMostActions + left.actions.size() + right.actions.size();
  Part whole{.markers = std::move(left.markers)};
  std::ranges::move(right.markers, std::back_inserter(whole.markers));
  const auto is_joint = [&](Action& action, bool on_left) {
    const Terms::Role role = terms.role(meeting, on_left, action.event);
    if (role == Terms::kAlone) {
      whole.actions.push_back(action.event == kTick ? hidden(std::move(action))
                                                    : std::move(action));
    }
    return role == Terms::kJoint;
  };
  const auto key_of = [&](Event event) {
    return exchange_ ? terms.rendezvous()->meeting_key(event) : event;
  };
  std::unordered_map<Event, std::vector<const Action*>> waiting;
  for (Action& action : right.actions) {
    if (is_joint(action, false)) waiting[key_of(action.event)].push_back(&action);
  }
  for (Action& action : left.actions) {
    if (!is_joint(action, true)) continue;
    for (const Event partner : terms.partners(meeting, action.event)) {
      for (const Action* other : waiting[key_of(partner)]) {
        const std::optional<Event> event = joint_event(action.event, other->event);
        if (!event) continue;
        Action& joint = whole.actions.emplace_back(Action{*event, action.cause, action.uses});
        if (meeting.kind == Meeting::kLinked) joint = hidden(std::move(joint));
        std::ranges::copy(other->uses, std::back_inserter(joint.uses));
      }
    }
    if (whole.actions.size() > most) return std::nullopt;
  }
  if (left.done && right.done) {
    std::ranges::copy(*right.done, std::back_inserter(*left.done));
    add_ending(whole, std::move(*left.done));
  }
  return whole;
}

void Assembly::add_ending(Part& whole, Uses done) {
  const auto slot = static_cast<u32>(slots_.size());
  slots_.push_back({"(parallel)", 2, [](u32 value) { return value == 0 ? "running" : "Ω"; }});
  done.push_back(make_use(Op::kMove, slot, {{0, 1}}));
  whole.actions.push_back({kTick, kTau, std::move(done)});
  whole.done = {make_use(Op::kPresent, slot, {{1, 1}})};
}

}  // namespace statewave::process
