// Numbers the values of one type as they turn up, for all threads.
#pragma once

#include "compiler/b/values/value.hpp"
#include "compiler/store/catalogue.hpp"

namespace statewave::b {

class Dictionary {
 public:
  explicit Dictionary(const Type* type) : type_(type) {}

  u32 intern(Value value) {
    return values_.intern(
        hash(type_, value), [&](Value known) { return equal(type_, known, value); },
        [&] { return copy(arena_, type_, value); });
  }

  // It lasts as long as the dictionary.
  Value operator[](u32 number) const { return values_[number]; }

  [[nodiscard]] u32 size() const { return values_.size(); }
  [[nodiscard]] u64 bytes() const { return arena_.bytes() + values_.bytes(); }

 private:
  const Type* type_;
  Arena arena_;
  Catalogue<Value, Threads::kMany> values_;
};

}  // namespace statewave::b
