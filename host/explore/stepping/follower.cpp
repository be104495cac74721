#include "host/explore/stepping/follower.hpp"

#include <array>

namespace statewave::explore {

Follower::Follower(Stepper& stepper, std::span<const EventPattern> hidden,
                   std::function<void()> poll, u64 cache_bytes)
    : stepper_(stepper),
      hidden_(hidden),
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
  const auto [number, is_new] = states_.insert(state);
  if (is_new) is_found_.push_back(false);
  if (is_found_[number]) return;
  is_found_[number] = true;
  found_.push_back(number);
}

bool Follower::is_hidden(u32 label) {
  while (is_hidden_.size() <= label) {
    const auto next = static_cast<u32>(is_hidden_.size());
    is_hidden_.push_back(next == stepper_.hidden() || fits_any(hidden_, stepper_.labels()[next]));
  }
  return is_hidden_[label];
}

bool Follower::skips(std::string_view event) {
  if (hidden_.empty()) {
    return stepper_.hidden() != kNone && event == stepper_.labels()[stepper_.hidden()];
  }
  const std::optional<u32> label = stepper_.find_label(event);
  return label ? is_hidden(*label) : fits_any(hidden_, event);
}

// Of the state that was listed last.
void Follower::add_target(const Choices::Move& move) {
  target_ = source_;
  choices_.apply(move, target_);
  add(target_);
}

// Makes a set of what was found, and of where hidden steps lead from there.
u32 Follower::close() {
  const bool may_hide = stepper_.hidden() != kNone || !hidden_.empty();
  for (std::size_t i = 0; may_hide && i < found_.size(); ++i) {
    list(found_[i], hidden_.empty() ? stepper_.hidden() : kNone);
    note_obstacle();
    for (const Choices::Move& move : choices_.moves) {
      if (is_hidden(move.label)) add_target(move);
    }
  }
  for (const u32 state : found_) is_found_[state] = false;
  std::ranges::sort(found_);
  const u32 set = sets_.intern(found_);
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
  for (const u32 state : sets_[current_]) {
    list(state, *label);
    note_obstacle();
    for (const Choices::Move& move : choices_.moves) add_target(move);
  }
  if (found_.empty()) return false;
  current_ = close();
  edges_.intern(edge);
  targets_.push_back(current_);
  if (bytes() > most_bytes_) forget();
  return true;
}

bool Follower::faults_on(std::string_view event) {
  return std::ranges::any_of(sets_[current_], [&](u32 state) {
    return stepper_.faults_on({states_[state].begin(), states_[state].end()}, event);
  });
}

void Follower::forget() {
  const Tuples states = std::exchange(states_, {});
  const Tuples sets = std::exchange(sets_, {});
  edges_ = {};
  targets_.clear();
  is_found_.clear();
  std::vector<u32> members;
  for (const u32 state : sets[current_]) members.push_back(states_.intern(states[state]));
  is_found_.resize(members.size());
  current_ = sets_.intern(members);
  most_bytes_ = cache_bytes_ + 2 * bytes();
}

std::vector<std::string> Follower::possible() {
  std::vector<bool> is_listed;
  std::vector<std::string> events;
  for (const u32 state : sets_[current_]) {
    list(state, kNone);
    is_listed.resize(stepper_.labels().size());
    for (const Choices::Move& move : choices_.moves) {
      if (is_hidden(move.label) || is_listed[move.label]) continue;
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
