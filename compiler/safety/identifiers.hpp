// Names for the Rebeca that is written from a model, whose own names may be any text.
#pragma once

#include <map>
#include <string>

namespace statewave::safety {

// The names of one scope.
class Identifiers {
 public:
  // Like the text, but a plain word that is new here, and that neither Rebeca nor the C++ that Afra
  // makes of it has a use for.
  std::string add(std::string_view text);

 private:
  std::map<std::string, unsigned> taken_;  // With the last number that was put after each.
};

}  // namespace statewave::safety
