// Fractal ADL in few words.
#pragma once

#include <fmt/core.h>

#include "tests/explore/running.hpp"
#include "tests/support/searching.hpp"

namespace statewave::testing {

// An interface is "?name" for a server or "!name" for a client, and then perhaps ":cardinality" or
// ":optional".
inline std::string interfaces(const std::string& list) {
  std::string text;
  std::istringstream words(list);
  for (std::string word; words >> word;) {
    const std::size_t colon = std::min(word.find(':'), word.size());
    text += fmt::format(R"(<interface name="{}" role="{}")", word.substr(1, colon - 1),
                        word[0] == '?' ? "server" : "client");
    if (colon != word.size()) {
      text += fmt::format(R"( {}="{}")", word.ends_with("optional") ? "contingency" : "cardinality",
                          word.substr(colon + 1));
    }
    text += "/>";
  }
  return text;
}

inline std::string frame(const std::string& ports, const std::string& protocol) {
  return interfaces(ports) + (protocol.empty() ? "" : "<protocol value=\"" + protocol + "\"/>");
}

inline std::string component(const std::string& name, const std::string& ports,
                             const std::string& protocol, const std::string& inside = "",
                             const std::string& attributes = "") {
  return fmt::format("<component name=\"{}\" {}>{}{}</component>\n", name, attributes,
                     frame(ports, protocol), inside);
}

inline std::string binding(const std::string& client, const std::string& server,
                           const std::string& attributes = "") {
  return fmt::format("<binding client=\"{}\" server=\"{}\" {}/>\n", client, server, attributes);
}

inline std::string definition(const std::string& inside,
                              const std::string& attributes = "name=\"m\"") {
  return fmt::format("<definition {}>\n{}</definition>\n", attributes, inside);
}

}  // namespace statewave::testing
