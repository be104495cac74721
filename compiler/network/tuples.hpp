// Numbering of short lists of numbers.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernels/portable.hpp"

namespace statewave {

// Numbers them from 0, in the order in which they first appear. A tuple never moves.
class Tuples {
 public:
  using Tuple = std::span<const u32>;

  Tuples() = default;
  Tuples(const Tuples&) = delete;  // The tuples of the copy would point into the original.
  Tuples& operator=(const Tuples&) = delete;
  Tuples(Tuples&&) = default;
  Tuples& operator=(Tuples&&) = default;
  ~Tuples() = default;

  u32 intern(Tuple tuple);
  u32 intern(std::initializer_list<u32> tuple) { return intern(Tuple(tuple.begin(), tuple.end())); }

  [[nodiscard]] u32 size() const { return static_cast<u32>(tuples_.size()); }
  Tuple operator[](u32 number) const { return tuples_[number]; }

 private:
  struct Cell {
    u32 hash = 0;
    u32 successor = 0;  // Of the tuple's number, or 0 in an empty cell.
  };

  void grow();
  Tuple keep(Tuple tuple);

  std::vector<std::vector<u32>> blocks_;
  std::vector<Tuple> tuples_;
  std::vector<Cell> cells_;
};

}  // namespace statewave
