#include "compiler/syntax/regex.hpp"

#include <fmt/core.h>
#include <regex.h>

#include <algorithm>
#include <array>

#include "compiler/limits.hpp"

namespace statewave {
namespace {

// The C library writes out each counted repetition, so nested ones multiply.
void refuse_vast_regex(const std::string& text, const Place& place) {
  double size = static_cast<double>(text.size());
  for (auto at = text.find("\\{"); at != std::string::npos; at = text.find("\\{", at + 1)) {
    char* rest = nullptr;
    const double least = std::strtod(&text[at + 2], &rest);
    size *= std::max({1.0, least, *rest == ',' ? std::strtod(rest + 1, nullptr) : 0});
  }
  if (size > limits::kRegexSize) {
    place.fail(fmt::format("with its repetitions written out, this is longer than {} characters",
                           limits::kRegexSize));
  }
}

}  // namespace

struct Regex::Compiled {
  Compiled(const std::string& text, const Place& place, int flags) {
    if (const int error = regcomp(&regex, text.c_str(), flags); error != 0) {
      std::array<char, 200> reason{};
      regerror(error, &regex, reason.data(), reason.size());
      place.fail(fmt::format("this is no basic regular expression: {}", reason.data()));
    }
  }
  Compiled(const Compiled&) = delete;
  Compiled& operator=(const Compiled&) = delete;
  ~Compiled() { regfree(&regex); }

  regex_t regex{};
};

Regex::Regex(const std::string& text, const Place& place, bool ignores_case) {
  refuse_vast_regex(text, place);
  compiled_ = std::make_shared<const Compiled>(text, place, ignores_case ? REG_ICASE : 0);
}

std::vector<std::string_view> Regex::find(const std::string& text, std::size_t from) const {
  std::array<regmatch_t, 10> matches{};
  const char* const start = text.c_str() + from;
  if (regexec(&compiled_->regex, start, matches.size(), matches.data(),
              from == 0 ? 0 : REG_NOTBOL) != 0)
    return {};
  std::vector<std::string_view> found(matches.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (matches[i].rm_so >= 0) found[i] = {start + matches[i].rm_so, start + matches[i].rm_eo};
  }
  return found;
}

bool Regex::matches_whole(const std::string& text) const {
  regmatch_t match{};
  return regexec(&compiled_->regex, text.c_str(), 1, &match, 0) == 0 && match.rm_so == 0 &&
         static_cast<std::size_t>(match.rm_eo) == text.size();
}

std::size_t Regex::groups() const {
  return compiled_->regex.re_nsub;
}

}  // namespace statewave
