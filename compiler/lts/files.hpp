// Finds the files that a network names.
#pragma once

#include "compiler/syntax/place.hpp"

namespace statewave::lts {

// Looks beside the network and then along the search path. A name with no known extension is that
// of an automaton. Throws InputError.
std::filesystem::path find_component(std::string name, const Place& place,
                                     const ReadContext& context);

bool is_lotos_file(const std::filesystem::path& path);

}  // namespace statewave::lts
