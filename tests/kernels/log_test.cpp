#include "kernels/log.hpp"

#include <gmock/gmock.h>

#include <numeric>

#include "tests/support/files.hpp"
#include "tests/support/networks.hpp"
#include "tests/support/searching.hpp"

namespace statewave::testing {
namespace {

void append_numbers(Log& log, u64 count) {
  u64* const room = log.make_room(count);
  std::iota(room, room + count, log.size());
  log.extend_to(log.size() + count);
}

void expect_numbers(const Log& log) {
  u64 next = 0;
  u64 wrong = 0;
  log.in_parts({0, log.size()}, [&](Range part) {
    EXPECT_EQ(std::exchange(next, part.end), part.begin);
    for (u64 i = part.begin; i < part.end; ++i) wrong += u64{log.data()[i] != i};
  });
  EXPECT_EQ(next, log.size());
  EXPECT_EQ(wrong, 0U);
}

// Counters that can all finish, so that every state is marked as well.
Model counters_that_end(u32 count, u32 size, u32 idle_bits) {
  Network network = counters(count, size, idle_bits);
  network.checks.push_back({"can end", "infinite-activity", Check::kEndless});
  return pack(std::move(network));
}

TEST(Log, KeepsItsEntriesWhileItGrowsAndSpills) {
  const Folder folder;
  Log log(folder.path());
  while (log.size() < 700'000) {
    append_numbers(log, 33'333);
    log.keep_within(50'000);
    EXPECT_LE(log.size() - log.on_disk(), 50'000U);
  }
  expect_numbers(log);
  EXPECT_TRUE(is_empty(folder.path()));
}

TEST(Log, StaysWholeWhenTheDiskRefuses) {
  const Folder folder;
  Log log(folder.path() / "absent");
  append_numbers(log, 100'000);
  EXPECT_THROW(log.keep_within(10), SpillError);
  expect_numbers(log);
}

TEST(Log, IsIndexedPastFourBillion) {
  constexpr u64 kFar = u64{1} << 32;
  Log log("");
  ASSERT_TRUE(log.reserve(kFar + 2));
  Counters counters{.states = kFar};
  const Store store{.log = {log.data()}, .log_end = kFar + 2, .counters = &counters};
  for (const u64 key : {7U, 8U, 9U}) store.write_entry(store.draw_entries(1), key);
  EXPECT_EQ(finish_wave(counters, store).full, kStatesFull);
  EXPECT_EQ(counters.states, kFar + 2);
  EXPECT_EQ(log.data()[0], 0U);
  EXPECT_EQ((Window{log.data() + kFar, kFar}[kFar + 1]), 8U);
}

TEST(Spilling, GivesTheSameResultInUnder8BytesAState) {
  const Folder folder;
  for (const u32 idle_bits : {0U, 100U}) {
    const Model model = counters_that_end(5, 12, idle_bits);
    SearchOptions options = on_cpu(2);
    options.engine.spill_folder = folder.path();
    options.engine.cpu.free_bytes = u64{8} * 248'832 + (idle_bits == 0 ? 0 : 400'000);
    const SearchResult result = search(model, options);
    expect_same(result, search(model, on_cpu()));
    EXPECT_GT(result.resources.disk_bytes, 4 * result.counts.states);
  }
}

TEST(Spilling, WithNoDiskIsIncompleteAndSaysWhy) {
  SearchOptions options = on_cpu();
  options.engine.spill_folder = "/dev/null";
  options.engine.cpu.free_bytes = 2'000'000;
  const SearchResult result = search(pack(counters(5, 12)), options);
  EXPECT_EQ(result.verdict, Verdict::kIncomplete);
  EXPECT_EQ(result.stop, Stop::kMemory);
  EXPECT_THAT(result.obstacle, ::testing::HasSubstr("cannot be moved to '/dev/null'"));
}

}  // namespace
}  // namespace statewave::testing
