// The values of options, for every command. Each function throws UsageError.
#pragma once

#include <fmt/core.h>

#include <cctype>
#include <charconv>
#include <cmath>
#include <cxxopts.hpp>

#include "host/cli/options.hpp"

namespace statewave {

constexpr u64 kMaxThreads = 1024;

// Gives another command some of the options of 'check', which `read_option` then reads.
void borrow_options(cxxopts::Options& options, const std::string& group,
                    std::initializer_list<std::string_view> names);

// An option that 'check' does not have changes nothing.
void read_option(const cxxopts::KeyValue& option, Options& options);

[[noreturn]] inline void refuse(const cxxopts::KeyValue& option, std::string_view wanted) {
  throw UsageError(fmt::format("--{} takes {}, not '{}'", option.key(), wanted, option.value()));
}

// Reads a number from the front of `text`.
template <class Number>
std::optional<Number> take_number(std::string_view& text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  text = {end, text.end()};
  return error == std::errc() && number > 0 ? std::optional(number) : std::nullopt;
}

template <class Number>
Number positive(const cxxopts::KeyValue& option, Number most, std::string_view wanted) {
  std::string_view text = option.value();
  const std::optional<Number> number = take_number<Number>(text);
  if (!number || !text.empty() || *number > most) refuse(option, wanted);
  return *number;
}

inline u64 size_in_bytes(const cxxopts::KeyValue& option) {
  std::string upper = option.value();
  for (char& letter : upper) letter = static_cast<char>(std::toupper(static_cast<u8>(letter)));
  std::string_view text = upper;
  double bytes = take_number<double>(text).value_or(0);
  const std::size_t power =
      text.empty() ? std::string_view::npos : std::string_view("KMGT").find(text[0]);
  if (power != std::string_view::npos) {
    bytes = std::ldexp(bytes, 10 * static_cast<int>(power + 1));
    text.remove_prefix(text.substr(1) == "IB" ? 2 : 1);
  }
  if (bytes < 1 || bytes > 0x1p60 || !(text.empty() || text == "B")) {
    refuse(option, "a size such as 512M or 8G");
  }
  return static_cast<u64>(bytes);
}

inline BackendChoice backend_choice(const cxxopts::KeyValue& option) {
  if (option.value() == "auto") return BackendChoice::kAuto;
  if (option.value() == "cpu") return BackendChoice::kCpu;
  if (option.value() == "gpu") return BackendChoice::kGpu;
  refuse(option, "auto, cpu or gpu");
}

inline std::int64_t integer(const cxxopts::KeyValue& option, std::int64_t least, std::int64_t most,
                            std::string_view wanted) {
  const std::string_view text = option.value();
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || number < least || number > most)
    refuse(option, wanted);
  return number;
}

}  // namespace statewave
