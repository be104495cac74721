#include "host/search/state_index.hpp"

#include <algorithm>

namespace statewave {

StateIndex::StateIndex(const Contents& contents, Allowance& allowance,
                       const std::function<void()>& poll)
    : contents_(contents), loan_(allowance) {
  constexpr u64 kBatch = 256;
  const u64 states = contents.log.size();
  const u64 size = 2 * states + 1;
  loan_.add(size * sizeof(u64));
  reserve_huge(cells_, size);
  cells_.resize(size);
  std::vector<u64> words;
  for (u64 begin = 0; begin < states; begin += kBatch) {
    if (begin % (64 * kBatch) == 0) poll();
    const u64 count = std::min(kBatch, states - begin);
    words.clear();
    contents.unfold(contents.log.subspan(begin, count), words);
    const auto state = [&](u64 i) {
      return std::span(words).subspan(i * contents.words, contents.words);
    };
    for (u64 i = 0; i < count; ++i) prefetch(state(i));
    for (u64 i = 0; i < count; ++i) {
      const u64 hash = hash_of(state(i));
      u64 place = home_of(hash);
      for (; cells_[place] != 0; place = after(place)) {
        if (has_tag(cells_[place], hash)) cells_[place] |= kIsPassed;
      }
      cells_[place] = hash << kTagShift | (begin + i + 1);
    }
  }
}

bool StateIndex::is_at(u32 number, std::span<const u64> state) const {
  for (u32 word = 0; word < state.size(); ++word) {
    if (state[word] != contents_.word_of(contents_.log[number], word)) return false;
  }
  return true;
}

}  // namespace statewave
