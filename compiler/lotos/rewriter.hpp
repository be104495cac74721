// Values, and the conditional rewriting that computes them.
#pragma once

#include <functional>
#include <span>

#include "compiler/lotos/algebra.hpp"
#include "compiler/store/tuples.hpp"

namespace statewave::lotos {

// Equal values have one number. A natural number stands for itself, with the top bit set.
using Value = u32;
using Frame = std::vector<u32>;  // The gates and variables of a process, or those of an equation.

// Whatever computes throws InputError.
class Rewriter {
 public:
  Rewriter(const Algebra& algebra, std::function<void()> poll);

  static constexpr Value natural(u32 number) { return number | kNaturalBit; }
  [[nodiscard]] Value truth(u32 sort, bool is_true) const { return truths_[sort][is_true ? 1 : 0]; }

  Value evaluate(const Expression& expression, const Frame& frame);
  bool holds(const Expression& condition, const Frame& frame);

  // An operation that is not built in, followed by its arguments. Nothing if no equation applies.
  std::optional<Value> rewrite(std::span<const u32> call, const Place& place);

  // As in a label. It is clipped after about so many characters.
  [[nodiscard]] std::string show(Value value, std::size_t longest = ~std::size_t{0}) const;

  // The operations in it, up to a bound that no limit passes.
  [[nodiscard]] u32 size_of(Value value) const;

  [[nodiscard]] u64 steps() const { return steps_; }

 private:
  static constexpr Value kNaturalBit = u32{1} << 31;

  // Of a term whose arguments are values.
  struct Entry {
    Value result;
    u32 size;
  };

  u32 intern(std::span<const u32> call);
  Value apply_equations(std::span<const u32> call);
  bool match(const Expression& pattern, Value value, Frame& frame);
  Value compute(const Operation& operation, std::span<const Value> arguments, const Place& place);
  [[nodiscard]] bool is_true(Value value) const;

  const Algebra& algebra_;
  std::function<void()> poll_;
  Tuples terms_;
  std::vector<Entry> entries_;
  std::vector<std::array<Value, 2>> truths_;  // By sort.
  u64 steps_ = 0;
  u64 first_step_ = 0;  // Of the outermost call.
  u32 depth_ = 0;
};

}  // namespace statewave::lotos
