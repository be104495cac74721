#include "host/search/trace.hpp"
#include "tests/support/networks.hpp"
#include "tests/support/searching.hpp"

namespace statewave::testing {
namespace {

TEST(Search, OneStateWithASelfLoopPasses) {
  Network network = blank_network();
  add_rule(network, "idle", {{add_slot(network, 1), {{0, 0}}}});
  const SearchResult result = search(pack(std::move(network)), on_cpu());
  EXPECT_EQ(result.verdict, Verdict::kPass);
  EXPECT_EQ(result.counts, (Counts{1, 1, 0}));
}

TEST(Search, ADeadlockInTheInitialStateHasAnEmptyTrace) {
  const SearchResult result = search(pack(counters(2, 1)), on_cpu());
  EXPECT_EQ(result.verdict, Verdict::kFail);
  EXPECT_EQ(result.counts, (Counts{1, 0, 0}));
  EXPECT_EQ(counterexample(result, "deadlock"),
            (Counterexample{{{"s0", "0"}, {"s1", "0"}}, {}, "nothing can happen"}));
}

TEST(Search, RunsFromAllZerosToAllOnesAtEveryWidth) {
  for (const u32 bits : {1U, 63U, 64U, 65U, 128U, 129U, 300U, 1000U}) {
    const Model model = pack(domino(bits));
    EXPECT_EQ(model.layout.words, (bits + 63) / 64);
    const SearchResult result = search(model, on_cpu(2, true));
    EXPECT_EQ(result.counts, (Counts{bits + 1, bits, bits}));
    const Counterexample example = counterexample(result, "deadlock");
    ASSERT_EQ(example.steps.size(), bits);
    EXPECT_EQ(example.steps.back().changes, (Assignments{{"s" + std::to_string(bits - 1), "1"}}));
  }
}

TEST(Search, AllZerosIsAnOrdinarySuccessor) {
  for (const u32 bits : {64U, 65U, 1000U}) {
    Network network = blank_network();
    std::vector<std::pair<u32, Table>> moves;
    moves.reserve(bits);
    for (u32 bit = 0; bit < bits; ++bit) moves.push_back({add_slot(network, 2, 1), {{1, 0}}});
    add_rule(network, "clear", moves);
    const SearchResult result = search(pack(std::move(network)), on_cpu());
    EXPECT_EQ(result.counts, (Counts{2, 1, 1}));
    EXPECT_EQ(result.verdict, Verdict::kFail);
  }
}

TEST(Search, FollowsAHundredThousandLevels) {
  const SearchResult result = search(pack(counters(1, 100'001)), on_cpu(8));
  EXPECT_EQ(result.counts, (Counts{100'001, 100'000, 100'000}));
  EXPECT_EQ(counterexample(result, "deadlock").steps.size(), 100'000U);
}

TEST(Search, StopsAfterTheLevelOfTheFirstViolation) {
  Network network = blank_network();
  add_rule(network, "go", {{add_slot(network, 5), {{0, 1}, {0, 2}, {2, 3}, {3, 4}}}});
  SearchOptions options = on_cpu();
  options.keep_going = false;
  const SearchResult result = search(pack(std::move(network)), options);
  EXPECT_EQ(result.verdict, Verdict::kFail);
  EXPECT_EQ(result.stop, Stop::kViolation);
  EXPECT_EQ(result.counts, (Counts{4, 3, 2}));
  EXPECT_FALSE(result.never_fired);
}

TEST(Search, MaxStatesPassesOnlyWhenEverythingFits) {
  const Model model = pack(counters(2, 10));
  SearchOptions options = on_cpu();
  options.check_deadlock = false;
  options.max_states = 100;
  EXPECT_EQ(search(model, options).verdict, Verdict::kPass);
  options.max_states = 99;
  EXPECT_EQ(search(model, options).verdict, Verdict::kIncomplete);
  options.max_states = 12;
  EXPECT_EQ(search(model, options).counts, (Counts{10, 12, 3}));
}

TEST(Search, LimitsGiveTheSameResultForEveryThreadCountAndCapacity) {
  for (u32 seed = 0; seed < 150; ++seed) {
    const Model model = pack(random_network(seed));
    SearchOptions plain = on_cpu();
    SearchOptions other = on_cpu(8, true);
    plain.max_states = other.max_states = 1 + seed % 40;
    plain.keep_going = other.keep_going = seed % 2 == 0;
    expect_same(search(model, other), search(model, plain));
  }
}

TEST(Search, AStateWithCountlessSuccessorsStopsAtTheLimit) {
  Network network = blank_network();
  std::vector<std::pair<u32, Table>> moves;
  moves.reserve(300);
  for (u32 i = 0; i < 300; ++i) moves.push_back({add_slot(network, 2), {{0, 0}, {0, 1}}});
  add_rule(network, "scatter", moves);
  SearchOptions options = on_cpu();
  options.max_states = 1000;
  const SearchResult result = search(pack(std::move(network)), options);
  EXPECT_EQ(result.stop, Stop::kMaxStates);
  EXPECT_EQ(result.counts, (Counts{1, 0, 0}));
}

TEST(Search, MemoryThatRunsOutGivesTheLastWholeLevel) {
  for (const u32 idle_bits : {0U, 100U}) {
    const Model model = pack(counters(4, 40, idle_bits));
    SearchOptions options = on_cpu(2, true);
    options.engine.cpu.free_bytes = 400'000;
    const SearchResult result = search(model, options);
    EXPECT_EQ(result.verdict, Verdict::kIncomplete);
    EXPECT_EQ(result.stop, Stop::kMemory);
    EXPECT_LE(result.resources.store_bytes, 400'000U);
    const u64 d = result.counts.depth;
    EXPECT_GT(d, 8U);
    EXPECT_EQ(result.counts.states, (d + 1) * (d + 2) * (d + 3) * (d + 4) / 24);
    EXPECT_EQ(result.counts.transitions, d * (d + 1) * (d + 2) * (d + 3) / 6);
  }
}

TEST(Search, AnInterruptInAnyPhaseNeverPasses) {
  Network network = counters(2, 5);
  network.checks.push_back({"can end", "infinite-activity", Check::kEndless});
  network.finals.emplace_back();
  const Model model = pack(std::move(network));
  for (const Progress::Phase phase : {Progress::kExploring, Progress::kMarking}) {
    std::atomic<bool> interrupt = false;
    SearchOptions options = on_cpu();
    options.interrupt = &interrupt;
    options.on_progress = [&](const Progress& now) {
      interrupt = now.phase == phase && now.states > 5;
    };
    const SearchResult result = search(model, options);
    EXPECT_EQ(result.verdict, Verdict::kIncomplete);
    EXPECT_EQ(result.stop, Stop::kInterrupt);
    EXPECT_EQ(result.checks.back().verdict, Verdict::kIncomplete);
  }
}

TEST(Search, MarksTravelBackAlongALongChainInFewSweeps) {
  constexpr u32 kLength = 5000;
  Network network = counters(1, kLength);
  Table down;
  for (u32 value = 1; value < kLength; ++value) down.push_back({value, value - 1});
  add_rule(network, "down", {{0, down}});
  network.checks.push_back({"can end", "infinite-activity", Check::kEndless});
  network.finals.push_back({{Op::kPresent, 0, network.add_table({{0, 0}})}});
  u64 slices = 0;
  SearchOptions options = on_cpu();
  options.on_progress = [&](const Progress& now) {
    slices += u64{now.phase == Progress::kMarking};
  };
  EXPECT_EQ(search(pack(std::move(network)), options).verdict, Verdict::kPass);
  EXPECT_LE(slices, 2 * kLength);
}

TEST(Search, MarksTravelWithinALevelInLinearWork) {
  constexpr u32 kLength = 2000;
  const Model model = pack(ladder(kLength));
  for (const unsigned threads : {1U, 8U}) {
    u64 slices = 0;
    SearchOptions options = on_cpu(threads);
    options.on_progress = [&](const Progress& now) {
      slices += u64{now.phase == Progress::kMarking};
    };
    const SearchResult result = search(model, options);
    EXPECT_EQ(result.checks.back().verdict, Verdict::kFail);
    EXPECT_EQ(counterexample(result, "infinite-activity").steps.at(0).changes,
              (Assignments{{"s0", std::to_string(kLength)}}));
    EXPECT_LE(slices, kLength + 200);
  }
}

TEST(Search, MarkingFinishesWithoutMemoryForEdges) {
  const Model model = pack(ladder(60));
  SearchOptions options = on_cpu(1, true);
  options.engine.initial.states = 100;
  options.engine.cpu.free_bytes = 0;
  expect_same(search(model, options), search(model, on_cpu()));
}

TEST(Trace, OneThatTheNetworkDoesNotAllowIsAnInternalError) {
  Model model = pack(counters(1, 3));
  EXPECT_EQ(explain(model, 0, {{0}, {1}, {2}}).steps.size(), 2U);
  EXPECT_THROW(explain(model, 0, {{1}, {2}}), std::logic_error);
  EXPECT_THROW(explain(model, 0, {{0}, {2}}), std::logic_error);
  EXPECT_THROW(explain(model, 0, {{0}, {1}}), std::logic_error);
  model.network.tables.front().pop_back();  // As if the packer had invented a row.
  EXPECT_THROW(explain(model, 0, {{0}, {1}, {2}}), std::logic_error);
}

}  // namespace
}  // namespace statewave::testing
