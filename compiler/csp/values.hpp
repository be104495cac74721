// The values of CSP-M. They are evaluated when they are needed, and last as long as their heap.
#pragma once

#include <memory_resource>

#include "compiler/csp/tree.hpp"
#include "compiler/store/catalogue.hpp"

namespace statewave::csp {

// An error of evaluation, until the expression around it gives it a place.
struct Mistake {
  std::string message;
};

using Values = std::vector<Value*>;
using Items = std::span<Value* const>;

// The local symbols in scope, the innermost first.
struct Environment {
  const Symbol* symbol;
  Value* value;
  const Environment* outer;
};

using Scope = const Environment*;

struct Value {
  enum Kind : u8 {
    kThunk,
    kRunning,    // A thunk that is being evaluated.
    kEvaluated,  // `rest` is its result.
    kInteger,
    kBoolean,
    kCharacter,
    kConstructor,  // Also a channel. `node` declares it; `rest` is the tuple of its fields' sets.
    kDot,          // Its items are normal, and none is dotted.
    kTuple,
    kList,      // Some items, then `rest` if it has more.
    kSet,       // Its members, normal and in order.
    kRule,      // A set that is not listed; see sets.hpp.
    kMap,       // Keys and values in turn, normal and in order.
    kFunction,  // `node` is its definition or signature; its items are the arguments so far.
    kProcess,   // `number` is its term.
  };

  Kind kind = kThunk;
  i64 number = 0;
  Items items;
  const Node* node = nullptr;
  Scope scope = nullptr;
  Value* rest = nullptr;
  Value* normal = nullptr;  // Equal values have the same one.
  Value* (*run)(const void*) = nullptr;
  const void* code = nullptr;
};

class Heap {
 public:
  explicit Heap(std::function<void()> on_poll) : poll_(std::move(on_poll)) {}

  // Called in every loop and recursion that a script can make long.
  void tick();

  Value* add(Value value);  // With a copy of its items.
  Scope bind(const Symbol* symbol, Value* value, Scope outer) {
    return keep(Environment{symbol, value, outer});
  }

  // The one value with these contents. Its items must be normal, unless it is a rule.
  Value* intern(const Value& value);

  Value* integer(i64 number) { return intern({Value::kInteger, number}); }
  Value* boolean(bool holds) { return holds ? true_ : false_; }
  Value* list(Items items, Value* rest = nullptr) {
    return add({.kind = Value::kList, .items = items, .rest = rest});
  }
  Value* tuple(Items items) { return add({Value::kTuple, 0, items}); }

  // `code` may give another thunk.
  template <class Code>
  Value* thunk(const Code& code) {
    return keep(
        Value{.run = [](const void* kept) -> Value* { return (*static_cast<const Code*>(kept))(); },
              .code = keep(code)});
  }

  // Evaluates as far as the outermost constructor.
  Value* force(Value* value);

  // Evaluates all of it.
  Value* normal(Value* value);

  // The one function value for this code with these arguments, and with all that it uses of the
  // scope.
  Value* closure(const Node& node, Scope scope, Items arguments = {});

  Value* expect(Value* value, Value::Kind kind);
  i64 number_of(Value* value) { return expect(value, Value::kInteger)->number; }
  bool holds(Value* value) { return expect(value, Value::kBoolean)->number != 0; }

  // A list that has a first item, or the empty one.
  Value* open_list(Value* list);
  Value* tail_of(const Value* opened);
  Values items_of(Value* list);
  Value* concatenate(Value* left, Value* right);

 private:
  template <class T>
  T* keep(const T& item) {
    static_assert(std::is_trivially_destructible_v<T>);
    return std::pmr::polymorphic_allocator<>(&memory_).new_object<T>(item);
  }

  std::function<void()> poll_;
  u32 ticks_ = 0;
  std::pmr::monotonic_buffer_resource memory_;
  Catalogue<Value*> interned_;
  Value* false_ = intern({Value::kBoolean, 0});
  Value* true_ = intern({Value::kBoolean, 1});
};

Value* find_local(const Symbol* symbol, Scope scope);
inline Value* look_up(const Symbol* symbol, Scope scope) {
  return symbol->is_global ? symbol->value : find_local(symbol, scope);
}

// Of normal values.
int compare(const Value* left, const Value* right);
inline bool less(const Value* left, const Value* right) {
  return compare(left, right) < 0;
}

// As far as it has been evaluated.
std::string show(const Value* value);

// Throws a Mistake past the limit on the members of a list or set.
void expect_few(double count);

}  // namespace statewave::csp
