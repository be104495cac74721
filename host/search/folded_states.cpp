#include "host/search/folded_states.hpp"

#include <new>

namespace statewave {

FoldedStates::FoldedStates(u32 words, std::string spill_folder, u64 window)
    : words_(words),
      window_(window),
      log_(std::make_unique<Log>(std::move(spill_folder))),
      scratch_(scratch_words(words)) {}

void FoldedStates::add(std::span<const u64> states) {
  const u64 count = states.size() / words_;
  u64* const keys = log_->make_room(count);
  for (u64 i = 0; i < count; ++i) keys[i] = words_ == 1 ? states[i] : fold(&states[i * words_]);
  log_->extend_to(log_->size() + count);
  log_->keep_within(window_);
}

// A state has much in common with the one before it, which therefore serves as its source.
u64 FoldedStates::fold(const u64* state) {
  if (const u64 needed = nodes_ + u64{2} * words_; needed >= values_.size()) {
    if (needed > NodeStore::kMaxNodes) throw std::bad_alloc();
    values_.resize(std::min(2 * needed, NodeStore::kMaxNodes) + 1);
    cells_.assign(nodes().cell_count(), 0);
    for (u64 node = 1; node <= nodes_; ++node) nodes().restore(static_cast<u32>(node));
  }
  WideWorkspace space(nodes(), words_, scratch_.data(), 1);
  for (u32 word = 0; word < words_; ++word) space.target(word) = state[word];
  if (nodes_ == 0) {
    space.fold_alone(last_key_);
  } else {
    space.load(last_key_);
    space.fold_target(last_key_);
  }
  return last_key_;
}

}  // namespace statewave
