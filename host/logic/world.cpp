#include "host/logic/world.hpp"

#include <algorithm>
#include <unordered_map>

#include "compiler/logic/slot_observer.hpp"
#include "compiler/logic/vocabulary.hpp"

namespace statewave::logic {

World::World(StateGraph& states)
    : states_(states),
      graph_(states.find_ordered_edges()),
      initial_(states.initial_states()),
      labels_(list_labels(states.network())),
      observer_(observer_of(states.network())) {
  std::map<std::string, u32> numbers;
  for (const std::string& label : labels_) {
    const std::string name = states.network().evaluator ? split_event(label).name : label;
    actions_.push_back(numbers.try_emplace(name, numbers.size()).first->second);
  }
}

const Truth& World::where(const std::string& predicate, const Place& place) try {
  auto known = truths_.find(predicate);
  if (known == truths_.end())
    known = truths_.emplace(predicate, evaluate(observer_->compile(predicate))).first;
  return known->second;
} catch (const BadFormula& error) {
  place.fail(error.what());
}

// A predicate is asked once for each combination of the values that it reads.
Truth World::evaluate(const Observer::Predicate& predicate) {
  enum Value : u8 { kUnknown, kFalse, kTrue, kUndefined };
  constexpr u32 kMostListedBits = 16;
  constexpr std::size_t kMostRemembered = 1 << 20;

  Truth truth;
  const auto ask = [&](u32 state) {
    try {
      return predicate.holds(states_.values_of(state)) ? kTrue : kFalse;
    } catch (const BadFormula& error) {
      if (truth.trouble.empty() || error.what() < truth.trouble) truth.trouble = error.what();
      return kUndefined;
    }
  };
  u32 bits = 0;
  std::vector<std::pair<u32, u32>> widths;
  for (const u32 slot : predicate.slots)
    bits += widths.emplace_back(slot, states_.width_of(slot)).second;
  std::vector<Value> listed(bits <= kMostListedBits ? 1U << bits : 0);
  std::unordered_map<u64, Value> hashed;
  const auto recall = [&](u32 state) {
    u64 key = 0;
    for (const auto& [slot, width] : widths) key = key << width | states_.value_of(state, slot);
    if (hashed.size() == kMostRemembered) hashed.clear();
    Value& value = listed.empty() ? hashed[key] : listed[key];
    if (value == kUnknown) value = ask(state);
    return value;
  };
  allowance().take(bytes_of_set());
  u64 count = 0;
  truth.holds = select([&](u32 state) {
    const Value value = bits <= 64 ? recall(state) : ask(state);
    if (value == kTrue) ++count;
    if (value == kUndefined && truth.is_undefined.words.empty()) {
      allowance().take(bytes_of_set());
      truth.is_undefined = Bits(graph_.states(), false);
    }
    if (value == kUndefined) truth.is_undefined.set(state);
    return value == kTrue;
  });
  truth.is_constant = truth.is_undefined.words.empty() && (count == 0 || count == graph_.states());
  return truth;
}

std::vector<std::string> World::members_of(const std::string& set, const Place& place) try {
  return observer_->list_members(set, states_.network().initial_states);
} catch (const BadFormula& error) {
  place.fail(error.what());
}

const Truth& World::deadlocks() {
  if (!deadlocks_) {
    allowance().take(bytes_of_set());
    deadlocks_ = Truth{select(
        [this](u32 state) { return graph_.from(state).empty() && !states_.is_final(state); })};
  }
  return *deadlocks_;
}

}  // namespace statewave::logic
