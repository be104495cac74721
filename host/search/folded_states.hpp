// A log of states, put together on the host for a back end to load.
#pragma once

#include "kernels/backend.hpp"

namespace statewave {

class FoldedStates {
 public:
  // At most `window` entries stay in memory.
  FoldedStates(u32 words, std::string spill_folder, u64 window);

  // Takes the words of some states. Throws std::bad_alloc.
  void add(std::span<const u64> states);

  [[nodiscard]] u32 words() const { return words_; }
  [[nodiscard]] Capacity size() const { return {log_->size(), nodes_}; }
  [[nodiscard]] std::span<const u64> node_values() const { return {values_.data(), nodes_ + 1}; }
  [[nodiscard]] std::unique_ptr<Log> take_log() { return std::move(log_); }

 private:
  [[nodiscard]] NodeStore nodes() {
    return {values_.data(), cells_.data(), values_.size() - 1, &nodes_};
  }
  u64 fold(const u64* state);

  u32 words_;
  u64 window_;
  std::unique_ptr<Log> log_;
  std::vector<u64> values_{0};
  std::vector<u32> cells_;
  std::vector<u64> scratch_;
  u64 nodes_ = 0;
  u64 last_key_ = 0;
};

// A workspace for a state that is already unfolded.
struct PlainWorkspace {
  std::span<const u64> from;
  State to;

  [[nodiscard]] u32 words() const { return static_cast<u32>(from.size()); }
  [[nodiscard]] u64 source(u32 word) const { return from[word]; }
  u64& target(u32 word) { return to[word]; }
  void reset_target() { to.assign(from.begin(), from.end()); }
};

}  // namespace statewave
