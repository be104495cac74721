#include "tests/support/ranks.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <sstream>

#include "host/cli/program.hpp"
#include "host/ranks/partition.hpp"
#include "tests/standin/standin.hpp"
#include "tests/support/networks.hpp"
#include "tests/support/scripts.hpp"

namespace statewave::testing {
namespace {

void expect_ranks_agree(u32 first_seed, u32 count, const std::vector<SearchOptions>& ranks) {
  for (u32 seed = first_seed; seed < first_seed + count && !::testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Model model = pack(random_network(seed));
    expect_same(search_on_ranks(model, ranks), search(model, on_cpu()));
  }
}

// Each rank's status, and all that they print.
std::pair<std::vector<int>, std::string> run_commands(
    const std::vector<std::vector<const char*>>& commands) {
  std::vector<int> statuses(commands.size());
  std::vector<std::ostringstream> texts(commands.size());
  run_ranks(static_cast<u32>(commands.size()), [&](Transport& transport) {
    const u32 rank = transport.rank().number;
    statuses[rank] = run_as_rank(commands[rank], {texts[rank], texts[rank]}, transport);
  });
  for (const std::ostringstream& text : std::span(texts).subspan(1)) EXPECT_EQ(text.str(), "");
  return {statuses, texts[0].str()};
}

TEST(Partition, DealsOutEveryIndexOnceAlsoPastFourBillion) {
  for (const u64 unit : {u64{1}, u64{7} << 31}) {
    Partition log(3);
    log.sizes() = {5 * unit, 0, 2 * unit};
    log.cut(log.size());
    log.sizes() = {6 * unit, 9 * unit, 2 * unit};
    EXPECT_EQ(log.split(7 * unit), (Partition::Places{5 * unit, 0, 2 * unit}));
    EXPECT_EQ(log.split(17 * unit), log.sizes());
    const Partition::Places middle = log.split(3 * unit);
    log.cut(3 * unit);
    EXPECT_EQ(log.split(3 * unit), middle);
    for (u64 index = unit; index <= log.size(); index += unit) {
      const Partition::Places places = log.split(index);
      EXPECT_EQ(std::accumulate(places.begin(), places.end(), u64{0}), index);
      EXPECT_THAT(log.split(index - 1), ::testing::Pointwise(::testing::Le(), places));
    }
  }
}

TEST(Ranks, AgreeWithOneProcess) {
  expect_ranks_agree(0, 150, {on_cpu(), on_cpu()});
  expect_ranks_agree(200, 150, {on_cpu(1, true), on_cpu(2, true), on_cpu(1, true)});
}

TEST(Ranks, AgreeWhenOneHasAGpu) {
  expect_ranks_agree(400, 20, {on_cpu(1, true), on_gpu(true)});
  expect_ranks_agree(500, 20, {on_gpu(), on_cpu(), on_cpu()});
}

TEST(Ranks, ShareTheStatesEvenlyAndCountWhatTheySend) {
  for (const u32 idle_bits : {0U, 200U}) {
    const Model model = pack(counters(5, 10, idle_bits));
    const SearchResult result = search_on_ranks(model, {on_cpu(2), on_cpu(1, true), on_cpu()});
    expect_same(result, search(model, on_cpu()));
    ASSERT_EQ(result.resources.ranks.size(), 3U);
    for (const RankShare& share : result.resources.ranks) {
      EXPECT_NEAR(static_cast<double>(share.states), 100'000.0 / 3, 1000);
      EXPECT_GT(share.sent_bytes, share.states * sizeof(u64));
    }
  }
}

u64 sent_bytes(const SearchResult& result) {
  u64 sum = 0;
  for (const RankShare& share : result.resources.ranks) sum += share.sent_bytes;
  return sum;
}

TEST(Ranks, SendLessOnceTheyGoByFewBits) {
  SearchOptions eager = on_cpu();
  eager.engine.localise_from_states = 2000;
  eager.engine.owner_bits = 4;
  for (const u32 idle_bits : {0U, 70U}) {
    const Model model = pack(counters(17, 2, idle_bits));
    const SearchResult plain = search_on_ranks(model, {on_cpu(), on_cpu()});
    // The sample that the bits are chosen from depends on races, and now and then finds none.
    u64 least = sent_bytes(plain);
    const u64 wanted = least / 8 * 7;
    for (int run = 0; run < 4 && least >= wanted; ++run) {
      const SearchResult result = search_on_ranks(model, {eager, on_cpu(2)});
      expect_same(result, plain);
      least = std::min(least, sent_bytes(result));
    }
    EXPECT_LT(least, wanted);
  }
}

// First 14 switches move, and once all are on, 17 others do.
TEST(Ranks, StayEvenWhenTheBitsThatTheyGoByStopChanging) {
  Network network = counters(14, 2);
  for (u32 i = 0; i < 17; ++i) {
    std::vector<std::pair<u32, Table>> moves{{add_slot(network, 2), {{0, 1}}}};
    for (u32 first = 0; first < 14; ++first) moves.push_back({first, {{1, 1}}});
    add_rule(network, "late" + std::to_string(i), moves);
  }
  const Model model = pack(std::move(network));
  SearchOptions eager = on_cpu();
  eager.engine.localise_from_states = 2000;
  eager.engine.owner_bits = 4;
  const SearchResult result = search_on_ranks(model, {eager, on_cpu()});
  expect_same(result, search(model, on_cpu()));
  for (const RankShare& share : result.resources.ranks) {
    EXPECT_GT(share.states, result.counts.states / 5 * 2);
  }
}

TEST(Ranks, OneThatIsFullOrInterruptedLeavesTheSearchIncomplete) {
  const Model model = pack(counters(4, 30));
  const std::atomic<bool> raised = true;
  SearchOptions cramped = on_cpu(1, true);
  SearchOptions interrupted = on_cpu();
  cramped.engine.cpu.free_bytes = 200'000;
  interrupted.interrupt = &raised;
  for (const auto& [other, stop] :
       {std::pair(cramped, Stop::kMemory), std::pair(interrupted, Stop::kInterrupt)}) {
    const SearchResult result = search_on_ranks(model, {on_cpu(), other});
    EXPECT_EQ(result.verdict, Verdict::kIncomplete);
    EXPECT_EQ(result.stop, stop);
  }
}

TEST(Ranks, TheFailureOfOneDeviceIsAnErrorThatNamesItsRank) {
  standin::settings.launches_left = 3;
  EXPECT_THAT([] { search_on_ranks(pack(counters(3, 9)), {on_cpu(), on_cpu(), on_gpu()}); },
              ::testing::ThrowsMessage<DeviceError>(::testing::StartsWith("on rank 2, CUDA")));
  standin::settings = {};
}

TEST(Ranks, TakeTheDevicesOfTheirMachineInTurn) {
  standin::settings.devices = 2;
  SearchOptions options = on_gpu();
  for (const int turn : {0, 1, 2, 3}) {
    options.engine.gpu_turn = static_cast<u32>(turn);
    search(pack(domino(2)), options);
    EXPECT_EQ(standin::settings.chosen_device, turn % 2);
  }
  standin::settings = {};
}

TEST(Ranks, TheFirstAloneReportsAndAllEndWithItsStatus) {
  for (const auto& [file, status] : {std::pair(STATEWAVE_MODELS "/b/queue-fault.mch", 1),
                                     std::pair(STATEWAVE_MODELS "/protocols/cash-machine.bp", 0),
                                     std::pair(STATEWAVE_MODELS "/absent.bp", 2)}) {
    const std::vector<const char*> command{"statewave", "check", file, "--backend", "cpu"};
    const auto [statuses, text] = run_commands({command, command});
    EXPECT_THAT(statuses, ::testing::Each(status));
    EXPECT_THAT(text, ::testing::HasSubstr(status == 2 ? "cannot open" : "2 ranks"));
  }
}

TEST(Ranks, RefuseCommandsThatDiffer) {
  const auto [statuses, text] =
      run_commands({{"statewave", "check", STATEWAVE_MODELS "/protocols/cash-machine.bp"},
                    {"statewave", "check", STATEWAVE_MODELS "/protocols/cash-machine-fault.bp"}});
  EXPECT_THAT(statuses, ::testing::Each(2));
  EXPECT_THAT(text, ::testing::HasSubstr("the same arguments"));
}

}  // namespace
}  // namespace statewave::testing
