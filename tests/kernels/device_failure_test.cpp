// Failures that only the stand-in can be told to have.
#include "tests/standin/standin.hpp"
#include "tests/support/networks.hpp"
#include "tests/support/searching.hpp"

namespace statewave::testing {
namespace {

class DeviceFailure : public ::testing::Test {
 protected:
  void TearDown() override {
    EXPECT_EQ(standin::allocated_bytes(), 0U);
    standin::settings = {};
  }

  static SearchOptions eager_auto() {
    SearchOptions options = on_gpu();
    options.engine.backend = BackendChoice::kAuto;
    options.engine.gpu_from_states = options.engine.gpu_from_width = 1;
    return options;
  }
};

TEST_F(DeviceFailure, AnyAllocationMayFailAndNothingPassesUnfinished) {
  Network network = counters(3, 3, 70);
  network.checks.push_back({"can end", "infinite-activity", Check::kEndless});
  network.finals.emplace_back();
  const Model model = pack(std::move(network));
  long allowed = 0;
  for (;; ++allowed) {
    standin::settings.allocations_left = allowed;
    const SearchResult result = search(model, on_gpu(true));
    if (result.verdict == Verdict::kPass) {
      EXPECT_EQ(result.counts, (Counts{27, 54, 6}));
      break;
    }
    ASSERT_EQ(result.verdict, Verdict::kIncomplete);
    ASSERT_EQ(result.stop, Stop::kMemory);
  }
  EXPECT_GT(allowed, 15);
}

TEST_F(DeviceFailure, AViolationIsTracedAfterMemoryHasRunOut) {
  Network network = counters(4, 10);
  network.checks.push_back({"fault", "bad-activity", Check::kFault});
  network.faults.push_back({{{Op::kPresent, 0, network.add_table({{2, 2}})}}, 1, "two"});
  standin::settings.allocations_left = 18;
  const SearchResult result = search(pack(std::move(network)), on_gpu(true));
  EXPECT_EQ(result.stop, Stop::kMemory);
  EXPECT_EQ(result.verdict, Verdict::kFail);
  EXPECT_EQ(labels_of(counterexample(result, "bad-activity")),
            (std::vector<std::string>{"count0", "count0"}));
}

TEST_F(DeviceFailure, TheStoreStaysWithinASmallDevice) {
  standin::settings.memory = (std::size_t{1} << 20) + 20'000;
  const SearchResult result = search(pack(counters(4, 10)), on_gpu(true));
  EXPECT_EQ(result.stop, Stop::kMemory);
  EXPECT_GT(result.counts.states, 500U);
}

TEST_F(DeviceFailure, AFailedLaunchIsAnErrorAndNoVerdict) {
  standin::settings.launches_left = 3;
  EXPECT_THROW(search(pack(counters(3, 4)), on_gpu()), DeviceError);
}

TEST_F(DeviceFailure, DemandingAnAbsentGpuIsAnError) {
  standin::settings.has_driver = false;
  EXPECT_THROW(search(pack(domino(3)), on_gpu()), DeviceError);
}

TEST_F(DeviceFailure, AutoSaysWhyItStaysOnTheCpu) {
  const Model model = pack(counters(3, 4));
  standin::settings.memory = 1000;
  SearchResult result = search(model, eager_auto());
  EXPECT_EQ(result.resources.backend_reason, "the GPU has too little free memory");
  expect_same(result, search(model, on_cpu()));

  standin::settings = {.launches_left = 0};
  expect_same(search(model, eager_auto()), result);

  standin::settings.has_driver = false;
  result = search(model, eager_auto());
  EXPECT_FALSE(result.resources.on_gpu);
  EXPECT_TRUE(result.resources.backend_reason.starts_with("no usable GPU: no CUDA driver"));
}

}  // namespace
}  // namespace statewave::testing
