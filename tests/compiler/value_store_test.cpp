// The numberings that all languages share.
#include <gmock/gmock.h>

#include <map>
#include <random>
#include <thread>

#include "compiler/store/names.hpp"
#include "compiler/store/tuples.hpp"

namespace statewave::testing {
namespace {

TEST(ValueStore, NumbersTuplesAsAMapWould) {
  std::mt19937 random(1);
  std::map<std::vector<u32>, u32> expected;
  Tuples tuples;
  for (int i = 0; i < 20'000; ++i) {
    std::vector<u32> tuple(random() % 7);
    for (u32& cell : tuple) cell = random() % 4;
    ASSERT_EQ(tuples.find(tuple).has_value(), expected.contains(tuple));
    const auto [entry, is_new] = expected.try_emplace(tuple, expected.size());
    ASSERT_EQ(tuples.insert(tuple), std::pair(entry->second, is_new));
  }
  for (const auto& [tuple, number] : expected)
    EXPECT_THAT(tuples[number], ::testing::ElementsAreArray(tuple));
}

TEST(ValueStore, TellsItemsWithOneHashApart) {
  struct Constant {
    u64 operator()(u32 /*item*/) const { return 7; }
  };
  Numbering<u32, Constant> numbering;
  for (u32 item = 0; item < 200; ++item) ASSERT_EQ(numbering.intern(item % 100), item % 100);
  EXPECT_EQ(numbering.find(100), std::nullopt);
}

TEST(ValueStore, ItemsStayInPlaceAsItGrowsAndMoves) {
  Names names;
  const std::string* const name = &names[names.intern("first")];
  Tuples tuples;
  const Tuples::Tuple tuple = tuples[tuples.intern({1, 2, 3})];
  for (u32 i = 0; i < 10'000; ++i) {
    names.intern(std::to_string(i));
    tuples.intern({i});
  }
  const Names moved = std::exchange(names, {});
  EXPECT_EQ(&moved[0], name);
  EXPECT_EQ(moved.find("9999"), 10'000U);
  EXPECT_EQ(names.intern("9999"), 0U);
  EXPECT_EQ(tuples[0].data(), tuple.data());
  EXPECT_THAT(tuples[tuples.intern(tuple.subspan(1))], ::testing::ElementsAre(2, 3));
}

TEST(ValueStore, ThreadsAgreeOnEveryNumber) {
  constexpr u32 kTuples = 20'000;
  TupleStore<u32, Threads::kMany> tuples;
  std::array<std::vector<u32>, 4> numbers;
  std::vector<std::jthread> threads;
  threads.reserve(numbers.size());
  for (std::vector<u32>& own : numbers) {
    threads.emplace_back([&] {
      for (u32 i = 0; i < kTuples; ++i) own.push_back(tuples.intern({i, i + 1}));
    });
  }
  threads.clear();
  EXPECT_EQ(tuples.size(), kTuples);
  for (const std::vector<u32>& own : numbers) EXPECT_EQ(own, numbers[0]);
}

}  // namespace
}  // namespace statewave::testing
