#include "compiler/logic/watcher.hpp"

namespace statewave::logic {
namespace {

using Letter = Watcher::Letter;

// Moves each attempt at the sequence on by a letter, and says whether one is complete. A hidden
// step counts only where it is named.
bool advance(const Pattern::Sequence& sequence, u64& attempts, Letter letter) {
  u64 next = 0;
  for (std::size_t i = 0; i < sequence.choices.size(); ++i) {
    const Pattern::Choice& choice = sequence.choices[i];
    const u64 attempt = attempts & u64{1} << i;
    const bool is_state = letter.kind == Letter::kState;
    const u64 items = is_state ? choice.states : choice.events;
    const bool is_named = (letter.items & items) != 0;
    const bool counts =
        items != 0 && (letter.kind != Letter::kHidden || (is_named && !choice.is_negated));
    if (counts && is_named != choice.is_negated) next |= attempt << 1;
    if (!counts || choice.is_later || (is_state && choice.events != 0)) next |= attempt;
  }
  const u64 complete = u64{1} << sequence.choices.size();
  attempts = next & ~complete;
  return (next & complete) != 0;
}

// The same for a sequence that may begin at any letter.
bool occurs(const Pattern::Sequence& sequence, u64& attempts, Letter letter) {
  attempts |= 1;
  const bool is_complete = advance(sequence, attempts, letter);
  attempts &= ~u64{1};
  return is_complete;
}

}  // namespace

Watcher::Watcher(Pattern::Shape shape) : shape_(std::move(shape)) {
  number_of(shape_.opening.empty() ? entered({}) : Mode());
}

u32 Watcher::number_of(const Mode& mode) {
  const auto [entry, is_new] = numbers_.try_emplace(mode, modes_.size());
  if (is_new) modes_.push_back({mode});
  return entry->second;
}

const std::vector<u32>& Watcher::look_up(u32 mode, Letter letter) {
  const auto [entry, is_new] = steps_.try_emplace({mode, letter.kind, letter.items});
  if (is_new) {
    std::vector<Mode> next;
    step(modes_[mode].mode, letter, next);
    for (const Mode& found : next) entry->second.push_back(number_of(found));
    if (letter.items == 0) modes_[mode].after_nothing[letter.kind] = &entry->second;
  }
  return entry->second;
}

Watcher::Mode Watcher::entered(Mode mode) const {
  mode.phase = kInside;
  mode.scope = 0;
  if (!shape_.subject.empty()) return mode;
  if (shape_.body == Pattern::kLeadsTo) mode.phase = kPending;
  return shape_.body == Pattern::kNever ? broken(mode) : mode;
}

Watcher::Mode Watcher::broken(const Mode& mode) const {
  return shape_.must_close ? Mode{kBroken, mode.scope} : Mode{kFound};
}

void Watcher::step(Mode mode, Letter letter, std::vector<Mode>& next) const {
  const bool is_state = letter.kind == Letter::kState;
  const bool followed_object = mode.follows_object;
  // What came right before may lie outside the scope.
  if (shape_.body == Pattern::kOnlyRightAfter && mode.phase <= kInside) {
    const bool lasts =
        letter.kind != Letter::kEvent && (is_state || shape_.object.choices.back().events != 0);
    mode.follows_object = occurs(shape_.object, mode.object, letter) || (lasts && followed_object);
  }
  if (mode.phase != kOutside) {
    step_in_scope(mode, letter, followed_object, next);
    return;
  }
  const bool opens = occurs(shape_.opening, mode.scope, letter);
  next.push_back(mode);
  if (opens && is_state) step_in_scope(entered(mode), letter, followed_object, next);
  if (opens && !is_state) next.push_back(entered(mode));
}

void Watcher::step_in_scope(Mode mode, Letter letter, bool followed_object,
                            std::vector<Mode>& next) const {
  const bool is_state = letter.kind == Letter::kState;
  const bool closes = occurs(shape_.closing, mode.scope, letter);
  if (mode.phase >= kBroken) {
    next.push_back(closes || mode.phase == kFound ? Mode{kFound} : mode);
    return;
  }
  if (mode.phase == kPending) {
    step_pending(mode, letter, closes, next);
    return;
  }
  bool is_hit = occurs(shape_.subject, mode.subject, letter);
  if (closes) {
    if (is_hit && !is_state && shape_.body == Pattern::kSometimes) next.push_back({kFound});
    return;
  }
  if (shape_.body == Pattern::kNeedsEarlier && occurs(shape_.object, mode.object, letter)) return;
  if (shape_.body == Pattern::kOnlyRightAfter) is_hit &= !followed_object;
  if (shape_.body >= Pattern::kStaysReachable) is_hit = (letter.items & kIsLost) != 0;
  if (shape_.body == Pattern::kIsReachable && !is_hit) return;

  const bool is_duty = shape_.body == Pattern::kLeadsTo || shape_.body == Pattern::kRightAfter;
  next.push_back(is_hit && !is_duty ? broken(mode) : mode);
  if (!is_hit || !is_duty) return;
  Mode pending{.phase = kPending, .scope = mode.scope};
  if (shape_.body == Pattern::kRightAfter) {
    pending.object = 1;
  } else if (is_state && occurs(shape_.object, pending.object, letter)) {
    return;
  }
  next.push_back(pending);
}

// The event that ends a scope may still be the one that is awaited.
void Watcher::step_pending(Mode mode, Letter letter, bool closes, std::vector<Mode>& next) const {
  const bool is_next = shape_.body == Pattern::kRightAfter;
  const bool has_come = (is_next ? advance : occurs)(shape_.object, mode.object, letter);
  if (has_come && (!closes || letter.kind != Letter::kState)) return;
  if (closes) {
    next.push_back({kFound});
  } else {
    next.push_back(is_next && mode.object == 0 ? broken(mode) : mode);
  }
}

}  // namespace statewave::logic
