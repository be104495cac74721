// The types of B: their inference, and how each lays out its values.
#pragma once

#include <map>
#include <tuple>

#include "compiler/b/tree.hpp"

namespace statewave::b {

// A record is a chain of pairs, one for each field in the order of their names, that starts with
// the type of one value.
struct Type {
  enum Kind : u8 { kUnknown, kPredicate, kInteger, kString, kCarrier, kPair, kSet };

  Kind kind = kUnknown;
  const Type* left = nullptr;  // Of a set: its members' type.
  const Type* right = nullptr;
  std::string_view name;               // Of a carrier, or of a pair that is a record's last field.
  std::vector<std::string> elements;   // Of an enumerated set; of kString, the model's literals.
  mutable const Type* link = nullptr;  // What an unknown type has turned out to be.

  // The rest is known once the type is settled.
  u64 count = 0;                 // If not zero, its values are the numbers below this.
  bool boxed = false;            // A value is the address of its parts.
  const Type* domain = nullptr;  // Of a relation: the two set types.
  const Type* range = nullptr;
};

// Follows the links.
const Type* resolve(const Type* type);

std::string describe(const Type* type);

class Types {
 public:
  Types();
  Types(const Types&) = delete;
  Types& operator=(const Types&) = delete;
  ~Types() = default;

  [[nodiscard]] const Type* predicate() const { return predicate_; }
  [[nodiscard]] const Type* integer() const { return integer_; }
  [[nodiscard]] const Type* string() const { return string_; }
  [[nodiscard]] const Type* boolean() const { return boolean_; }
  [[nodiscard]] const Type* unit() const { return unit_; }
  const Type* unknown() { return add({}); }
  // Its count may change until types are settled.
  Type* carrier(std::string_view name, std::vector<std::string> elements);
  const Type* set(const Type* member) { return compose(Type::kSet, member, nullptr, {}); }
  const Type* pair(const Type* left, const Type* right, std::string_view field = {}) {
    return compose(Type::kPair, left, right, field);
  }
  const Type* relation(const Type* from, const Type* to) { return set(pair(from, to)); }

  u64 intern_string(std::string_view literal);

  // False if they cannot be made equal. Fails at `place` if they are too large.
  static bool unify(const Type* left, const Type* right, const Place& place);
  static bool is_known(const Type* type, const Place& place);

  // Ends inference: gives the nodes and symbols types that are equal only if they are the same
  // object, as are all that are made later. What is still unknown becomes INTEGER.
  void settle(Tree& tree);

  // Lets more text be typed, which must then be settled too.
  void reopen() { is_settled_ = false; }

 private:
  Type* add(Type type) { return &types_.emplace_back(std::move(type)); }
  const Type* compose(Type::Kind kind, const Type* left, const Type* right, std::string_view field);
  const Type* settled(const Type* type);

  std::deque<Type> types_;
  std::map<std::tuple<const Type*, const Type*, std::string_view>, const Type*> composed_;
  std::map<std::string_view, u64> strings_;
  bool is_settled_ = false;
  Type* predicate_;
  Type* integer_;
  Type* string_;
  Type* boolean_;
  Type* unit_;
};

}  // namespace statewave::b
