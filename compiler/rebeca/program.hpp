// A model with its names resolved and its methods as code for a stack machine.
#pragma once

#include <bit>
#include <deque>
#include <limits>
#include <map>
#include <span>

#include "compiler/rebeca/tree.hpp"

namespace statewave::rebeca {

// One value: an integer, the bits of a double, or the number of a rebec plus one.
using Cell = std::int64_t;

inline constexpr u32 kNobody = ~u32{0};
inline constexpr Cell kNoDeadline = std::numeric_limits<std::int32_t>::max();
inline constexpr Cell kLastPriority = std::numeric_limits<Cell>::max();

inline double as_real(Cell cell) {
  return std::bit_cast<double>(cell);
}

enum class Semantics : u8 { kCore, kFineGrained, kFloating };

struct Type {
  enum Kind : u8 { kVoid, kBoolean, kByte, kShort, kInt, kFloat, kDouble, kRebec, kNull };

  Kind kind = kVoid;
  u32 of_class = kNobody;  // Of a rebec, if it is known.
  std::vector<u32> sizes;  // Of an array, the outermost first.

  bool operator==(const Type&) const = default;

  [[nodiscard]] u32 cells() const;
  [[nodiscard]] Type element() const { return {kind, of_class, {sizes.begin() + 1, sizes.end()}}; }
  [[nodiscard]] bool is_within(Kind first, Kind last) const {
    return sizes.empty() && kind >= first && kind <= last;
  }
  [[nodiscard]] bool is_boolean() const { return is_within(kBoolean, kBoolean); }
  [[nodiscard]] bool is_integer() const { return is_within(kByte, kInt); }
  [[nodiscard]] bool is_number() const { return is_within(kByte, kDouble); }
  [[nodiscard]] bool is_rebec() const { return is_within(kRebec, kNull); }
};

struct Variable {
  std::string_view name;
  Type type;
  u32 offset = 0;
};

// Variables that lie one after the other.
class Record {
 public:
  // Throws InputError for a name that it has, and past the limit of values.
  const Variable& add(const Node& name, Type type);

  [[nodiscard]] const Variable* find(std::string_view name) const;
  [[nodiscard]] const std::vector<Variable>& list() const { return list_; }
  [[nodiscard]] u32 cells() const { return cells_; }

 private:
  std::vector<Variable> list_;
  std::map<std::string_view, std::size_t> places_;
  u32 cells_ = 0;
};

// A name with the types of its parameters. Each class has its own method for it.
struct Signature {
  std::string_view name;
  std::vector<Type> parameters;
  u32 cells = 0;
};

struct Method {
  Role role = Role::kLocal;
  Place place;
  u32 signature = 0;
  Type result;
  bool is_abstract = false;
  Cell priority = kLastPriority;
  Cell global_priority = kLastPriority;
  u32 entry = 0;
  u32 frame = 0;  // Cells of its parameters and locals.
};

// Everything in it includes what it inherits, which comes first.
struct Class {
  std::string_view name;
  bool is_abstract = false;
  u32 parent = kNobody;
  std::vector<u32> kinds;  // Itself, and what it extends or implements. Sorted.
  u32 bound = 0;
  Record known;
  Record variables;
  std::map<u32, u32> methods;     // By signature.
  std::vector<u32> constructors;  // Only its own.
};

struct Rebec {
  std::string_view name;
  Place place;
  u32 of_class = 0;
  u32 first_cell = 0;   // Of its variables, in the state.
  u32 first_known = 0;  // Among the constants.
  Cell priority = kLastPriority;
  u32 start = kNobody;  // Its constructor, or the server "initial".
  std::vector<Cell> arguments;
};

// An expression over the state, as a method without parameters.
struct Query {
  u32 method = 0;
  Type type;
  Place place;
  std::vector<std::pair<u32, u32>> ranges;  // Of the cells that it may read.
};

enum class Space : u8 { kFrame, kState, kConstants };

struct Instruction {
  // What each takes from the stack is in machine.cpp.
  enum Code : u8 {
    kPush,
    kZeros,
    kPick,
    kSlide,
    kLocal,
    kOwn,
    kKnown,
    kIndex,
    kLoad,
    kStore,
    kConvert,
    kNot,
    kNegate,
    kRoot,
    kAdd,
    kSubtract,
    kMultiply,
    kDivide,
    kRemainder,
    kPower,
    kBitAnd,
    kBitOr,
    kBitXor,
    kShiftLeft,
    kShiftRight,
    kEqual,
    kUnequal,
    kLess,
    kAtMost,
    kGreater,
    kAtLeast,
    kJump,
    kCase,
    kJumpUnless,
    kChoose,
    kCall,
    kCallFixed,
    kReturn,
    kSelf,
    kSender,
    kWaited,
    kCast,
    kSend,
    kDelay,
    kAssert,
  };

  Code code = kPush;
  Type::Kind type = Type::kInt;
  u32 a = 0;
  Cell b = 0;
  Place place;
};

struct Program {
  std::deque<Source> sources;
  Semantics semantics = Semantics::kCore;
  Record constant_names;
  std::vector<Cell> constants;
  std::vector<Signature> signatures;
  std::multimap<std::string_view, u32> signatures_by_name;
  std::vector<Method> methods;
  std::vector<Class> classes;
  std::map<std::string_view, u32> class_numbers;
  std::vector<Rebec> rebecs;
  std::map<std::string_view, u32> rebec_numbers;
  u32 state_cells = 0;
  std::map<std::string_view, Query> definitions;
  std::vector<Instruction> code;
  std::vector<std::string_view> remarks{""};  // Of assertions.

  [[nodiscard]] const Class& class_of(u32 rebec) const { return classes[rebecs[rebec].of_class]; }
  [[nodiscard]] bool is_a(u32 of_class, u32 kind) const;

  // Null if the rebec has none.
  [[nodiscard]] const Method* method_of(u32 rebec, u32 signature) const;

  [[nodiscard]] std::string show_type(const Type& type) const;
  [[nodiscard]] std::string show_value(const Type& type, std::span<const Cell> cells) const;
};

}  // namespace statewave::rebeca
