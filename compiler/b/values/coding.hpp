// Values as lists of numbers that hold no address.
#pragma once

#include "compiler/b/values/value.hpp"
#include "compiler/network/numbers.hpp"

namespace statewave::b {

void put_value(Numbers& numbers, const Type* type, Value value);
Value take_value(NumberReader& reader, Heap& heap, const Type* type);

}  // namespace statewave::b
