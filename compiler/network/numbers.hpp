// Lists of words, as checkpoints store them and ranks send them.
#pragma once

#include <span>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "kernels/portable.hpp"

namespace statewave {

using Numbers = std::vector<u64>;

// Appends the length of a list, and then its items.
template <class List>
void put_list(Numbers& numbers, const List& items) {
  numbers.push_back(items.size());
  numbers.insert(numbers.end(), items.begin(), items.end());
}

inline void put_bytes(Numbers& numbers, std::string_view bytes) {
  numbers.push_back(bytes.size());
  const std::size_t first = numbers.size();
  numbers.resize(first + bytes.size() / 8 + 1);
  bytes.copy(reinterpret_cast<char*>(&numbers[first]), bytes.size());
}

// The numbers do not say what their reader expects.
class Misread : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Every call throws Misread past the end.
class NumberReader {
 public:
  explicit NumberReader(std::span<const u64> numbers) : rest_(numbers) {}

  std::span<const u64> take(u64 count) {
    if (count > rest_.size()) throw Misread("a record ends too soon");
    const std::span<const u64> taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }

  u64 next() { return take(1).front(); }

  u32 below(u64 bound) {
    const u64 number = next();
    if (number >= bound) throw Misread("a number is out of range");
    return static_cast<u32>(number);
  }

  std::span<const u64> list() { return take(next()); }

  std::string_view bytes() {
    const u64 size = next();
    return {reinterpret_cast<const char*>(take(size / 8 + 1).data()), size};
  }

  [[nodiscard]] std::span<const u64> rest() const { return rest_; }

 private:
  std::span<const u64> rest_;
};

}  // namespace statewave
