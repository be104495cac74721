// Which definitions of a property file never change their value, and what follows from that.
#pragma once

#include "compiler/network/numbers.hpp"
#include "compiler/rebeca/lists.hpp"
#include "compiler/rebeca/properties.hpp"

namespace statewave::rebeca {

class Vacuity {
 public:
  // Both must outlive it. It numbers the values in `values`.
  Vacuity(const Program& program, const Properties& properties, Lists& values);

  // Of a reachable state, from any thread. An undefined value is empty.
  void note(std::size_t definition, std::span<const Cell> value);
  [[nodiscard]] bool varies(std::size_t definition) const { return seen_[definition] == kVaries; }

  void save(Numbers& numbers) const;
  void restore(NumberReader& reader);

  // These two once every state has been noted. An assertion is vacuous if the definitions that
  // never change make it true without another that it names.
  [[nodiscard]] bool is_vacuous(const Properties::Assertion& assertion) const;
  void warn(ReadContext& context) const;

 private:
  static constexpr u32 kUnseen = ~u32{0};
  static constexpr u32 kVaries = kUnseen - 1;

  [[nodiscard]] std::optional<bool> decide(const Node& formula, std::string_view unknown) const;
  [[nodiscard]] std::string show(std::size_t definition) const;

  const Program& program_;
  const Properties& properties_;
  Lists& values_;
  std::vector<std::atomic<u32>> seen_;  // By definition: the number of its one value so far.
  std::map<std::string_view, std::size_t> numbers_;
};

}  // namespace statewave::rebeca
