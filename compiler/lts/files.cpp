#include "compiler/lts/files.hpp"

namespace statewave::lts {

bool is_lotos_file(const std::filesystem::path& path) {
  return extension_of(path) == ".lotos" || extension_of(path) == ".lot";
}

std::filesystem::path find_component(std::string name, const Place& place,
                                     const ReadContext& context) {
  const std::string extension = extension_of(name);
  if (extension == ".bcg") place.fail("BCG files are not supported; convert this one to .aut");
  if (extension == ".exp" || is_lotos_file(name))
    return context.find(*place.source, place.begin, {name});
  if (extension != ".aut" && extension != ".aut.gz") name += ".aut";
  return context.find(*place.source, place.begin, {name, name + ".gz"});
}

}  // namespace statewave::lts
