// What a rule promises: without its input failures, there are not its output failures.
#pragma once

#include "compiler/safety/system.hpp"

namespace statewave::safety {

struct Contract {
  explicit Contract(const Rule& rule);

  // Each list is a conjunction, of only those terms of the rule that mean a failure.
  std::vector<Term> causes;
  std::vector<Term> effects;

  // "not ( { a , b }.late && c.omission )". A rule without causes assumes "false", and one without
  // effects guarantees "true": neither says anything that a model could break.
  [[nodiscard]] std::string assumption() const;
  [[nodiscard]] std::string guarantee() const;
  [[nodiscard]] bool is_empty() const { return causes.empty() || effects.empty(); }
};

// A property file with an assertion for each contract of each instance. The mapping has a predicate
// of a Rebeca model for each failure. Throws InputError.
std::string write_assertions(const System& system, const Source& mapping, ReadContext& context);

}  // namespace statewave::safety
