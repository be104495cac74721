// Code for a component to start from, with a wrapper that logs its calls for `replay`.
#pragma once

#include "compiler/bp/syntax.hpp"
#include "compiler/syntax/generated.hpp"

namespace statewave::bp {

// The names are identifiers in both Java and C++, and differ from all that the generators use.
struct Skeleton {
  struct Method {
    std::string name;
    std::string operation;  // As the protocol has it.
    bool has_response = false;
    std::vector<std::string> duties;  // Lines of protocol: what serving it must do.
  };

  struct Port {
    std::string name;
    std::string type;
    bool is_served = false;
    std::vector<Method> methods;

    // The lines that the log gets before and after a call.
    [[nodiscard]] std::string request(const Method& method) const;
    [[nodiscard]] std::string response(const Method& method) const;
  };

  std::string name;
  std::vector<std::string> protocol;  // Its lines.
  std::vector<Port> ports;

  // The form has a port's name as {0} and its type as {1}.
  [[nodiscard]] std::string list_clients(std::string_view form, std::string_view separator) const;
};

// Throws InputError, about this file.
Skeleton make_skeleton(const Solo& solo, const Source& source);

// Each gives the class, which is for the user to fill in, and then its interfaces and wrapper.
GeneratedFiles write_java(const Skeleton& skeleton);
GeneratedFiles write_cpp(const Skeleton& skeleton);

// Each line after the prefix.
std::string comment_lines(const std::vector<std::string>& lines, std::string_view prefix);

}  // namespace statewave::bp
