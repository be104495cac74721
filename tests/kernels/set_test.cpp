#include <gtest/gtest.h>
#include <sys/mman.h>

#include <random>
#include <set>

#include "kernels/capacity.hpp"
#include "kernels/cpu/pages.hpp"
#include "kernels/cpu/thread_pool.hpp"

namespace statewave {
namespace {

// Only the pages that a test touches cost memory.
struct OwnedSet : VisitedSet {
  explicit OwnedSet(SetShape shape) : VisitedSet{shape} {
    EXPECT_TRUE(pages.resize(word_count() * sizeof(u32)));
    words = pages.as<u32>();
    madvise(words, word_count() * sizeof(u32), MADV_NOHUGEPAGE);
  }

  Pages pages;
};

u64 inverse_of(u64 odd) {
  u64 inverse = odd;
  for (int step = 0; step < 5; ++step) inverse *= 2 - odd * inverse;
  return inverse;
}

// The key of one word that has this hash, counted from zero.
u64 key_with_hash(const SetShape& shape, u64 hash) {
  const u64 mask = ~u64{0} >> shape.unused_bits();
  const u64 mixed = hash * inverse_of(kSecondHashFactor) & mask;
  const u32 shift = shape.key_bits / 2;
  const u64 bits = mixed ^ mixed >> shift ^ mixed >> shift >> shift;
  return bits * inverse_of(kFirstHashFactor) & mask;
}

// With 1,000 keys, these widths take each size of tail.
constexpr std::pair<u32, u32> kBitsAndCells[] = {{33, 16}, {40, 12}, {48, 10}, {64, 8}};

TEST(VisitedSet, HoldsEveryKeyExactlyAndReportsWhenFull) {
  for (const auto& [bits, cells] : kBitsAndCells) {
    const OwnedSet set(SetShape::fitting(1000, bits, false));
    ASSERT_EQ(set.cells, cells);
    const u64 mask = ~u64{0} >> (64 - bits);
    std::set<u64> positions;
    for (u64 i = 0; i < 1000; ++i) {
      const u64 key = (i - 8) & mask;  // Zero and all ones among them.
      EXPECT_EQ(set.insert(key), Insertion::kAdded);
      EXPECT_EQ(set.insert(key), Insertion::kPresent);
      positions.insert(set.position(key));
    }
    EXPECT_EQ(positions.size(), 1000U);
    EXPECT_LT(*positions.rbegin(), set.cell_count());
    u64 key = 1000;
    while (set.insert(key) == Insertion::kAdded) ++key;
    EXPECT_EQ(set.insert(key), Insertion::kFull);
    EXPECT_LE(key, set.cell_count());
  }
}

// Random keys would never meet these cases: hashes that differ in one bit, wherever that lies.
TEST(VisitedSet, TellsApartKeysWhoseHashesAreNearlyEqual) {
  std::mt19937_64 random(1);
  for (const u64 keys : {u64{1000}, u64{3'000'000}, u64{6} << 30}) {
    for (u32 bits = 30; bits <= 64; ++bits) {
      const OwnedSet set(SetShape::fitting(keys, bits, false));
      ASSERT_GE(set.key_bits, bits);
      const u64 hash = random() >> set.unused_bits();
      ASSERT_EQ(set.hash(key_with_hash(set, hash)), hash << set.unused_bits());
      EXPECT_EQ(set.insert(key_with_hash(set, hash)), Insertion::kAdded);
      for (u32 bit = 0; bit < set.key_bits; ++bit) {
        const u64 key = key_with_hash(set, hash ^ u64{1} << bit);
        EXPECT_EQ(set.insert(key), Insertion::kAdded) << keys << " keys of " << bits << ": " << bit;
        EXPECT_EQ(set.insert(key), Insertion::kPresent);
      }
    }
  }
}

// A cell keeps a hash but for its upper bits, so hashes that differ only there need two buckets.
TEST(SetShape, HashesWithOneCodeNeverShareABucket) {
  std::mt19937_64 random(2);
  for (int round = 0; round < 20'000; ++round) {
    const u64 keys = random() >> (24 + random() % 40);
    const SetShape shape = SetShape::fitting(keys, static_cast<u32>(random() % 65), false);
    const u32 kept = SetShape::kHeadBits + std::max(shape.tail_bits, 1U) - 1;
    const u64 hash = random() >> shape.unused_bits();
    if (kept >= shape.key_bits) continue;
    const Probe one = shape.locate(key_with_hash(shape, hash));
    const Probe other = shape.locate(key_with_hash(shape, hash ^ u64{1} << kept));
    ASSERT_EQ(one.code, other.code);
    ASSERT_NE(one.place, other.place);
    ASSERT_LT(one.place, shape.word_count());
  }
}

TEST(SetShape, EveryPairOfNodesHasAHashOfItsOwn) {
  for (const u64 nodes : {u64{1}, u64{65'535}, u64{65'536}, u64{5'000'000}, NodeStore::kMaxNodes}) {
    const SetShape shape = Capacity{1000, nodes}.shape();
    std::set<u64> numbers{1, nodes};
    for (u64 power = 1; power <= nodes; power *= 2)
      numbers.insert({power, std::max(power, 2UL) - 1});
    std::set<u64> hashes;
    for (const u64 left : numbers) {
      for (const u64 right : numbers) hashes.insert(shape.hash(left << 32 | right));
    }
    EXPECT_EQ(hashes.size(), numbers.size() * numbers.size()) << nodes;
  }
}

TEST(VisitedSet, NumbersItsCellsPastFourBillion) {
  const OwnedSet set(SetShape::fitting(u64{5} << 30, 64, false));
  std::set<u64> positions;
  for (u64 key = 0; key < 500; ++key) {
    EXPECT_EQ(set.insert(key), Insertion::kAdded);
    positions.insert(set.position(key));
  }
  EXPECT_EQ(positions.size(), 500U);
  EXPECT_GT(*positions.rbegin(), u64{5} << 30);
  EXPECT_LT(*positions.rbegin(), set.cell_count());
}

TEST(VisitedSet, RacingThreadsAddEachKeyOnce) {
  for (const auto& [bits, cells] : kBitsAndCells) {
    const OwnedSet set(SetShape::fitting(1000, bits, false));
    std::atomic<u64> added = 0;
    // In groups with one head, where the tail must decide.
    ThreadPool(8).run({0, 8000}, 16, [&](unsigned /*thread*/, Range range) {
      for (u64 i = range.begin; i < range.end; ++i) {
        const u64 group = (i % 250) * kFirstHashFactor >> set.unused_bits();
        const u64 hash = group ^ (i / 250 % 4) << SetShape::kHeadBits;
        if (set.insert(key_with_hash(set, hash)) == Insertion::kAdded) ++added;
      }
    });
    EXPECT_EQ(added, 1000U) << cells;
  }
}

TEST(SetShape, TakesAtMost8BytesAStateOfAnyWidthWhenLargeAndFull) {
  for (u64 states = 40'000'000; states < u64{1} << 42; states += states / 3) {
    EXPECT_LE((Capacity{states, 0, 64}.set_bytes()), 7.6 * static_cast<double>(states));
    EXPECT_LE((Capacity{states, 0, 48}.set_bytes()), 4.8 * static_cast<double>(states));
  }
}

}  // namespace
}  // namespace statewave
