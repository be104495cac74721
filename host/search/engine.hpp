// Where a search keeps its states: in this process, or shared out between ranks.
#pragma once

#include <functional>
#include <string>

#include "compiler/network/layout.hpp"
#include "host/search/result.hpp"
#include "kernels/cpu/cpu_backend.hpp"
#include "kernels/cuda/gpu.hpp"

namespace statewave {

enum class BackendChoice : u8 { kAuto, kCpu, kGpu };

struct EngineOptions {
  BackendChoice backend = BackendChoice::kAuto;
  CpuOptions cpu;
  GpuOptions gpu;
  u32 gpu_turn = 0;             // See probe_gpu.
  u64 device_memory = ~u64{0};  // The most to take on a GPU, whatever it has free.
  std::string spill_folder = "/var/tmp";
  Capacity initial{.states = 5120, .nodes = 4096, .outbox = 4096};  // The outbox, for each rank.
  // Starting CUDA costs what the CPU needs for some millions of states, and a level must fill the
  // device. kAuto moves once both of these are reached.
  u64 gpu_from_states = 2'000'000;
  u64 gpu_from_width = 20'000;
  // From this many states on, ranks try to go by a hash of few bits: these, and two more for each
  // doubling of the ranks.
  u64 localise_from_states = 500'000;
  u32 owner_bits = 8;
};

// A sink takes the words of some states. A feed gives it those of a whole log, in order.
using StateSink = std::function<void(std::span<const u64>)>;
using StateFeed = std::function<void(const StateSink&)>;

class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  // Goes on with the distinct states of a feed, which may read those that are here now. `levels`
  // are any that it has not been told of. `change` is called once the old states are not needed,
  // and gives the tables the layout. Throws std::bad_alloc: before the change if the budget is
  // plainly too small, when the old states can still be read, and otherwise with the states lost.
  virtual void load(const Layout& layout, std::span<const Range> levels, const StateFeed& feed,
                    const std::function<void()>& change) = 0;

  // Tells how much of the host's budget is taken besides the store. False when that is too much.
  [[nodiscard]] virtual bool set_aside(u64 bytes) = 0;

  // False when memory runs out.
  [[nodiscard]] virtual bool grow(u64 full) = 0;

  // The level that is to be expanded next ends with the log. Throws std::bad_alloc.
  virtual void begin_level(u64 width) = 0;

  // Throws std::bad_alloc if the states are lost.
  [[nodiscard]] virtual Explorer& explorer() = 0;

  // Whether another rank has been told to stop. Any thread may ask.
  [[nodiscard]] virtual bool is_interrupted() const { return false; }

  [[nodiscard]] virtual u64 host_budget() const = 0;
  [[nodiscard]] virtual u64 device_bytes() const = 0;
  [[nodiscard]] virtual std::vector<bool> fired_labels() = 0;
  [[nodiscard]] virtual Resources resources() = 0;
};

// Gives the sink the states of a range, some megabytes at a time.
inline void read_states(Explorer& explorer, u32 words, Range range, const StateSink& sink) {
  const u64 step = (u64{1} << 17) / words + 1;
  std::vector<u64> states;
  for (; range.begin < range.end; range.begin += step) {
    explorer.read({range.begin, std::min(range.end, range.begin + step)}, states);
    sink(states);
  }
}

// Passes states on to the sink in another layout. The layouts must outlive the result.
inline StateSink converting(const Layout& from, const Layout& to, StateSink sink) {
  return [&from, &to, convert = Conversion(from, to),
          sink = std::move(sink)](std::span<const u64> states) {
    std::vector<u64> converted(states.size() / from.words * to.words);
    for (u64 i = 0; i * from.words < states.size(); ++i) {
      convert(states.subspan(i * from.words, from.words),
              std::span(converted).subspan(i * to.words, to.words));
    }
    sink(converted);
  };
}

}  // namespace statewave
