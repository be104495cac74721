#include "host/command/generated.hpp"

#include <fmt/core.h>

#include "host/cli/options.hpp"
#include "host/system/files.hpp"

namespace statewave::command {

std::vector<std::string> write_generated(const GeneratedFiles& files,
                                         const std::filesystem::path& folder, bool is_forced,
                                         const std::vector<Input>& inputs) {
  for (const GeneratedFile& file : files) {
    const std::filesystem::path path = folder / file.name;
    std::error_code unknown;
    if (!exists(path, unknown)) continue;
    if (!is_regular_file(path, unknown))
      throw UsageError(fmt::format("'{}' is not a plain file", path.string()));
    for (const Input& input : inputs) {
      if (equivalent(path, input.file, unknown))
        throw UsageError(fmt::format("'{}' is an input", path.string()));
    }
    if (is_forced || Source::read(path).text() == file.text) continue;
    throw UsageError(fmt::format("'{}' exists and differs; --force writes over it", path.string()));
  }
  std::vector<std::string> paths;
  for (const GeneratedFile& file : files) try {
      const std::string& path = paths.emplace_back(folder / file.name);
      if (!folder.empty()) create_directories(folder);
      write_atomically(path, file.text);
    } catch (const std::system_error& error) {
      throw UsageError(fmt::format("cannot write '{}': {}", paths.back(), error.code().message()));
    }
  return paths;
}

}  // namespace statewave::command
