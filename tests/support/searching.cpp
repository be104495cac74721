#include "tests/support/searching.hpp"

#include "tests/support/networks.hpp"

namespace statewave::testing {

SearchOptions on_cpu(unsigned threads, bool tiny) {
  SearchOptions options;
  options.keep_going = true;
  options.engine.backend = BackendChoice::kCpu;
  options.engine.cpu.threads = threads;
  options.engine.cpu.grain = 2;
  if (tiny) {
    options.engine.initial = {.states = 1, .nodes = 1, .outbox = 1};
    options.engine.cpu.batch = 3;
    options.engine.localise_from_states = 16;
    options.engine.owner_bits = 0;
    options.sweep_passes = 0;
  }
  return options;
}

SearchOptions on_gpu(bool tiny) {
  SearchOptions options = on_cpu(1, tiny);
  options.engine.backend = BackendChoice::kGpu;
  options.engine.gpu.block_threads = 64;
  if (tiny)
    options.engine.gpu = {
        .block_threads = 32, .queue_keys = 3, .filter_keys = 2, .shared_bytes = 0};
  return options;
}

Counterexample counterexample(const SearchResult& result, std::string_view kind) {
  for (const CheckResult& check : result.checks) {
    if (check.kind == kind && check.counterexample) return *check.counterexample;
  }
  return {};
}

std::vector<std::string> labels_of(const Counterexample& example) {
  std::vector<std::string> labels;
  labels.reserve(example.steps.size());
  for (const TraceStep& step : example.steps) labels.push_back(step.label);
  return labels;
}

std::vector<std::string> failed_kinds(const SearchResult& result) {
  std::vector<std::string> kinds;
  for (const CheckResult& check : result.checks) {
    if (check.verdict == Verdict::kFail) kinds.push_back(check.kind);
  }
  return kinds;
}

void expect_agrees(const SearchResult& result, const NaiveResult& naive) {
  EXPECT_EQ(result.stop, Stop::kNone);
  EXPECT_EQ(result.counts, naive.counts);
  EXPECT_EQ(result.never_fired, naive.never_fired);
  std::vector<std::optional<u64>> lengths;
  bool failed = false;
  for (const CheckResult& check : result.checks) {
    EXPECT_EQ(check.verdict, check.counterexample ? Verdict::kFail : Verdict::kPass);
    lengths.emplace_back();
    if (check.counterexample) lengths.back() = check.counterexample->steps.size();
    failed = failed || check.counterexample;
  }
  EXPECT_EQ(lengths, naive.trace_lengths);
  EXPECT_EQ(result.verdict, failed ? Verdict::kFail : Verdict::kPass);
}

void expect_same(const SearchResult& result, const SearchResult& reference) {
  EXPECT_EQ(result.verdict, reference.verdict);
  EXPECT_EQ(result.stop, reference.stop);
  EXPECT_EQ(result.counts, reference.counts);
  EXPECT_EQ(result.never_fired, reference.never_fired);
  EXPECT_TRUE(result.checks == reference.checks);
}

void expect_random_networks_agree(u32 first_seed, u32 count, const SearchOptions& options) {
  for (u32 seed = first_seed; seed < first_seed + count; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Model model = pack(random_network(seed));
    const SearchResult result = search(model, options);
    expect_agrees(result, explore_naively(random_network(seed)));
    expect_same(result, search(model, on_cpu()));
    if (::testing::Test::HasFailure()) return;
  }
}

}  // namespace statewave::testing
