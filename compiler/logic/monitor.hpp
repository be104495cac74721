// Safety formulas as one more slot of a network, so that the wave checks them.
//
// The monitor follows every label and blocks none, so the model has the same runs with it. It is
// deterministic where that keeps it small, and otherwise guesses which way a formula will break.
#pragma once

#include <map>
#include <span>

#include "compiler/logic/mcl.hpp"
#include "compiler/network/network.hpp"

namespace statewave::logic {

class Monitor {
 public:
  static constexpr const char* kDetail =
      "the formula is false: it forbids this sequence of actions";

  // For each place where the formulas wait for an action, whether a label is that action.
  using Letter = std::vector<bool>;

  // Whether they are all safety formulas, and small enough.
  static bool can_watch(std::span<const Mcl* const> formulas);

  // The formulas must outlive it.
  Monitor(std::vector<const Mcl*> formulas, const Network& network);

  [[nodiscard]] u32 size() const { return static_cast<u32>(states_.size()); }
  [[nodiscard]] const std::vector<u32>& initial_states() const { return initial_; }
  [[nodiscard]] Letter letter_of(const std::string& label) const;
  [[nodiscard]] std::vector<u32> after(u32 state, const Letter& letter) const;
  [[nodiscard]] std::vector<u32> broken_formulas(u32 state) const;

 private:
  using Spots = std::vector<u32>;  // Sorted.

  // A box that waits for its action or, for the first few, the failure of a formula.
  struct Spot {
    u32 formula = 0;
    u32 action = 0;
    Spots next;
  };

  Spots add_spots(u32 formula);
  [[nodiscard]] Letter letter_for(const std::function<bool(const Action&)>& atom) const;
  [[nodiscard]] std::vector<Letter> possible_letters(const Network& network) const;
  [[nodiscard]] Spots step(const Spots& from, const Letter& letter) const;
  [[nodiscard]] std::vector<u32> states_for(const Spots& spots) const;
  bool determinise(const Spots& start, const std::vector<Letter>& letters);
  void add_state(const Spots& spots);

  std::vector<const Mcl*> formulas_;
  std::string hidden_label_;
  std::vector<Spot> spots_;
  bool is_deterministic_ = false;
  std::vector<Spots> states_;
  std::map<Spots, u32> numbers_;
  std::vector<u32> initial_;
};

// `checks` has one for each formula.
void add_monitor(Network& network, const std::shared_ptr<const Monitor>& monitor,
                 const std::vector<Check>& checks);

}  // namespace statewave::logic
