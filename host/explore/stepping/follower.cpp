#include "host/explore/stepping/follower.hpp"

#include <array>

namespace statewave::explore {

Follower::Follower(Stepper& stepper, std::function<void()> poll, u64 cache_bytes)
    : stepper_(stepper),
      pulse_(std::move(poll)),
      cache_bytes_(cache_bytes),
      most_bytes_(cache_bytes) {
  for (const Check& check : stepper.checks()) {
    if (check.trigger == Check::kGivesUp) obstacle_ = check.fails_at_start.value_or("");
  }
  for (const Valuation& state : stepper.initial_states()) add(state);
  current_ = close();
}

void Follower::list(u32 state, u32 only) {
  pulse_.beat();
  source_.assign(states_[state].begin(), states_[state].end());
  stepper_.list(source_, choices_, only);
}

void Follower::note_obstacle() {
  if (choices_.obstacle && obstacle_.empty()) {
    obstacle_ = stepper_.describe_failure(*choices_.obstacle, source_);
  }
}

void Follower::add(std::span<const u32> state) {
  const auto [number, is_new] = states_.intern(state);
  if (is_new) is_found_.push_back(false);
  if (is_found_[number]) return;
  is_found_[number] = true;
  found_.push_back(number);
}

void Follower::add_targets(u32 state, u32 label) {
  list(state, label);
  note_obstacle();
  for (const Choices::Move& move : choices_.moves) {
    target_ = source_;
    choices_.apply(move, target_);
    add(target_);
  }
}

// Makes a set of what was found, and of where hidden steps lead from there.
u32 Follower::close() {
  for (std::size_t i = 0; stepper_.hidden() != kNone && i < found_.size(); ++i) {
    add_targets(found_[i], stepper_.hidden());
  }
  for (const u32 state : found_) is_found_[state] = false;
  std::ranges::sort(found_);
  const u32 set = sets_.intern(found_).first;
  found_.clear();
  return set;
}

// A label may be known only once a state has offered it.
std::optional<u32> Follower::label_of(std::string_view event) {
  if (const std::optional<u32> label = stepper_.find_label(event)) return label;
  for (const u32 state : sets_[current_]) {
    list(state, kNone);
    if (const std::optional<u32> label = stepper_.find_label(event)) return label;
  }
  for (const u32 state : sets_[current_]) {
    list(state, kNone);
    note_obstacle();
  }
  return std::nullopt;
}

bool Follower::take(std::string_view event) {
  pulse_.beat();
  const std::optional<u32> label = label_of(event);
  if (!label) return false;
  const std::array edge{current_, *label};
  if (const std::optional<u32> known = edges_.find(edge)) {
    current_ = targets_[*known];
    return true;
  }
  for (const u32 state : sets_[current_]) add_targets(state, *label);
  if (found_.empty()) return false;
  current_ = close();
  edges_.intern(edge);
  targets_.push_back(current_);
  if (bytes() > most_bytes_) forget();
  return true;
}

void Follower::forget() {
  const Lists states = std::exchange(states_, {});
  const Lists sets = std::exchange(sets_, {});
  edges_ = {};
  targets_.clear();
  is_found_.clear();
  std::vector<u32> members;
  for (const u32 state : sets[current_]) members.push_back(states_.intern(states[state]).first);
  is_found_.resize(members.size());
  current_ = sets_.intern(members).first;
  most_bytes_ = cache_bytes_ + 2 * bytes();
}

std::vector<std::string> Follower::possible() {
  std::vector<bool> is_listed;
  std::vector<std::string> events;
  for (const u32 state : sets_[current_]) {
    list(state, kNone);
    is_listed.resize(stepper_.labels().size());
    for (const Choices::Move& move : choices_.moves) {
      if (move.label == stepper_.hidden() || is_listed[move.label]) continue;
      is_listed[move.label] = true;
      events.push_back(stepper_.labels()[move.label]);
    }
  }
  std::ranges::sort(events);
  return events;
}

std::optional<bool> Follower::may_have_finished() {
  std::optional<bool> answer;
  for (const u32 state : sets_[current_]) {
    answer = stepper_.has_finished({states_[state].begin(), states_[state].end()});
    if (answer != false) break;
  }
  return answer;
}

}  // namespace statewave::explore
