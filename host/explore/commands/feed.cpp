#include "host/explore/commands/feed.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cctype>
#include <system_error>
#include <utility>

#include "compiler/syntax/lexer.hpp"

namespace statewave::explore {

// Opening a named pipe would otherwise wait for its writer, deaf to signals and the time limit.
Feed::Feed(const std::string& path, std::function<void()> poll)
    : name_(path == "-" ? "(standard input)" : path), poll_(std::move(poll)) {
  if (path == "-") return;
  descriptor_ = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor_ < 0) fail("cannot open the file: " + std::generic_category().message(errno));
}

Feed::~Feed() {
  if (descriptor_ > STDIN_FILENO) ::close(descriptor_);
}

void Feed::fail(std::string message) const {
  throw InputError(
      {Diagnostic::kError, std::move(message), name_, std::max<u64>(line_number_, 1), 1});
}

// Keeps what has not been taken.
bool Feed::read_more() {
  constexpr int kPatienceMilliseconds = 100;
  std::array<char, 1 << 16> chunk;
  while (!has_ended_) {
    poll_();
    pollfd wanted{descriptor_, POLLIN, 0};
    if (::poll(&wanted, 1, kPatienceMilliseconds) <= 0) continue;
    const ssize_t count = ::read(descriptor_, chunk.data(), chunk.size());
    if (count < 0 && errno != EINTR && errno != EAGAIN) {
      fail("cannot read the file: " + std::generic_category().message(errno));
    }
    has_ended_ = count == 0;
    if (count <= 0) continue;
    buffer_.erase(0, static_cast<std::size_t>(gptr() - eback()));
    buffer_.append(chunk.data(), static_cast<std::size_t>(count));
    setg(buffer_.data(), buffer_.data(), buffer_.data() + buffer_.size());
    return true;
  }
  return false;
}

Feed::int_type Feed::peek(std::size_t ahead) {
  while (static_cast<std::size_t>(egptr() - gptr()) <= ahead) {
    if (!read_more()) return traits_type::eof();
  }
  return traits_type::to_int_type(gptr()[ahead]);
}

Feed::int_type Feed::underflow() {
  return peek(0);
}

void Feed::drop_byte_order_mark() {
  if (std::exchange(has_begun_, true)) return;
  if (peek(0) == 0xEF && peek(1) == 0xBB && peek(2) == 0xBF) gbump(3);
}

bool Feed::holds_json() {
  drop_byte_order_mark();
  std::size_t ahead = 0;
  const auto next_sign = [&] {
    while (ahead < kLongestLine && std::isspace(peek(ahead)) != 0) ++ahead;
    return peek(ahead++);
  };
  const int_type first = next_sign();
  if (first != '{' && first != '[') return false;
  const int_type second = next_sign();
  return second == '"' || (first == '{' ? second == '}' : second == '{' || second == ']');
}

// A line is given as soon as it has ended, so the '\n' after a '\r' is not waited for.
std::optional<std::string_view> Feed::next_line() {
  drop_byte_order_mark();
  if (std::exchange(is_after_return_, false) && sgetc() == '\n') sbumpc();
  if (sgetc() == traits_type::eof()) return std::nullopt;
  ++line_number_;
  line_.clear();
  for (int_type letter = sbumpc(); letter != traits_type::eof() && letter != '\n';
       letter = sbumpc()) {
    is_after_return_ = letter == '\r';
    if (is_after_return_) break;
    if (letter == 0) fail("a zero byte: this is binary or UTF-16, and must be UTF-8 text");
    if (line_.size() == kLongestLine) {
      fail(fmt::format("the line is longer than the limit of {} bytes", kLongestLine));
    }
    line_ += traits_type::to_char_type(letter);
  }
  return trim(line_);
}

}  // namespace statewave::explore
