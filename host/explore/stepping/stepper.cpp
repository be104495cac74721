#include "host/explore/stepping/stepper.hpp"

#include "compiler/store/sorted.hpp"

namespace statewave::explore {

std::string event_key(std::string_view label) {
  std::string text(label);
  std::replace(text.begin(), std::ranges::find(text, '"'), '\t', ' ');
  const auto [name, fields] = split_event(text);
  std::string key(name);
  for (const auto& field : fields) key.append(1, '\0').append(field);
  return key;
}

void Stepper::list(const Valuation& state, Choices& choices, u32 only) {
  choices.moves.clear();
  choices.writes.clear();
  choices.failed.clear();
  choices.obstacle.reset();
  const bool may_rest = add_moves(state, only, choices);
  if (only != kNone) return;
  if (choices.moves.empty() && !may_rest && !choices.obstacle) {
    const auto stuck = std::ranges::find(checks_, Check::kStuck, &Check::trigger);
    if (stuck != checks_.end()) choices.failed.push_back(static_cast<u32>(stuck - checks_.begin()));
  }
  sort_and_drop_repeats(choices.failed);
}

std::optional<u32> Stepper::find_label(std::string_view text) {
  constexpr u32 kMostSpellings = 1 << 16;
  if (const std::optional<u32> label = labels_.find(text)) return label;
  if (const std::optional<u32> known = spellings_.find(text)) return label_of_spelling_[*known];
  for (; keyed_labels_ < labels_.size(); ++keyed_labels_) {
    const auto [entry, is_new] = by_key_.emplace(event_key(labels_[keyed_labels_]), keyed_labels_);
    if (!is_new) entry->second = kNone;
  }
  const auto found = by_key_.find(event_key(text));
  if (found == by_key_.end() || found->second == kNone) return std::nullopt;
  if (spellings_.size() < kMostSpellings) {
    spellings_.intern(text);
    label_of_spelling_.push_back(found->second);
  }
  return found->second;
}

}  // namespace statewave::explore
