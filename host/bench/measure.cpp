#include "host/bench/measure.hpp"

#include <fmt/core.h>

#include "host/system/stopwatch.hpp"

namespace statewave::bench {

Measurement measure(const Family& family, u32 size, u64 seed, const SearchOptions& options) {
  const Model model = pack(family.build(size, seed));
  const Stopwatch watch;
  Measurement measured{family.name, size, model.layout.bits, search(model, options)};
  measured.seconds = watch.seconds();
  if (!measured.result.is_explored) throw Stopped(measured.result.stop);
  const Counts& counts = measured.result.counts;
  if (counts.states != family.states(size) || counts.transitions != family.transitions(size)) {
    throw std::runtime_error(fmt::format(
        "{} with seed {} gave {} states and {} transitions on {}, and it has {} and {}",
        measured.model(), seed, counts.states, counts.transitions,
        measured.result.resources.processor, family.states(size), family.transitions(size)));
  }
  return measured;
}

}  // namespace statewave::bench
