#include "compiler/b/values/coding.hpp"

namespace statewave::b {

void put_value(Numbers& numbers, const Type* type, Value value) {
  if (!type->boxed) {
    numbers.push_back(value);
  } else if (type->kind == Type::kPair) {
    put_value(numbers, type->left, left_of(type, value));
    put_value(numbers, type->right, right_of(type, value));
  } else {
    numbers.push_back(size_of(type, value));
    for (const Value member : members_of(value)) put_value(numbers, type->left, member);
  }
}

Value take_value(NumberReader& reader, Heap& heap, const Type* type) {
  if (!type->boxed) return reader.next();
  if (type->kind == Type::kPair) {
    const Value left = take_value(reader, heap, type->left);
    return make_pair(heap, type, left, take_value(reader, heap, type->right));
  }
  SetBuilder set(heap, type);
  for (u64 left = reader.next(); left != 0; --left) set.add(take_value(reader, heap, type->left));
  return set.finish();
}

}  // namespace statewave::b
