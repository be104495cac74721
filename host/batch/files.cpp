#include "host/batch/files.hpp"

#include <fmt/core.h>

#include <cctype>
#include <fstream>
#include <sstream>

#include "compiler/syntax/source.hpp"

namespace statewave::batch {

std::string contents_of(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(text).str();
}

std::string file_name_for(std::string_view name) {
  constexpr std::size_t kMostBytes = 120;
  std::string plain(name.substr(0, kMostBytes));
  for (char& letter : plain) {
    const bool is_mark =
        &letter != plain.data() && std::string_view(".,=+-").find(letter) != std::string_view::npos;
    if (!is_mark && std::isalnum(static_cast<unsigned char>(letter)) == 0) letter = '_';
  }
  return plain == name ? plain : fmt::format("{}-{:.12}", plain, digest_of(name));
}

}  // namespace statewave::batch
