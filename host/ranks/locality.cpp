#include "host/ranks/locality.hpp"

#include <algorithm>
#include <vector>

namespace statewave {
namespace {

// Those that have each of their values in a tenth of the sample.
u64 varying_bits(std::span<const u64> sample, u32 words, u32 word) {
  const u64 size = sample.size() / words;
  u64 varying = 0;
  for (u32 bit = 0; bit < 64; ++bit) {
    u64 ones = 0;
    for (u64 i = 0; i < size; ++i) ones += sample[i * words + word] >> bit & 1;
    if (10 * std::min(ones, size - ones) > size) varying |= u64{1} << bit;
  }
  return varying;
}

u64 largest_share(std::span<const u64> sample, u32 words, Rank rank) {
  std::vector<u64> shares(rank.count);
  for (u64 first = 0; first < sample.size(); first += words) {
    ++shares[rank.owner_of(words, [&](u32 word) { return sample[first + word]; })];
  }
  return std::ranges::max(shares);
}

}  // namespace

OwnerBits choose_owner_bits(std::span<const u64> sample, u32 words, u32 ranks, u32 bits) {
  // Chance alone makes the shares of a sample uneven.
  const u64 by_chance = largest_share(sample, words, {0, ranks});
  u64 least = by_chance + by_chance / 16;
  u64 all_varying = 0;
  OwnerBits best;
  for (u32 word = 0; word < words; ++word) {
    u64 rest = varying_bits(sample, words, word);
    all_varying += count_bits(rest);
    for (; count_bits(rest) >= bits; rest &= rest - 1) {
      u64 run = rest;
      while (count_bits(run) > bits) run ^= std::bit_floor(run);
      const u64 share = largest_share(sample, words, {0, ranks, {word, run}});
      if (share < least) best = {word, run};
      least = std::min(least, share);
    }
  }
  return all_varying >= u64{2} * bits ? best : OwnerBits();
}

}  // namespace statewave
