// A file or standard input, read as it arrives.
#pragma once

#include <functional>
#include <optional>
#include <streambuf>
#include <string>

#include "kernels/portable.hpp"

namespace statewave::explore {

// Every call may throw InputError, and whatever `poll` throws, which is called while it waits.
class Feed : public std::streambuf {
 public:
  static constexpr std::size_t kLongestLine = 1 << 20;

  // "-" is standard input.
  Feed(const std::string& path, std::function<void()> poll);
  Feed(const Feed&) = delete;
  Feed& operator=(const Feed&) = delete;
  ~Feed() override;

  // Before anything is taken. A label may start with a bracket too, but goes on otherwise.
  bool holds_json();

  // Without its end and the blanks around it. It lasts until the next call.
  std::optional<std::string_view> next_line();

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] u64 line_number() const { return line_number_; }

  [[noreturn]] void fail(std::string message) const;

 private:
  int_type underflow() override;
  bool read_more();
  int_type peek(std::size_t ahead);
  void drop_byte_order_mark();

  std::string name_;
  std::function<void()> poll_;
  int descriptor_ = 0;
  bool has_begun_ = false;
  bool has_ended_ = false;
  bool is_after_return_ = false;
  std::string buffer_;
  std::string line_;
  u64 line_number_ = 0;
};

}  // namespace statewave::explore
