#include "compiler/logic/monitor.hpp"

#include <algorithm>
#include <set>

#include "compiler/store/sorted.hpp"

namespace statewave::logic {

bool Monitor::can_watch(std::span<const Mcl* const> formulas) {
  constexpr std::size_t kMostFormulas = 32;
  constexpr std::size_t kMostEquations = 512;
  std::size_t equations = 0;
  for (const Mcl* formula : formulas) {
    if (!formula->equations.is_safety()) return false;
    equations += formula->equations.all.size();
  }
  return formulas.size() <= kMostFormulas && equations <= kMostEquations;
}

Monitor::Monitor(std::vector<const Mcl*> formulas, const Network& network)
    : formulas_(std::move(formulas)),
      hidden_label_(network.hidden_label),
      spots_(formulas_.size()) {
  Spots start;
  for (u32 formula = 0; formula < formulas_.size(); ++formula) {
    std::ranges::copy(add_spots(formula), std::back_inserter(start));
  }
  std::ranges::sort(start);
  const std::vector<Letter> letters = possible_letters(network);
  is_deterministic_ = !letters.empty() && determinise(start, letters);
  if (!is_deterministic_) {
    states_.clear();
    numbers_.clear();
    add_state({});
    for (u32 spot = 0; spot < spots_.size(); ++spot) add_state({spot});
  }
  initial_ = states_for(start);
}

// Returns those at which the formula starts.
Monitor::Spots Monitor::add_spots(u32 formula) {
  const Equations& equations = formulas_[formula]->equations;
  std::map<u32, u32> spot_of;
  for (u32 number = 0; number < equations.all.size(); ++number) {
    if (!equations.all[number].is_modal()) continue;
    spot_of[number] = static_cast<u32>(spots_.size());
    spots_.push_back({formula, equations.all[number].action});
  }
  const auto closure = [&](u32 first) {
    std::set<u32> found;
    std::set<u32> seen;
    for (std::vector<u32> open{first}; !open.empty();) {
      const u32 number = open.back();
      const Equation& equation = equations.all[number];
      open.pop_back();
      if (!seen.insert(number).second) continue;
      if (equation.kind == Equation::kFalse) found.insert(formula);
      if (equation.kind == Equation::kBox) found.insert(spot_of[number]);
      if (equation.kind == Equation::kAnd) open.insert(open.end(), {equation.left, equation.right});
    }
    return Spots(found.begin(), found.end());
  };
  for (const auto& [number, spot] : spot_of)
    spots_[spot].next = closure(equations.all[number].left);
  return closure(equations.root);
}

Monitor::Letter Monitor::letter_for(const std::function<bool(const Action&)>& atom) const {
  std::vector<std::vector<bool>> values;
  values.reserve(formulas_.size());
  for (const Mcl* formula : formulas_) values.push_back(formula->evaluate(atom));
  Letter letter(spots_.size());
  for (std::size_t spot = formulas_.size(); spot < spots_.size(); ++spot) {
    letter[spot] = values[spots_[spot].formula][spots_[spot].action];
  }
  return letter;
}

Monitor::Letter Monitor::letter_of(const std::string& label) const {
  const bool is_hidden = !label.empty() && label == hidden_label_;
  return letter_for([&](const Action& atom) { return atom.matches(label, is_hidden); });
}

// An evaluator's labels are not known yet, so any atoms may hold together, but only one exact
// label. None if that makes too many.
std::vector<Monitor::Letter> Monitor::possible_letters(const Network& network) const {
  constexpr u32 kMostAtoms = 12;
  std::set<Letter> letters;
  for (u32 label = 0; label < network.labels.size(); ++label)
    letters.insert(letter_of(network.labels[label]));
  if (!network.evaluator) return {letters.begin(), letters.end()};

  std::map<std::pair<Action::Kind, std::string>, u32> bits;
  u32 exact = 0;
  for (const Mcl* formula : formulas_) {
    for (const Action& action : formula->actions) {
      if (!action.is_atom()) continue;
      const u32 bit = bits.try_emplace({action.kind, action.text}, 1U << bits.size()).first->second;
      if (bits.size() > kMostAtoms) return {};
      if (action.kind == Action::kLabel) exact |= bit;
    }
  }
  letters.insert(letter_of(hidden_label_));
  for (u32 atoms = 0; atoms < 1U << bits.size(); ++atoms) {
    if (count_bits(atoms & exact) > 1) continue;
    letters.insert(letter_for(
        [&](const Action& atom) { return (atoms & bits.at({atom.kind, atom.text})) != 0; }));
  }
  return {letters.begin(), letters.end()};
}

void Monitor::add_state(const Spots& spots) {
  if (numbers_.try_emplace(spots, size()).second) states_.push_back(spots);
}

// The bound keeps the search linear in the formulas.
bool Monitor::determinise(const Spots& start, const std::vector<Letter>& letters) {
  add_state(start);
  for (u32 state = 0; state < size(); ++state) {
    for (const Letter& letter : letters) add_state(step(states_[state], letter));
    if (size() > 4 * spots_.size()) return false;
  }
  return true;
}

Monitor::Spots Monitor::step(const Spots& from, const Letter& letter) const {
  Spots to;
  for (const u32 spot : from) {
    if (letter[spot]) to.insert(to.end(), spots_[spot].next.begin(), spots_[spot].next.end());
  }
  sort_and_drop_repeats(to);
  return to;
}

std::vector<u32> Monitor::states_for(const Spots& spots) const {
  if (is_deterministic_ || spots.empty()) return {numbers_.at(spots)};
  std::vector<u32> states;
  for (const u32 spot : spots) states.push_back(spot + 1);
  return states;
}

std::vector<u32> Monitor::after(u32 state, const Letter& letter) const {
  return states_for(step(states_[state], letter));
}

std::vector<u32> Monitor::broken_formulas(u32 state) const {
  return {states_[state].begin(), std::ranges::lower_bound(states_[state], formulas_.size())};
}

}  // namespace statewave::logic
