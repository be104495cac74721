// The states of a guide in the older dialect, numbered as they turn up.
//
// A state is the set of prefixes that a process offers. Equal terms are one term: values are
// substituted, variables that no event depends on are dropped, and the others go by the number of
// inputs between them and their own.
#pragma once

#include "compiler/b/guide/script.hpp"

namespace statewave::b::guide {

class States final : public Guide {
 public:
  explicit States(Script script);

  std::vector<std::optional<Datum>> asks(u32 state, u32 channel, std::size_t field) override;
  bool admits(u32 state, u32 channel, std::span<const Datum> fields) override;
  std::vector<u32> after(u32 state, u32 channel, std::span<const Datum> fields) override;
  std::vector<std::pair<u32, u32>> own_steps(u32 state) override;
  [[nodiscard]] u64 extent() const override {
    return data_.size() + terms_.items.size() + states_.items.size() + events_.items.size();
  }
  std::string show_state(u32 state) override;
  std::string show_event(u32 event) override;

 private:
  template <class T>
  struct Numbered {
    std::map<T, u32> numbers;
    std::vector<const T*> items;

    u32 add(T item) {
      const auto [entry, is_new] = numbers.emplace(std::move(item), items.size());
      if (is_new) items.push_back(&entry->first);
      return entry->second;
    }
    const T& operator[](u32 number) const { return *items[number]; }
  };

  using Numbers = std::vector<u32>;

  u32 add_datum(const Datum& datum);
  u32 add_term(Process term);
  u32 lower(u32 process, Numbers& variables);
  u32 substitute(u32 term, const Numbers& values, u32 depth);
  u32 add_state(u32 term);
  std::optional<Numbers> match(const Process& prefix, u32 channel, std::span<const Datum> fields);
  std::string show_fields(const Process& term, u32& depth) const;
  std::string show_choice(const Numbers& terms, u32 depth) const;
  std::string show_term(u32 term, u32 depth) const;

  Script script_;
  Numbers bodies_;  // By definition.
  Arena arena_;
  std::vector<Datum> data_;
  Numbered<std::pair<std::string, const Type*>> texts_;  // Of the data.
  Numbered<Process> terms_;
  Numbered<Numbers> states_;
  std::map<u32, std::string> names_;  // Of states.
  Numbered<std::string> events_;
};

}  // namespace statewave::b::guide
