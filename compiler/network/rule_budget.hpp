// Refuses input whose rules multiply past the stated limit.
#pragma once

#include <fmt/core.h>

#include "compiler/limits.hpp"
#include "compiler/syntax/place.hpp"

namespace statewave {

class RuleBudget {
 public:
  explicit RuleBudget(const Source& source) : source_(source) {}

  // Throws InputError, located at `offset`.
  void spend(double steps, std::size_t offset) { spend(steps, source_, offset); }
  void spend(double steps, const Place& place) { spend(steps, *place.source, place.begin); }

  void spend(double steps, const Source& source, std::size_t offset) {
    spent_ += steps;
    if (spent_ <= static_cast<double>(limits::kRuleSteps)) return;
    source.fail(offset, fmt::format("the ways in which the components can synchronise pass the "
                                    "limit of {} moves here",
                                    limits::kRuleSteps));
  }

 private:
  const Source& source_;
  double spent_ = 0;
};

}  // namespace statewave
