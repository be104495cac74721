// What stands for no state, set or label.
#pragma once

#include "kernels/portable.hpp"

namespace statewave::explore {

inline constexpr u32 kNone = ~u32{0};

}  // namespace statewave::explore
