#include "compiler/rebeca/machine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compiler/limits.hpp"
#include "compiler/rebeca/state_view.hpp"

namespace statewave::rebeca {
namespace {

constexpr u64 kMostCallers = 100'000;
constexpr u64 kMostStackCells = u64{16} * limits::kRebecValues;
constexpr Cell kLongestTime = kNoDeadline - 1;

Cell from_real(double real, Type::Kind kind) {
  return std::bit_cast<Cell>(kind == Type::kFloat ? static_cast<float>(real) : real);
}

Cell wrap(Cell whole, Type::Kind kind) {
  const int unused = kind == Type::kByte ? 56 : kind == Type::kShort ? 48 : 32;
  return whole << unused >> unused;
}

// A real that no int can hold gives the least, as on x86.
Cell convert_cell(Cell cell, Type::Kind from, Type::Kind to) {
  const double real = from >= Type::kFloat ? as_real(cell) : static_cast<double>(cell);
  if (to >= Type::kFloat) return from_real(real, to);
  return wrap(std::abs(real) < 0x1p31 ? static_cast<Cell>(real) : -(Cell{1} << 31), to);
}

template <class Number>
bool compare(Instruction::Code code, Number left, Number right) {
  if (code == Instruction::kEqual || code == Instruction::kUnequal)
    return (left == right) == (code == Instruction::kEqual);
  if (code == Instruction::kLess || code == Instruction::kGreater)
    return code == Instruction::kLess ? left < right : left > right;
  return code == Instruction::kAtMost ? left <= right : left >= right;
}

template <class Number>
Number arithmetic(Instruction::Code code, Number left, Number right) {
  if (code == Instruction::kAdd) return left + right;
  if (code == Instruction::kSubtract) return left - right;
  return code == Instruction::kMultiply ? left * right : left / right;
}

Cell on_integers(Instruction::Code code, Cell left, Cell right) {
  switch (code) {
    case Instruction::kRemainder:
      return left % right;
    case Instruction::kBitAnd:
      return left & right;
    case Instruction::kBitOr:
      return left | right;
    case Instruction::kBitXor:
      return left ^ right;
    case Instruction::kShiftLeft:
      return left << (right & 31);
    case Instruction::kShiftRight:
      return left >> (right & 31);
    default:
      return arithmetic(code, left, right);
  }
}

}  // namespace

Machine::Machine(const Program& program, StateView* state, std::function<void()> poll)
    : program_(program), state_(state), poll_(std::move(poll)) {
  for (u32 rebec = 0; state != nullptr && rebec < program.rebecs.size(); ++rebec)
    most_posts_ += program.class_of(rebec).bound;
}

Machine::End Machine::run(const Task& task) {
  task_ = task;
  next_ = task.entry;
  frame_ = rounds_ = 0;
  clock_ = 0;
  stack_.assign(task.arguments.begin(), task.arguments.end());
  stack_.resize(task.frame);
  callers_.clear();
  posts_.clear();
  arguments_.clear();
  End end = kGoesOn;
  while (end == kGoesOn) end = execute(program_.code[next_++]);
  return end;
}

bool Machine::choose_anew() {
  while (!choices_.empty() && ++choices_.back().taken == choices_.back().count) choices_.pop_back();
  return !choices_.empty();
}

Machine::End Machine::fail(End end, const char* reason, Cell value) {
  trouble_ = reason;
  troubled_value_ = value;
  return end;
}

std::string Machine::describe_trouble() const {
  const std::string text =
      fmt::format(fmt::runtime(trouble_), last().place.quote(), troubled_value_);
  const bool has_remark = last().code == Instruction::kAssert && last().a != 0;
  return has_remark ? fmt::format("{}: {}", text, program_.remarks[last().a]) : text;
}

void Machine::slide(u64 dropped, u64 kept) {
  const auto end = stack_.end() - static_cast<Cell>(kept);
  stack_.erase(end - static_cast<Cell>(dropped), end);
}

// Below the address, on the stack, is the value to be stored. It stays.
void Machine::store(Space space, u64 count) {
  const auto address = static_cast<u32>(pop());
  for (u32 i = 0; i < count; ++i) {
    const Cell cell = below(count - 1 - i);
    if (space == Space::kState) {
      state_->set(address + i, cell);
    } else {
      stack_[address + i] = cell;
    }
  }
}

void Machine::load(Space space, u64 count) {
  const auto address = static_cast<u32>(pop());
  for (u32 at = address; at < address + count; ++at) {
    stack_.push_back(space == Space::kState   ? state_->get(at)
                     : space == Space::kFrame ? stack_[at]
                                              : program_.constants[at]);
  }
}

Machine::End Machine::calculate(const Instruction& instruction) {
  const Instruction::Code code = instruction.code;
  const Cell right = pop();
  Cell& left = stack_.back();
  if (instruction.type >= Type::kFloat) {
    const double first = as_real(left);
    const double second = as_real(right);
    left = code >= Instruction::kEqual ? Cell{compare(code, first, second)}
           : code == Instruction::kPower
               ? from_real(std::pow(first, second), instruction.type)
               : from_real(arithmetic(code, first, second), instruction.type);
  } else if (right == 0 && (code == Instruction::kDivide || code == Instruction::kRemainder)) {
    return fail(kFaulted, "{} divides by zero");
  } else {
    left = code >= Instruction::kEqual ? Cell{compare(code, left, right)}
                                       : wrap(on_integers(code, left, right), Type::kInt);
  }
  return kGoesOn;
}

Machine::End Machine::count_round() {
  if (++rounds_ % 1024 == 0) poll_();
  if (rounds_ <= limits::kServerRounds) return kGoesOn;
  return fail(kGaveUp, "{} has not ended after {} rounds and calls", limits::kServerRounds);
}

// The arguments, on the stack, become the first cells of the frame.
Machine::End Machine::enter(const Method& method) {
  if (callers_.size() == kMostCallers || stack_.size() + method.frame > kMostStackCells)
    return fail(kGaveUp, "{} is nested {} calls deep", static_cast<Cell>(callers_.size()));
  if (const End end = count_round(); end != kGoesOn) return end;
  callers_.push_back({next_, frame_});
  frame_ = stack_.size() - program_.signatures[method.signature].cells;
  stack_.resize(frame_ + method.frame);
  next_ = method.entry;
  return kGoesOn;
}

Machine::End Machine::leave(u32 count) {
  slide(stack_.size() - count - frame_, count);
  if (callers_.empty()) return kDone;
  next_ = callers_.back().next;
  frame_ = callers_.back().frame;
  callers_.pop_back();
  return kGoesOn;
}

void Machine::choose(u32 count) {
  const auto made = std::ranges::find(choices_, next_, &Choice::instruction);
  stack_.push_back(made != choices_.end() ? made->taken
                                          : choices_.emplace_back(Choice{next_, 0, count}).taken);
}

// The stack has the receiver, the arguments, the time until it arrives and that until its deadline.
Machine::End Machine::send(const Instruction& instruction) {
  const Cell allowed = pop();
  const Cell arrival = clock_ + pop();
  const Cell deadline = allowed == kNoDeadline ? kNoDeadline : clock_ + allowed;
  const Cell receiver = below(static_cast<u64>(instruction.b));
  if (receiver == 0) return fail(kFaulted, "{} sends to null");
  const Method* server = program_.method_of(static_cast<u32>(receiver - 1), instruction.a);
  if (server == nullptr || server->role != Role::kServer)
    return fail(kFaulted, "{} sends to a rebec that has no such message server");
  if (arrival > kLongestTime || (allowed != kNoDeadline && deadline > kLongestTime))
    return fail(kGaveUp, "{} lies more than {} ahead", kLongestTime);
  posts_.push_back({static_cast<u32>(receiver - 1), instruction.a,
                    static_cast<u32>(arguments_.size()), next_ - 1, arrival, deadline});
  arguments_.insert(arguments_.end(), stack_.end() - instruction.b, stack_.end());
  slide(static_cast<u64>(instruction.b) + 1, 0);
  return posts_.size() > most_posts_ ? kFlooded : kGoesOn;
}

Machine::End Machine::delay() {
  const Cell time = pop();
  if (time < 0) return fail(kFaulted, "{} has the negative time {}", time);
  clock_ += time;
  if (clock_ > kLongestTime) return fail(kGaveUp, "{} ends more than {} ahead", kLongestTime);
  return program_.semantics == Semantics::kFineGrained ? kDelayed : kGoesOn;
}

inline Machine::End Machine::execute(const Instruction& instruction) {
  const u32 a = instruction.a;
  const Cell b = instruction.b;
  switch (instruction.code) {
    case Instruction::kPush:
      stack_.push_back(b);
      break;
    case Instruction::kZeros:
      stack_.resize(stack_.size() + a);
      break;
    case Instruction::kPick:
      stack_.push_back(Cell{below(a)});
      break;
    case Instruction::kSlide:
      slide(a, static_cast<u64>(b));
      break;
    case Instruction::kLocal:
      stack_.push_back(static_cast<Cell>(frame_) + b);
      break;
    case Instruction::kOwn:
      stack_.push_back(program_.rebecs[task_.rebec].first_cell + b);
      break;
    case Instruction::kKnown:
      stack_.push_back(program_.rebecs[task_.rebec].first_known + b);
      break;
    case Instruction::kIndex: {
      const Cell index = pop();
      if (index < 0 || index >= a) return fail(kFaulted, "{} has no element {}", index);
      stack_.back() += index * b;
      break;
    }
    case Instruction::kLoad:
      load(static_cast<Space>(a), static_cast<u64>(b));
      break;
    case Instruction::kStore:
      store(static_cast<Space>(a), static_cast<u64>(b));
      break;
    case Instruction::kConvert:
      below(a) = convert_cell(below(a), static_cast<Type::Kind>(b), instruction.type);
      break;
    case Instruction::kNot:
      stack_.back() ^= 1;
      break;
    case Instruction::kNegate:
      below(0) = instruction.type == Type::kInt ? wrap(-below(0), Type::kInt)
                                                : from_real(-as_real(below(0)), instruction.type);
      break;
    case Instruction::kRoot:
      below(0) = from_real(std::sqrt(as_real(below(0))), instruction.type);
      break;
    case Instruction::kJump:
      if (a < next_ && count_round() != kGoesOn) return kGaveUp;
      next_ = a;
      break;
    case Instruction::kCase:
      if (stack_.back() != b) break;
      stack_.pop_back();
      next_ = a;
      break;
    case Instruction::kJumpUnless:
      if (pop() == 0) next_ = a;
      break;
    case Instruction::kChoose:
      choose(a);
      break;
    case Instruction::kCall:
      return enter(*program_.method_of(task_.rebec, a));
    case Instruction::kCallFixed:
      return enter(program_.methods[a]);
    case Instruction::kReturn:
      return leave(a);
    case Instruction::kSelf:
      stack_.push_back(task_.rebec + 1);
      break;
    case Instruction::kSender:
      stack_.push_back(task_.sender);
      break;
    case Instruction::kWaited:
      stack_.push_back(wrap(clock_ - task_.arrival, Type::kInt));
      break;
    case Instruction::kCast:
      if (Cell& rebec = below(a); rebec != 0) {
        const u32 its_class = program_.rebecs[static_cast<u64>(rebec - 1)].of_class;
        if (!program_.is_a(its_class, static_cast<u32>(b))) rebec = 0;
      }
      break;
    case Instruction::kSend:
      return send(instruction);
    case Instruction::kDelay:
      return delay();
    case Instruction::kAssert:
      if (pop() == 0) return fail(kFaulted, "the assertion {} is false");
      break;
    default:
      return calculate(instruction);
  }
  return kGoesOn;
}

}  // namespace statewave::rebeca
