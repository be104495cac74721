// Numbering of names.
#pragma once

#include <string>
#include <string_view>

#include "compiler/store/numbering.hpp"

namespace statewave {

using Names = Numbering<std::string, std::hash<std::string_view>, std::string_view>;

}  // namespace statewave
