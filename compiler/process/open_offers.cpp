// How an assembly finds the values that its leaves pass to each other.
#include <algorithm>
#include <utility>

#include "compiler/process/parts.hpp"

namespace statewave::process {
namespace {

// More values than this are tried only once a search has come to an offer that needs them.
constexpr double kFewValues = 4096;
constexpr u64 kWorkOfPass = 1000;

}  // namespace

// The leaves are listed one after the other, so a pass is out of date if a later one has given new
// values. Each further pass may list less, so they come to an end.
Part Assembly::build_in_passes(Term process) {
  for (u64 allowance = budget_;; budget_ /= 4) {
    Part whole = build_once(process);
    close(whole);
    if (!exchange_->has_news()) {
      largest_ = std::max(largest_, exchange_->work());
      return whole;
    }
    allowance -= std::min(allowance, scout(allowance) + kWorkOfPass + largest_ / 16);
  }
}

// Follows values from leaf to leaf, which would otherwise take a pass for each exchange.
u64 Assembly::scout(u64 allowance) {
  const u64 start = exchange_->work();
  u64 steps = 0;
  const auto spent = [&] { return steps + exchange_->work() - start; };
  for (std::deque<Term> open; spent() < allowance;) {
    if (exchange_->has_news()) {
      std::ranges::copy(exchange_->take_news(), std::back_inserter(open));
      continue;
    }
    if (open.empty()) break;
    const Term term = open.front();
    open.pop_front();
    if (listed_.contains(term)) continue;
    try {
      if (is_bulky(term)) {
        unscouted_.insert(term);
        continue;
      }
      const Steps found = exchange_->instantiate(term, true);
      listed_.insert(term);
      for (const Step& step : found) open.push_back(step.target);
      steps += found.size();
    } catch (const InputError&) {
      ++steps;  // It matters only once a search has reached the state.
    }
  }
  exchange_->drop_news();
  return spent();
}

bool Assembly::is_bulky(Term term) {
  terms_->language().poll();
  const Node node = (*terms_)[term];
  if (node.has_hole) return true;
  if (node.kind == Kind::kParallel) return is_worth_slots(term);
  if (node.kind == Kind::kChoice) {
    return std::ranges::any_of(terms_->list(node.data),
                               [this](Term operand) { return is_bulky(operand); });
  }
  return node.kind >= Kind::kSequence &&
         (is_bulky(node.left) || (node.kind == Kind::kInterrupt && is_bulky(node.right)));
}

// No action has a further partner now. One that is still open is no transition, but says where the
// values of its domains are needed.
void Assembly::close(Part& whole) {
  Rendezvous& language = *terms_->rendezvous();
  for (Action& action : std::exchange(whole.actions, {})) {
    Event& event = action.event == kTau ? action.cause : action.event;
    if (!language.is_open(event)) {
      if (const std::optional<Event> seen = language.alone(event)) {
        event = *seen;
        whole.actions.push_back(std::move(action));
      }
    } else if (const Term request = terms_->make(Kind::kClosed, event); !generate(event, request)) {
      for (Use& use : action.uses) use.op = Op::kPresent;
      whole.markers.push_back({request, std::move(action.uses)});
    }
  }
}

bool Assembly::generate(Event open, Term request) {
  if (generated_.contains(open)) return true;
  Rendezvous& language = *terms_->rendezvous();
  const bool is_needed = reached_->contains(request);
  if (is_needed) needed_gates_.insert(language.gate_of(open));
  try {
    if (language.count(open) > kFewValues && !needed_gates_.contains(language.gate_of(open)))
      return false;
    for (const Event event : language.generate(open)) exchange_->publish(event);
  } catch (const InputError&) {
    if (is_needed) throw;
    return false;
  }
  generated_.insert(open);
  return true;
}

// Two open events that settle each other's values give those values to the leaves.
std::optional<Event> Assembly::joint_event(Event left, Event right) {
  if (!exchange_) return left;
  Rendezvous& language = *terms_->rendezvous();
  const std::optional<Event> event = language.meet(left, right);
  if (!event || !language.is_open(left) || language.is_open(*event)) return event;
  exchange_->publish(*event);
  return std::nullopt;
}

}  // namespace statewave::process
