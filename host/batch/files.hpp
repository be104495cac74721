// The files of a batch, and their names.
#pragma once

#include "host/system/files.hpp"

namespace statewave::batch {

// Empty if the file cannot be read.
std::string contents_of(const std::filesystem::path& path);

// A plain name stays as it is. Any other loses what a shell or a path would read, and gains a
// digest that keeps it apart.
std::string file_name_for(std::string_view name);

}  // namespace statewave::batch
