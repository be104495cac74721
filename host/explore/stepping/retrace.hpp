// Takes a recorded run again step by step: hidden steps, values and loop.
#pragma once

#include "host/explore/stepping/stepper.hpp"
#include "host/search/result.hpp"

namespace statewave::explore {

struct Recording {
  struct Step {
    std::string label;
    std::string hides;
    std::optional<Assignments> changes;
  };

  std::string name;
  std::optional<u32> assertion;
  std::optional<Assignments> initial;
  std::vector<Step> steps;
  std::optional<u64> loop_start;  // The index of a step.
  std::string component;

  // Whether it tells of states, and so has left out no hidden step.
  [[nodiscard]] bool is_exact() const;
};

// How far a model has gone along with a trace.
struct Replay {
  Verdict verdict = Verdict::kPass;
  u64 steps = 0;
  std::optional<std::string> refused;  // The label of the next step.
  std::vector<std::string> possible;   // There, sorted.
  std::string detail;                  // Why it is no pass.
  std::optional<bool> may_have_finished;
  std::vector<u32> failed;                 // The checks that a last state fails.
  std::vector<std::string> unknown_names;  // Of values that could not be compared.
};

// Values that do not bind, such as the texts of process terms, only narrow the search: the labels
// then decide alone.
Replay retrace(Stepper& stepper, const Recording& recording, bool values_bind,
               const std::function<void()>& poll);

}  // namespace statewave::explore
