#include <gtest/gtest.h>

#include <algorithm>

#include "kernels/capacity.hpp"
#include "kernels/cpu/pages.hpp"
#include "kernels/cpu/thread_pool.hpp"

namespace statewave {
namespace {

TEST(NodeStore, RacingThreadsGetOneDenseNumberForEachValue) {
  constexpr u64 kValues = 2000;
  std::vector<u64> values(kValues + 1);
  std::vector<u32> cells(kValues * NodeStore::kCellsPerNode);
  u64 count = 0;
  const NodeStore nodes{values.data(), cells.data(), kValues, &count};
  std::atomic<u64> wrong = 0;
  ThreadPool(8).run({0, 8 * kValues}, 16, [&](unsigned /*thread*/, Range range) {
    for (u64 i = range.begin; i < range.end; ++i) {
      if (values[nodes.intern(i % kValues)] != i % kValues) ++wrong;
    }
  });
  EXPECT_EQ(wrong, 0U);
  EXPECT_EQ(count, kValues);
  EXPECT_EQ(nodes.intern(kValues), NodeStore::kNone);
  EXPECT_NE(nodes.intern(0), NodeStore::kNone);
}

TEST(Capacity, StaysWithin24BytesAStateWhenLarge) {
  for (Capacity now{5120, 0}; now.states < u64{1} << 40;) {
    const Capacity next = plan_growth(now, now, kStatesFull, ~u64{0}).value_or(Capacity{});
    ASSERT_GT(next.states, now.states);
    // Pages of the log count only once they are written.
    const u64 states = std::max<u64>(now.states, 25'000'000);
    EXPECT_LE(next.set_bytes() + states * 8, 24 * states);
    now = next;
  }
}

TEST(Capacity, MovesTheLogOutAndUsesUpTheBudgetBeforeItGivesUp) {
  for (const u64 budget : {u64{1} << 29, u64{80} << 30}) {
    Capacity now{5120, 4096};
    while (const auto next =
               plan_growth(now, {now.states, now.states / 2000}, kStatesFull, budget)) {
      ASSERT_LE(next->bytes(), budget);
      now = *next;
    }
    EXPECT_GT(now.states, budget / 6);
    EXPECT_LT(now.window, now.states / 10);
  }
  const Capacity most{1, NodeStore::kMaxNodes};
  EXPECT_FALSE(plan_growth(most, most, kNodesFull, ~u64{0}));
}

TEST(Pages, KeepTheirContentsAndZeroTheRest) {
  Pages pages;
  ASSERT_TRUE(pages.resize(100));
  pages.as<u64>()[3] = 42;
  ASSERT_TRUE(pages.resize(u64{8} << 20));
  EXPECT_EQ(pages.as<u64>()[3], 42U);
  EXPECT_EQ(pages.as<u64>()[1'000'000], 0U);
  EXPECT_FALSE(pages.resize(u64{1} << 60));
  EXPECT_EQ(pages.as<u64>()[3], 42U);
}

TEST(ThreadPool, VisitsEachIndexOnce) {
  ThreadPool pool(3);
  for (const u64 size : {0U, 1U, 7U, 1000U}) {
    std::vector<int> visits(size + 5);
    pool.run({5, size + 5}, 2, [&](unsigned /*thread*/, Range range) {
      for (u64 i = range.begin; i < range.end; ++i) ++visits[i];
    });
    EXPECT_EQ(static_cast<u64>(std::count(visits.begin() + 5, visits.end(), 1)), size);
  }
}

}  // namespace
}  // namespace statewave
