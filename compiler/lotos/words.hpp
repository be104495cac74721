// The words of a LOTOS text.
#pragma once

#include "compiler/lotos/tree.hpp"

namespace statewave::lotos {

struct Word {
  // A sign is a name that is made of special characters, such as "<=".
  enum Kind : u8 { kName, kSign, kKeyword, kSymbol, kEnd };

  Kind kind = kEnd;
  std::string text;  // In capitals.
  Place place;
};

// Every call may throw InputError.
class Words {
 public:
  explicit Words(const Source& source);

  [[nodiscard]] const Word& peek(std::size_t ahead = 0) const;
  const Word& next();

  // The text of a keyword or symbol, or of several symbols of one character, in any case.
  [[nodiscard]] bool at(std::string_view text, std::size_t ahead = 0) const;
  bool accept(std::string_view text);
  void expect(std::string_view text);

  [[noreturn]] void fail_expected(std::string_view what) const;

  // From there to the last word that was taken.
  [[nodiscard]] Place since(Place start) const;

  // The special comments after the last word that was taken.
  [[nodiscard]] Notes notes() const;

 private:
  [[nodiscard]] std::size_t count_words(std::string_view text, std::size_t ahead) const;

  std::vector<Word> words_;
  std::size_t at_ = 0;
};

}  // namespace statewave::lotos
