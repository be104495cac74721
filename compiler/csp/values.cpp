#include "compiler/csp/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/csp/scopes.hpp"
#include "compiler/csp/sets.hpp"
#include "compiler/limits.hpp"
#include "compiler/syntax/stack.hpp"

namespace statewave::csp {
namespace {

constexpr double kListedInKeys = 4096;

}  // namespace

void expect_few(double count) {
  if (count <= limits::kScriptMembers) return;
  throw Mistake{
      fmt::format("this needs all of a set or list that is endless or has more than {} members",
                  limits::kScriptMembers)};
}

Value* find_local(const Symbol* symbol, Scope scope) {
  for (; scope != nullptr; scope = scope->outer) {
    if (scope->symbol == symbol) return scope->value;
  }
  throw std::logic_error("a name is missing from its scope");
}

void Heap::tick() {
  if (++ticks_ % 4096 == 0) poll_();
  if (stack_is_low())
    throw Mistake{"the recursion is too deep; it may have no end, or no event may guard it"};
}

Value* Heap::add(Value value) {
  if (!value.items.empty()) {
    auto** items =
        std::pmr::polymorphic_allocator<>(&memory_).allocate_object<Value*>(value.items.size());
    std::ranges::copy(value.items, items);
    value.items = {items, value.items.size()};
  }
  return keep(value);
}

Value* Heap::intern(const Value& value) {
  u64 hash = mix_hash(std::bit_cast<u64>(value.node), static_cast<u64>(value.number));
  hash = mix_hash(hash, value.kind);
  for (const Value* item : value.items) hash = mix_hash(hash, std::bit_cast<u64>(item));
  const auto is_same = [&](const Value* known) {
    return known->kind == value.kind && known->number == value.number &&
           known->node == value.node && std::ranges::equal(known->items, value.items);
  };
  return interned_[interned_.intern(hash, is_same, [&] {
    Value* added = add(value);
    if (added->kind != Value::kRule) added->normal = added;
    return added;
  })];
}

// A thunk that gives a thunk waits in a chain, not on the stack.
Value* Heap::force(Value* value) {
  Value* waiting = nullptr;
  const auto release = [&](Value::Kind kind, Value* result) {
    while (waiting != nullptr) {
      waiting->kind = kind;
      waiting = std::exchange(waiting->rest, result);
    }
  };
  try {
    while (value->kind <= Value::kEvaluated) {
      if (value->kind == Value::kEvaluated) {
        value = value->rest;
        continue;
      }
      if (value->kind == Value::kRunning)
        throw Mistake{"this needs its own value: no event guards the recursion"};
      tick();
      value->kind = Value::kRunning;
      value->rest = std::exchange(waiting, value);
      value = value->run(value->code);
    }
  } catch (...) {
    release(Value::kThunk, nullptr);
    throw;
  }
  release(Value::kEvaluated, value);
  return value;
}

Value* Heap::normal(Value* value) {
  value = force(value);
  if (value->normal != nullptr) return value->normal;
  tick();
  if (value->kind == Value::kFunction)
    return value->normal = closure(*value->node, value->scope, value->items);
  if (value->kind == Value::kRule) {
    return value->normal =
               size_at_most(*this, value) <= limits::kScriptMembers ? listed(*this, value) : value;
  }
  Values items = value->kind == Value::kList ? items_of(value)
                                             : Values(value->items.begin(), value->items.end());
  for (Value*& item : items) item = normal(item);
  return value->normal = intern({value->kind, 0, items});
}

// Its `rest` is the tuple of the arguments.
Value* Heap::closure(const Node& node, Scope scope, Items arguments) {
  Values key(arguments.begin(), arguments.end());
  if (node.op != Op::kSignature) {
    for (const Symbol* symbol : captured_by(node)) key.push_back(look_up(symbol, scope));
  }
  for (Value*& value : key) {
    value = force(value);
    if (value->kind != Value::kRule || size_at_most(*this, value) <= kListedInKeys)
      value = normal(value);
  }
  return intern(
      {Value::kFunction, static_cast<i64>(key.size() - arguments.size()), key, &node, scope});
}

Value* Heap::expect(Value* value, Value::Kind kind) {
  value = force(value);
  if (value->kind != kind) throw Mistake{show(value) + " has the wrong type here"};
  return value;
}

Value* Heap::open_list(Value* list) {
  for (list = expect(list, Value::kList); list->items.empty() && list->rest != nullptr;) {
    list = expect(list->rest, Value::kList);
  }
  return list;
}

Value* Heap::tail_of(const Value* opened) {
  if (opened->items.size() == 1 && opened->rest != nullptr) return opened->rest;
  return keep(Value{.kind = Value::kList, .items = opened->items.subspan(1), .rest = opened->rest});
}

Values Heap::items_of(Value* list) {
  Values items;
  for (; list != nullptr; list = list->rest) {
    tick();
    list = expect(list, Value::kList);
    items.insert(items.end(), list->items.begin(), list->items.end());
    expect_few(static_cast<double>(items.size()));
  }
  return items;
}

Value* Heap::concatenate(Value* left, Value* right) {
  left = open_list(left);
  if (left->items.empty()) return right;
  Value* rest = left->rest == nullptr
                    ? right
                    : thunk([this, left, right] { return concatenate(left->rest, right); });
  return keep(Value{.kind = Value::kList, .items = left->items, .rest = rest});
}

int compare(const Value* left, const Value* right) {
  if (left == right) return 0;
  if (stack_is_low()) throw Mistake{"a value is nested too deeply"};
  const auto order = [](auto a, auto b) { return a < b ? -1 : a == b ? 0 : 1; };
  if (left->kind != right->kind) {
    if (left->kind != Value::kDot && right->kind != Value::kDot)
      return order(left->kind, right->kind);
    const int first =
        left->kind == Value::kDot ? compare(left->items[0], right) : compare(left, right->items[0]);
    return first != 0 ? first : left->kind == Value::kDot ? 1 : -1;
  }
  if (left->number != right->number) return order(left->number, right->number);
  if (left->node != right->node) {
    const auto where = [](const Node* node) {
      return std::pair(node->place.begin, node->place.source->text().data());
    };
    return order(where(left->node), where(right->node));
  }
  const auto [a, b] = std::ranges::mismatch(left->items, right->items);
  if (a == left->items.end() || b == right->items.end())
    return order(left->items.size(), right->items.size());
  return compare(*a, *b);
}

}  // namespace statewave::csp
