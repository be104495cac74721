// Arguments come first, and the first equation that matches wins. Every result is remembered, so a
// term that needs itself is seen at once.
#include "compiler/lotos/rewriter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "compiler/limits.hpp"
#include "compiler/syntax/stack.hpp"

namespace statewave::lotos {
namespace {

// No term has these numbers.
constexpr Value kUnknown = (u32{1} << 31) - 1;
constexpr Value kUnderWay = kUnknown - 1;
constexpr Value kUndefined = kUnknown - 2;

constexpr std::size_t kShownInMessage = 120;
constexpr u32 kFewEquations = 100;  // So many do not fill the stack.
constexpr u64 kTooLarge = u64{limits::kLargestNatural} + 1;

u64 power(u64 base, u64 exponent) {
  if (base < 2) return exponent == 0 ? 1 : base;
  u64 result = 1;
  for (; exponent != 0 && result < kTooLarge; --exponent) result *= base;
  return result;
}

u64 calculate(Builtin builtin, u64 left, u64 right, const Place& place) {
  using enum Builtin;
  if ((builtin == kQuotient || builtin == kRemainder) && right == 0) place.fail("division by zero");
  if (builtin == kDifference && left < right)
    place.fail(fmt::format("{} - {} is no natural number", left, right));
  switch (builtin) {
    case kSuccessor:
      return left + 1;
    case kSum:
      return left + right;
    case kDifference:
      return left - right;
    case kProduct:
      return left * right;
    case kPower:
      return power(left, right);
    case kQuotient:
      return left / right;
    case kRemainder:
      return left % right;
    case kMinimum:
      return std::min(left, right);
    case kMaximum:
      return std::max(left, right);
    case kCommonDivisor:
      return std::gcd(left, right);
    default:
      return std::lcm(left, right);
  }
}

}  // namespace

Rewriter::Rewriter(const Algebra& algebra, std::function<void()> poll)
    : algebra_(algebra), poll_(std::move(poll)), truths_(algebra.sorts.size()) {
  // A renaming may give a truth value a second name. The first one is shown.
  for (auto number = static_cast<u32>(algebra.operations.size()); number-- > 0;) {
    const Operation& operation = algebra.operations[number];
    if (operation.builtin() == Builtin::kFalse || operation.builtin() == Builtin::kTrue)
      truths_[operation.result][operation.builtin() == Builtin::kTrue ? 1 : 0] =
          intern({&number, 1});
  }
}

u32 Rewriter::intern(std::span<const u32> call) {
  const u32 term = terms_.intern(call);
  if (term < entries_.size()) return term;
  if (term == kUndefined) throw std::bad_alloc();
  u64 size = 1;
  for (const Value argument : call.subspan(1)) size += size_of(argument);
  entries_.push_back({kUnknown, static_cast<u32>(std::min<u64>(size, kUnknown))});
  return term;
}

u32 Rewriter::size_of(Value value) const {
  return value >= kNaturalBit ? 1 : entries_[value].size;
}

bool Rewriter::is_true(Value value) const {
  return algebra_.operations[terms_[value][0]].builtin() == Builtin::kTrue;
}

bool Rewriter::holds(const Expression& condition, const Frame& frame) {
  if (condition.kind != Expression::kEquality) return is_true(evaluate(condition, frame));
  const Value left = evaluate(condition.operands[0], frame);
  return left == evaluate(condition.operands[1], frame);
}

Value Rewriter::evaluate(const Expression& expression, const Frame& frame) {
  if (expression.kind == Expression::kVariable) return frame[expression.index];
  if (expression.kind == Expression::kNumber) return natural(expression.index);
  if (++steps_ % 65'536 == 0) poll_();
  if (stack_is_low()) {
    if (depth_ < kFewEquations)
      expression.place.fail("the behaviour is nested too deeply here; it may recurse without end");
    expression.place.fail(
        fmt::format("rewriting does not end: it is {} equations deep here", depth_));
  }
  const Operation& operation = algebra_.operations[expression.index];
  const std::vector<Expression>& operands = expression.operands;
  if (operation.builtin() != Builtin::kNone) {
    std::array<Value, 2> arguments{};
    for (std::size_t i = 0; i < operands.size(); ++i) arguments[i] = evaluate(operands[i], frame);
    return compute(operation, arguments, expression.place);
  }
  std::vector<u32> call(operands.size() + 1, expression.index);
  for (std::size_t i = 0; i < operands.size(); ++i) call[i + 1] = evaluate(operands[i], frame);
  if (const std::optional<Value> value = rewrite(call, expression.place)) return *value;
  const bool is_external = operation.declaration.notes.is_external && operation.equations.empty();
  expression.place.fail(
      is_external ? expression.name.quoted() + " is written in C, which is not supported"
                  : "no equation gives a value to " + show(intern(call), kShownInMessage));
}

std::optional<Value> Rewriter::rewrite(std::span<const u32> call, const Place& place) {
  const u32 term = intern(call);
  if (entries_[term].result == kUnderWay) {
    place.fail(
        fmt::format("rewriting does not end: {} needs its own value", show(term, kShownInMessage)));
  }
  if (entries_[term].result == kUnknown) {
    if (depth_ == 0) first_step_ = steps_;
    if (steps_ - first_step_ > limits::kRewriteSteps) {
      place.fail(fmt::format("rewriting does not end within {} steps, and has come to {}",
                             limits::kRewriteSteps, show(term, kShownInMessage)));
    }
    // A handler at each level would make an error from deep down slow.
    struct Running {
      Rewriter& owner;
      u32 term;
      Value result = kUnknown;

      ~Running() {
        owner.entries_[term].result = result;
        --owner.depth_;
      }
    } running{*this, term};
    ++depth_;
    entries_[term].result = kUnderWay;
    running.result = apply_equations(call);
    if (running.result == kUndefined && algebra_.operations[call[0]].is_constructor)
      running.result = term;
  }
  const Value result = entries_[term].result;
  return result == kUndefined ? std::nullopt : std::optional(result);
}

Value Rewriter::apply_equations(std::span<const u32> call) {
  Frame frame;
  for (const Equation* equation : algebra_.operations[call[0]].equations) {
    frame.assign(equation->variables, kUnknown);
    bool applies = true;
    for (std::size_t i = 1; applies && i < call.size(); ++i)
      applies = match(equation->left.operands[i - 1], call[i], frame);
    for (const Expression& premise : equation->premises) applies = applies && holds(premise, frame);
    if (applies) return evaluate(equation->right, frame);
  }
  return kUndefined;
}

bool Rewriter::match(const Expression& pattern, Value value, Frame& frame) {
  if (pattern.kind == Expression::kVariable) {
    if (frame[pattern.index] == kUnknown) frame[pattern.index] = value;
    return frame[pattern.index] == value;
  }
  const Operation& operation = algebra_.operations[pattern.index];
  if (operation.builtin() == Builtin::kSuccessor)
    return value != natural(0) && match(pattern.operands[0], value - 1, frame);
  if (!operation.is_constructor) return evaluate(pattern, frame) == value;
  const Tuples::Tuple parts = terms_[value];
  if (parts[0] != pattern.index) return false;
  for (std::size_t i = 1; i < parts.size(); ++i) {
    if (!match(pattern.operands[i - 1], parts[i], frame)) return false;
  }
  return true;
}

Value Rewriter::compute(const Operation& operation, std::span<const Value> arguments,
                        const Place& place) {
  using enum Builtin;
  const Value left = arguments[0];
  const Value right = arguments[1];
  const auto answer = [&](bool is_so) { return truth(operation.result, is_so); };
  switch (operation.builtin()) {
    case kFalse:
    case kTrue:
      return answer(operation.builtin() == kTrue);
    case kNot:
      return answer(!is_true(left));
    case kAnd:
      return answer(is_true(left) && is_true(right));
    case kOr:
      return answer(is_true(left) || is_true(right));
    case kImplies:
      return answer(!is_true(left) || is_true(right));
    case kEqual:
      return answer(left == right);
    case kUnequal:
      return answer(left != right);
    case kLess:
      return answer(left < right);
    case kAtMost:
      return answer(left <= right);
    case kGreater:
      return answer(left > right);
    case kAtLeast:
      return answer(left >= right);
    case kDigit:
      return natural(operation.declaration.digit);
    default:
      break;
  }
  const u64 result =
      calculate(operation.builtin(), left & ~kNaturalBit, right & ~kNaturalBit, place);
  if (result >= kTooLarge)
    place.fail(fmt::format("this number is past the limit of {}", limits::kLargestNatural));
  return natural(static_cast<u32>(result));
}

std::string Rewriter::show(Value value, std::size_t longest) const {
  std::string text;
  std::vector<Tuples::Tuple> rests;  // The arguments that are still to come, in each open bracket.
  while (text.size() < longest) {
    const Tuples::Tuple parts = value < kNaturalBit ? terms_[value] : Tuples::Tuple();
    text +=
        parts.empty() ? std::to_string(value & ~kNaturalBit) : algebra_.operations[parts[0]].name();
    if (parts.size() > 1) {
      text += " (";
      rests.push_back(parts.subspan(1));
    } else {
      for (; !rests.empty() && rests.back().empty(); rests.pop_back()) text += ')';
      if (rests.empty()) return text;
      text += ", ";
    }
    value = rests.back().front();
    rests.back() = rests.back().subspan(1);
  }
  return text + "...";
}

}  // namespace statewave::lotos
