// The states of a guide in the older dialect, numbered as they turn up.
//
// A state is the set of prefixes that a process offers. Equal terms are one term: values are
// substituted, variables that no event depends on are dropped, and the others go by the number of
// inputs between them and their own.
#pragma once

#include "compiler/b/guide/script.hpp"
#include "compiler/store/names.hpp"
#include "compiler/store/tuples.hpp"

namespace statewave::b::guide {

class States final : public Guide {
 public:
  explicit States(Script script);

  std::vector<std::optional<Datum>> asks(u32 state, u32 channel, std::size_t field) override;
  bool admits(u32 state, u32 channel, std::span<const Datum> fields) override;
  std::vector<u32> after(u32 state, u32 channel, std::span<const Datum> fields) override;
  std::vector<std::pair<u32, u32>> own_steps(u32 state) override;
  [[nodiscard]] u64 extent() const override {
    return data_.size() + terms_.size() + states_.size() + events_.size();
  }
  std::string show_state(u32 state) override;
  std::string show_event(u32 event) override;

 private:
  using Numbers = std::vector<u32>;
  using Text = std::pair<std::string, const Type*>;

  struct Hash {
    u64 operator()(const Text& text) const { return std::hash<std::string>()(text.first); }
    u64 operator()(const Process& term) const;
  };

  u32 add_datum(const Datum& datum);
  u32 add_term(Process term);
  u32 lower(u32 process, Numbers& variables);
  u32 substitute(u32 term, const Numbers& values, u32 depth);
  u32 add_state(u32 term);
  std::optional<Numbers> match(const Process& prefix, u32 channel, std::span<const Datum> fields);
  std::string show_fields(const Process& term, u32& depth) const;
  std::string show_choice(Tuples::Tuple terms, u32 depth) const;
  std::string show_term(u32 term, u32 depth) const;

  Script script_;
  Numbers bodies_;  // By definition.
  Arena arena_;
  std::vector<Datum> data_;
  Numbering<Text, Hash> texts_;  // Of the data.
  Numbering<Process, Hash> terms_;
  Tuples states_;
  std::map<u32, std::string> names_;  // Of states.
  Names events_;
};

}  // namespace statewave::b::guide
