// Basic regular expressions, as POSIX defines them.
#pragma once

#include <memory>

#include "compiler/syntax/place.hpp"

namespace statewave {

class Regex {
 public:
  // Throws InputError, located at the place.
  Regex(const std::string& text, const Place& place, bool ignores_case = false);

  // The first match from an offset on, and then its nine groups. They point into the text.
  [[nodiscard]] std::vector<std::string_view> find(const std::string& text,
                                                   std::size_t from = 0) const;

  [[nodiscard]] bool matches_whole(const std::string& text) const;
  [[nodiscard]] std::size_t groups() const;

 private:
  struct Compiled;

  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace statewave
