// A file that is written from a model.
#pragma once

#include <string>
#include <vector>

namespace statewave {

struct GeneratedFile {
  std::string name;  // Without a folder.
  std::string text;
};

using GeneratedFiles = std::vector<GeneratedFile>;

}  // namespace statewave
