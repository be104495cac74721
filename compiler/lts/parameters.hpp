// The constants of a network, the families that range over them, and their values in strings.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <variant>

#include "compiler/syntax/lexer.hpp"
#include "compiler/syntax/place.hpp"

namespace statewave::lts {

const Lexicon& exp_lexicon();

// An expression is kept as the place where it starts, and is read again for each value.
using Formula = std::shared_ptr<const Lexer>;

// Steps over an expression. Throws InputError.
Formula read_formula(Lexer& lexer, const Source& source);

// An item of a list, or a loop that stands for several.
template <class Item>
struct Entry {
  struct Loop {
    Token variable;
    Formula domain;
    Formula condition;  // Or null.
    std::vector<Entry> body;
  };

  Item item;
  std::shared_ptr<const Loop> loop;
};

template <class Item>
using Family = std::vector<Entry<Item>>;

// Every call may throw InputError.
class Parameters {
 public:
  using Scalar = std::variant<std::int64_t, std::string>;
  using Set = std::shared_ptr<const std::vector<Scalar>>;
  using Value = std::variant<Scalar, Set>;

  // `turns` counts those of all loops, in this file and in others.
  Parameters(const Source& source, u64& turns) : source_(source), turns_(turns) {}

  // Of --define. A name stands for itself there.
  static Value parse(const Source& text);

  void define(std::string_view name, Value value) { bound_.emplace_back(name, std::move(value)); }

  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] Place place_of(std::size_t offset) const;
  [[nodiscard]] Value evaluate(const Formula& formula) const;
  [[nodiscard]] std::int64_t integer(const Formula& formula) const;
  [[nodiscard]] std::string text(const Formula& formula) const;

  // With a value for each "${...}". Where nothing is in scope, that is plain text.
  [[nodiscard]] std::string expand(const Token& token) const;

  template <class Item, class See>
  void for_each(const Family<Item>& family, const See& see) {
    for (const Entry<Item>& entry : family) {
      if (!entry.loop) {
        see(entry.item);
        continue;
      }
      const typename Entry<Item>::Loop& loop = *entry.loop;
      repeat(loop.variable, loop.domain, loop.condition, [&] { for_each(loop.body, see); });
    }
  }

 private:
  class Reader;
  friend Formula read_formula(Lexer& lexer, const Source& source);

  void repeat(const Token& variable, const Formula& domain, const Formula& condition,
              const std::function<void()>& body);

  const Source& source_;
  u64& turns_;
  std::vector<std::pair<std::string_view, Value>> bound_;  // The innermost is last.
};

}  // namespace statewave::lts
