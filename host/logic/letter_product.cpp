#include "host/logic/letter_product.hpp"

#include <algorithm>

namespace statewave::logic {
namespace {

constexpr u32 kGuarded = ~u32{0};
constexpr u64 kBytesPerEntry = 128;

}  // namespace

void LetterProduct::Letter::add(std::span<const Alphabet::Test> tests, u32 state) {
  const Alphabet::Test* undefined = nullptr;
  for (const Alphabet::Test& test : tests) {
    if (test.truth->holds[state]) continue;
    if (test.truth->is_undefined.words.empty() || !test.truth->is_undefined[state]) return;
    undefined = &test;
  }
  (undefined == nullptr ? bits : unknown) |= tests[0].bit;
  if (undefined != nullptr) culprit = undefined;
}

void LetterProduct::Letter::fail() const {
  culprit->place.fail("in a reachable state, " + culprit->truth->trouble);
}

std::vector<u64> LetterProduct::Letter::alternatives() const {
  constexpr u32 kMostUnknown = 8;
  if (count_bits(unknown) > kMostUnknown) fail();
  std::vector<u64> all{bits};
  for (u64 some = unknown; some != 0; some = (some - 1) & unknown) all.push_back(bits | some);
  return all;
}

LetterProduct::LetterProduct(World& world, Alphabet alphabet)
    : world_(world), alphabet_(std::move(alphabet)), loan_(world.allowance()) {
  for (u32 label = 0; label < alphabet_.events.size(); ++label) {
    const Alphabet::Event& event = alphabet_.events[label];
    kind_of_label_.push_back(event.guards.empty() ? kind_of(event.bits, world.is_hidden(label))
                                                  : kGuarded);
  }
}

u32 LetterProduct::kind_of(u64 bits, bool is_hidden) {
  const auto [entry, is_new] = kind_numbers_.try_emplace({bits, is_hidden}, kinds_.size());
  if (is_new) kinds_.push_back(entry->first);
  return entry->second;
}

LetterProduct::Row& LetterProduct::row_of(Situation situation) {
  if (situation.mode >= rows_.size()) rows_.resize(situation.mode + 1);
  const auto [entry, is_new] = rows_[situation.mode].try_emplace(situation.state_bits);
  if (is_new) {
    loan_.add(kBytesPerEntry + kinds_.size() * sizeof(void*));
    entry->second = {situation, {is_goal(situation, false), is_goal(situation, true)}};
  }
  return entry->second;
}

bool LetterProduct::enter(Node node) {
  state_ = node.state;
  letter_ = {};
  for (const Alphabet::Test& test : alphabet_.tests) letter_.add({&test, 1}, state_);
  const bool is_same = row_ != nullptr && row_->situation.mode == node.mode &&
                       row_->situation.state_bits == letter_.bits;
  if (!is_same) row_ = &row_of({node.mode, letter_.bits});
  const std::size_t end = world_.graph().from(state_).empty() ? 1 : 0;
  if (letter_.unknown == 0) return row_->is_goal[end];
  for (const u64 bits : letter_.alternatives()) {
    if (row_of({node.mode, bits}).is_goal[end] != row_->is_goal[end]) letter_.fail();
  }
  return row_->is_goal[end];
}

std::span<const Product::Step> LetterProduct::steps(Graph::Edge edge) {
  const u32 kind = kind_of_label_[edge.label];
  if (kind < row_->by_kind.size() && row_->by_kind[kind] != nullptr && letter_.unknown == 0)
    return *row_->by_kind[kind];
  return steps_with_guards(edge.label);
}

const std::vector<Product::Step>& LetterProduct::steps_with_guards(u32 label) {
  Letter event{alphabet_.events[label].bits};
  for (const std::vector<Alphabet::Test>& guard : alphabet_.events[label].guards)
    event.add(guard, state_);
  const bool is_hidden = world_.is_hidden(label);
  const std::vector<Step>& found = look_up(*row_, kind_of(event.bits, is_hidden));
  if (letter_.unknown == 0 && event.unknown == 0) return found;
  for (const u64 state_bits : letter_.alternatives()) {
    for (const u64 event_bits : event.alternatives()) {
      if (look_up(row_of({row_->situation.mode, state_bits}), kind_of(event_bits, is_hidden)) !=
          found) {
        (event_bits != event.bits ? event : letter_).fail();
      }
    }
  }
  return found;
}

const std::vector<Product::Step>& LetterProduct::look_up(Row& row, u32 kind) {
  if (kind >= row.by_kind.size()) row.by_kind.resize(kinds_.size());
  if (row.by_kind[kind] == nullptr) {
    row.by_kind[kind] =
        &steps_.emplace_back(find_steps(row.situation, kinds_[kind].first, kinds_[kind].second));
    loan_.add(kBytesPerEntry * (1 + steps_.back().size()));
    for (const Step& step : steps_.back()) {
      marks_ |= step.postponed;
      mode_steps_.try_emplace({row.situation.mode, step.mode}, step.postponed).first->second &=
          step.postponed;
    }
  }
  return *row.by_kind[kind];
}

std::vector<bool> LetterProduct::repeating_modes() const {
  Graph modes;
  auto step = mode_steps_.begin();
  for (u32 mode = 0; mode < rows_.size(); ++mode) {
    for (; step != mode_steps_.end() && step->first.first == mode; ++step) {
      if (step->first.second < rows_.size()) modes.edges.push_back({0, step->first.second});
    }
    modes.end_state();
  }
  const std::vector<u32> components = find_components(modes, 0);
  std::vector<u64> postponed(rows_.size(), ~u64{0});
  for (const auto& [ends, bits] : mode_steps_) {
    if (ends.second < rows_.size() && components[ends.first] == components[ends.second])
      postponed[components[ends.first]] &= bits;
  }
  std::vector<bool> repeats(rows_.size());
  for (u32 mode = 0; mode < rows_.size(); ++mode) repeats[mode] = postponed[components[mode]] == 0;
  return repeats;
}

}  // namespace statewave::logic
