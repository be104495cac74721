// The product with an automaton that reads a set of bits for each state and each event.
#pragma once

#include <deque>

#include "host/logic/product.hpp"
#include "host/logic/world.hpp"

namespace statewave::logic {

struct Alphabet {
  struct Test {
    u64 bit = 0;
    const Truth* truth = nullptr;
    Place place;
  };

  struct Event {
    u64 bits = 0;
    std::vector<std::vector<Test>> guards;  // Each adds its bit if the source passes all its tests.
  };

  std::vector<Test> tests;    // Of states.
  std::vector<Event> events;  // By label.
};

// A predicate may be undefined where the automaton would do the same for either value. Anywhere
// else that is an InputError.
class LetterProduct : public Product {
 public:
  LetterProduct(World& world, Alphabet alphabet);

  bool enter(Node node) final;
  std::span<const Step> steps(Graph::Edge edge) final;
  [[nodiscard]] u64 marks() const final { return marks_; }
  [[nodiscard]] std::vector<bool> repeating_modes() const final;

 protected:
  // A mode has yet to read the state that it is paired with.
  struct Situation {
    u32 mode = 0;
    u64 state_bits = 0;
  };

  virtual bool is_goal(Situation situation, bool is_end) = 0;
  virtual std::vector<Step> find_steps(Situation situation, u64 event_bits, bool is_hidden) = 0;

 private:
  struct Row {
    Situation situation;
    std::array<bool, 2> is_goal{};  // If the run can go on, and if it ends.
    std::vector<const std::vector<Step>*> by_kind;
  };

  // Bits that are set, and bits that depend on what is undefined.
  struct Letter {
    u64 bits = 0;
    u64 unknown = 0;
    const Alphabet::Test* culprit = nullptr;

    void add(std::span<const Alphabet::Test> tests, u32 state);
    [[noreturn]] void fail() const;
    [[nodiscard]] std::vector<u64> alternatives() const;
  };

  Row& row_of(Situation situation);
  u32 kind_of(u64 bits, bool is_hidden);
  const std::vector<Step>& look_up(Row& row, u32 kind);
  const std::vector<Step>& steps_with_guards(u32 label);

  World& world_;
  Alphabet alphabet_;
  Loan loan_;
  std::vector<std::pair<u64, bool>> kinds_;  // Of events.
  std::map<std::pair<u64, bool>, u32> kind_numbers_;
  std::vector<u32> kind_of_label_;  // Past all kinds for a label with guards.
  std::deque<std::map<u64, Row>> rows_;
  std::deque<std::vector<Step>> steps_;
  std::map<std::pair<u32, u32>, u64> mode_steps_;  // What all steps between two modes postpone.
  u64 marks_ = 0;

  u32 state_ = 0;
  Letter letter_;
  Row* row_ = nullptr;
};

}  // namespace statewave::logic
