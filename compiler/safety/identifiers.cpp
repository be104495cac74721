#include "compiler/safety/identifiers.hpp"

#include <fmt/core.h>

#include <cctype>

#include "compiler/rebeca/tree.hpp"

namespace statewave::safety {
namespace {

constexpr std::string_view kAvoidedWords =
    " after deadline delay assertion sender now super pow sqrt time initial property define "
    "Assertion LTL TCTL Timer ReactiveClass featurevar package import record string char and auto "
    "bool catch class const delete do enum explicit export extern friend goto inline long "
    "namespace "
    "not operator or private protected public register signed sizeof static struct template this "
    "throw try typedef union unsigned using virtual volatile xor ";

}  // namespace

std::string Identifiers::add(std::string_view text) {
  std::string word;
  for (const char letter : text) {
    if (starts_character(letter)) word += std::isalnum(static_cast<u8>(letter)) != 0 ? letter : '_';
  }
  if (word.empty() || std::isdigit(static_cast<u8>(word[0])) != 0) word.insert(0, "n");
  if (rebeca::is_reserved(word) || kAvoidedWords.find(' ' + word + ' ') != std::string_view::npos)
    word += '_';
  std::string name = word;
  while (!taken_.emplace(name, 1).second) name = fmt::format("{}_{}", word, ++taken_[word]);
  return name;
}

}  // namespace statewave::safety
