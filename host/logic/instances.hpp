// A pattern with values for its shared variables, and what it then reads.
#pragma once

#include "compiler/logic/variables.hpp"
#include "host/logic/letter_product.hpp"

namespace statewave::logic {

// Every call may throw InputError.
class Instances {
 public:
  Instances(World& world, const Pattern& pattern);

  // One for each combination of the values that "for each" names.
  std::vector<Binding> of_ranges();

  // With each combination of values that the model's labels give the other shared variables.
  std::vector<Binding> complete(const Binding& binding);

  // Nothing if an event that every violation needs has no label.
  std::optional<Alphabet> alphabet_for(const Binding& binding);

 private:
  [[nodiscard]] bool is_candidate(const Pattern::Item& item, u32 label) const;
  void refuse_ambiguous_variables(const Pattern::Item& item) const;
  void count(std::size_t more);
  void extend(const Binding& binding, std::size_t item, const std::set<std::string>& given,
              std::set<Binding>& found);
  bool add_event(std::size_t item, u32 label, const Binding& binding, Alphabet::Event& event);

  World& world_;
  const Pattern& pattern_;
  std::vector<EventParts> parts_;             // By label.
  std::vector<std::vector<u32>> candidates_;  // For each item, the labels that may match it.
  std::size_t completed_ = 0;
};

}  // namespace statewave::logic
