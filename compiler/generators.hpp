// Picks what is written from a model by its extension.
#pragma once

#include "compiler/syntax/generated.hpp"
#include "compiler/syntax/source.hpp"

namespace statewave {

// These throw InputError.

// The inverse of its frame, or of the protocol of the component that the settings name.
std::string print_environment(const std::filesystem::path& path, ReadContext& context);

// The language is that of a protocol's skeleton, or empty for all of them.
GeneratedFiles generate_files(const std::filesystem::path& path, std::string_view language,
                              ReadContext& context);

}  // namespace statewave
