#include "host/bench/bench.hpp"

#include <set>

#include "host/bench/report.hpp"
#include "host/command/command.hpp"
#include "host/system/resources.hpp"

namespace statewave::bench {
namespace {

// A few seconds on either kind of processor.
constexpr u64 kCpuStates = 25'000'000;
constexpr u64 kGpuStates = 500'000'000;
constexpr u64 kAmpleBytesPerState = 48;

struct Settings {
  BackendChoice backend = BackendChoice::kAuto;
  unsigned threads = available_cores();
  std::optional<u64> memory;
  std::optional<u64> table_bytes;
  std::vector<u64> states;
  u64 seed = 1;
  u64 repeats = 1;
};

cxxopts::Options describe_options() {
  cxxopts::Options options("statewave",
                           "Measures the search on built-in networks, and verifies its counts.\n");
  options.custom_help("bench [OPTION...]");
  const auto text = [] { return cxxopts::value<std::string>(); };
  auto add = options.add_options();
  add("backend", "Where to search (default: auto, each one present)", text(), "auto|cpu|gpu");
  add("threads", "CPU threads (default: the cores this process may use)", text(), "N");
  add("memory", "Memory to use, such as 8G (default: most of what is free)", text(), "SIZE");
  add("states",
      "The most states of a model; may be repeated (default: 25 million on a CPU, 500 million on "
      "a GPU, and fewer if memory is short)",
      text(), "N");
  add("seed", "Picks the codes of the states (default: 1)", text(), "N");
  add("repeat", "Report the best of this many searches (default: 1)", text(), "N");
  add("ceiling-table", "Size of the table of random reads (default: 1G, or 4G on a GPU)", text(),
      "SIZE");
  return options;
}

Settings read_settings(const cxxopts::ParseResult& parsed) {
  if (!parsed.unmatched().empty()) {
    throw UsageError(fmt::format("'bench' takes no file, and got '{}'", parsed.unmatched()[0]));
  }
  constexpr auto kMost = std::numeric_limits<std::int64_t>::max();
  Settings settings;
  for (const cxxopts::KeyValue& option : parsed.arguments()) {
    const std::string& key = option.key();
    if (key == "backend") settings.backend = backend_choice(option);
    if (key == "threads") settings.threads = command::thread_count(option);
    if (key == "memory") settings.memory = size_in_bytes(option);
    if (key == "ceiling-table") settings.table_bytes = size_in_bytes(option);
    if (key == "repeat") settings.repeats = positive(option, u64{1000}, "a number from 1 to 1000");
    if (key == "seed")
      settings.seed = static_cast<u64>(integer(option, 0, kMost, "a number from 0"));
    if (key == "states")
      settings.states.push_back(positive(option, ~u64{0}, "a positive whole number"));
  }
  return settings;
}

class Benchmark {
 public:
  Benchmark(Settings settings, const Console& console)
      : settings_(std::move(settings)),
        console_(console),
        memory_(command::usable_memory(settings_.memory)),
        figures_{.seed = settings_.seed} {}

  Figures run() && {
    // This starts CUDA, which is thereby kept out of every timing.
    const GpuProbe gpu = settings_.backend == BackendChoice::kCpu ? GpuProbe() : probe_gpu();
    if (settings_.backend == BackendChoice::kGpu && !gpu.usable) {
      throw DeviceError("--backend gpu needs a usable GPU: " + gpu.description);
    }
    if (settings_.backend == BackendChoice::kAuto && !gpu.usable) {
      figures_.left_out.push_back("gpu: " + gpu.description);
    }
    try {
      if (settings_.backend != BackendChoice::kGpu) run_on_cpu();
      if (gpu.usable) run_on_gpu();
    } catch (const Stopped&) {
      leave_out("the rest, after a signal");
    }
    return std::move(figures_);
  }

 private:
  void run_on_cpu() {
    const u64 table = std::min(settings_.table_bytes.value_or(kCpuTableBytes), memory_);
    figures_.series.push_back({"cpu", measure_cpu_ceiling(settings_.threads, table)});
    run_models(BackendChoice::kCpu, std::min(kCpuStates, memory_ / kAmpleBytesPerState));
  }

  void run_on_gpu() {
    const u64 allowed = settings_.memory.value_or(~u64{0});
    const Ceiling ceiling =
        measure_gpu_ceiling(std::min(settings_.table_bytes.value_or(kGpuTableBytes), allowed));
    figures_.series.push_back({"gpu", ceiling});
    const u64 on_device = std::min(ceiling.free_bytes, allowed) / kAmpleBytesPerState;
    const u64 on_host = memory_ / (2 * sizeof(u64));  // The log goes there.
    run_models(BackendChoice::kGpu, std::min({kGpuStates, on_device, on_host}));
  }

  void run_models(BackendChoice backend, u64 default_states) {
    SearchOptions options;
    options.engine.backend = backend;
    options.engine.cpu.threads = settings_.threads;
    options.engine.cpu.free_bytes = memory_;
    if (settings_.memory) options.engine.device_memory = *settings_.memory;
    options.interrupt = console_.interrupt;
    for (const Family& family : families()) {
      std::set<u32> sizes;
      for (const u64 states : settings_.states) sizes.insert(family.size_for(states));
      if (sizes.empty()) sizes.insert(family.size_for(default_states));
      for (const u32 size : sizes) run_model(family, size, options);
    }
  }

  void run_model(const Family& family, u32 size, const SearchOptions& options) {
    Series& series = figures_.series.back();
    const std::string title = fmt::format("{}: {}-{}", series.backend, family.name, size);
    if (console_.columns != 0) console_.err << title << '\n';
    try {
      Measurement best = measure(family, size, settings_.seed, options);
      for (u64 i = 1; i < settings_.repeats; ++i) {
        best.seconds =
            std::min(best.seconds, measure(family, size, settings_.seed, options).seconds);
      }
      series.measurements.push_back(std::move(best));
    } catch (const Stopped& stopped) {
      if (stopped.reason != Stop::kMemory) throw;
      leave_out(title + " needs more memory");
    }
  }

  void leave_out(std::string what) {
    figures_.left_out.push_back(std::move(what));
    figures_.is_complete = false;
  }

  Settings settings_;
  const Console& console_;
  u64 memory_;
  Figures figures_;
};

}  // namespace
}  // namespace statewave::bench

int statewave::run_bench(std::span<const char* const> arguments, const Console& console) {
  const auto run = [&](const cxxopts::ParseResult& parsed) {
    const bench::Figures figures = bench::Benchmark(bench::read_settings(parsed), console).run();
    (parsed["json"].as<bool>() ? bench::write_figures_as_json : bench::write_figures_as_text)(
        figures, console.out);
    return figures.is_complete ? command::kSuccess : command::kIncomplete;
  };
  return command::execute({bench::describe_options(),
                           "0 every count is right, 2 bad usage, 3 incomplete, 4 a wrong count or "
                           "a device failure.",
                           run},
                          arguments, console);
}
