// Writes the files that a command has made from a model. A user may have edited the earlier ones.
#pragma once

#include "compiler/syntax/generated.hpp"
#include "compiler/syntax/source.hpp"

namespace statewave::command {

// Returns their paths. Throws UsageError, and writes nothing if one is an input or, unless it is
// forced, exists with another text.
std::vector<std::string> write_generated(const GeneratedFiles& files,
                                         const std::filesystem::path& folder, bool is_forced,
                                         const std::vector<Input>& inputs);

}  // namespace statewave::command
