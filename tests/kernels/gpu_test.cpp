// These run twice: against the host stand-in, and on a GPU where there is one.
#include "tests/support/networks.hpp"
#include "tests/support/searching.hpp"

namespace statewave::testing {
namespace {

class CudaSource : public ::testing::Test {
 protected:
  void SetUp() override {
    if (const GpuProbe probe = probe_gpu(); !probe.usable) GTEST_SKIP() << probe.description;
  }
};

TEST_F(CudaSource, AgreesWithTheNaiveExplorer) {
  expect_random_networks_agree(3000, 60, on_gpu());
}

TEST_F(CudaSource, AgreesWhenEveryBufferStartsTiny) {
  expect_random_networks_agree(4000, 60, on_gpu(true));
}

TEST_F(CudaSource, TakesOverASearchThatTheCpuBegan) {
  SearchOptions options = on_gpu(true);
  options.engine.backend = BackendChoice::kAuto;
  options.engine.gpu_from_states = 6;
  options.engine.gpu_from_width = 3;
  expect_random_networks_agree(5000, 30, options);
  EXPECT_TRUE(search(pack(counters(3, 4)), options).resources.on_gpu);
  EXPECT_FALSE(search(pack(domino(20)), options).resources.on_gpu);
}

TEST_F(CudaSource, CountsLevelsWiderThanTheGrid) {
  for (const u32 idle_bits : {0U, 200U}) {
    SearchOptions options = on_gpu();
    options.engine.gpu = {};
    const Model model = pack(counters(8, 3, idle_bits));
    const SearchResult result = search(model, options);
    EXPECT_EQ(result.counts, (Counts{6561, 34'992, 16}));
    expect_same(result, search(model, on_cpu()));
  }
}

TEST_F(CudaSource, StoresAllZerosAndAllOnesAtEveryWidth) {
  for (const u32 bits : {63U, 64U, 65U, 1000U}) {
    for (const u32 start : {0U, 1U}) {
      Network network = blank_network();
      std::vector<std::pair<u32, Table>> moves;
      moves.reserve(bits);
      for (u32 bit = 0; bit < bits; ++bit)
        moves.push_back({add_slot(network, 2, start), {{0, 1}, {1, 0}}});
      add_rule(network, "flip", moves);
      EXPECT_EQ(search(pack(std::move(network)), on_gpu(true)).counts, (Counts{2, 2, 1})) << bits;
    }
  }
}

TEST_F(CudaSource, MarksThroughAReverseGraph) {
  const Model model = pack(ladder(150));
  expect_same(search(model, on_gpu(true)), search(model, on_cpu()));
}

TEST_F(CudaSource, HandsASearchBackWhenTheDeviceIsFull) {
  for (const u32 idle_bits : {0U, 100U}) {
    const Model model = pack(counters(3, 12, idle_bits));
    SearchOptions options = on_gpu(true);
    options.engine.backend = BackendChoice::kAuto;
    options.engine.gpu_from_states = options.engine.gpu_from_width = 1;
    options.engine.device_memory = 7000;
    const SearchResult result = search(model, options);
    EXPECT_TRUE(result.resources.backend_reason.starts_with("moved back from the GPU"));
    expect_same(result, search(model, on_cpu()));
  }
}

// The levels are wider than the device's part of the log, and the host's is short as well.
TEST_F(CudaSource, MovesTheLogToTheHostAndToDisk) {
  for (const u32 idle_bits : {0U, 100U}) {
    Network network = counters(7, 3, idle_bits);
    network.checks.push_back({"can end", "infinite-activity", Check::kEndless});
    const Model model = pack(std::move(network));
    SearchOptions options = on_gpu();
    options.engine.initial = {100, 1};
    options.engine.device_memory = idle_bits == 0 ? 15'000 : 19'000;
    options.engine.cpu.free_bytes = 4000;
    const SearchResult result = search(model, options);
    expect_same(result, search(model, on_cpu()));
    EXPECT_GT(result.resources.disk_bytes, 0U);
  }
}

TEST_F(CudaSource, StopsAtTheSameLevelAsTheCpu) {
  const Model model = pack(counters(4, 5));
  SearchOptions gpu = on_gpu();
  SearchOptions cpu = on_cpu();
  gpu.max_states = cpu.max_states = 100;
  expect_same(search(model, gpu), search(model, cpu));
}

TEST_F(CudaSource, IsIncompleteAtItsMemoryBudget) {
  SearchOptions options = on_gpu(true);
  options.engine.device_memory = 5000;
  const SearchResult result = search(pack(counters(4, 10)), options);
  EXPECT_EQ(result.verdict, Verdict::kIncomplete);
  EXPECT_EQ(result.stop, Stop::kMemory);
  EXPECT_EQ(result.counts, (Counts{715, 1980, 9}));
  EXPECT_LE(result.resources.store_bytes, 5000U);
}

}  // namespace
}  // namespace statewave::testing
