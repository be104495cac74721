// Gives each part of a value expression its sort, and so picks among operations of one name.
#pragma once

#include <unordered_map>

#include "compiler/lotos/algebra.hpp"

namespace statewave::lotos {

class Overloads {
 public:
  // The innermost of each name is last.
  using Variables = std::map<std::string, std::vector<const Variable*>>;

  struct Setting {
    const Algebra& algebra;
    const Scope& scope;
    const Variables& variables;
    const Type* type = nullptr;  // Its formal sorts and operations are in scope too.
    bool only_of_type = false;   // Nothing else is.
    bool has_numerals = false;   // "12" is a natural number.
  };

  explicit Overloads(const Setting& setting) : setting_(setting), algebra_(setting.algebra) {}

  // Throws InputError unless there is exactly one way.
  void resolve(Expression& expression, std::optional<u32> sort = std::nullopt);

 private:
  struct Reading {
    u32 sort = 0;
    Expression::Kind kind = Expression::kApplication;
    u32 index = 0;
  };

  using Readings = std::vector<Reading>;

  [[nodiscard]] std::vector<u32> operations_named(const Expression& expression) const;
  [[nodiscard]] Readings read_numeral(const Expression& expression) const;
  Readings read_application(const Expression& expression);
  void read(const Expression& expression);
  void choose(Expression& expression, std::optional<u32> sort);
  [[nodiscard]] bool can_be(const Expression& expression, u32 sort) const;
  [[nodiscard]] std::string sorts_of(const Expression& expression) const;

  Setting setting_;
  const Algebra& algebra_;
  std::unordered_map<const Expression*, Readings> readings_;
};

}  // namespace statewave::lotos
