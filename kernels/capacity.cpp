#include "kernels/capacity.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/store.hpp"

namespace statewave {
namespace {

constexpr u64 kMiB = u64{1} << 20;
constexpr u64 kMostOverrunMiB = 16;
constexpr u64 kLeastWindow = 8;
constexpr u64 kWindowsInBudget = 16;

// Each growth builds a hash table again, so small stores take long strides.
u64 grown(u64 size, u64 quadruple_below) {
  return size * (size < quadruple_below ? 4 : 2);
}

}  // namespace

SetShape Capacity::shape() const {
  const u32 node_bits = 64 - static_cast<u32>(std::countl_zero(nodes));
  return SetShape::fitting(states, nodes == 0 ? bits : 2 * node_bits, nodes != 0);
}

// What a rank sends, another must receive.
u64 Capacity::bytes() const {
  const u64 marks = Bits::words_for(states) + Bits::words_for(shape().cell_count());
  return set_bytes() + (std::min(states, window) + nodes + 2 * outbox) * sizeof(u64) +
         (marks + nodes * NodeStore::kCellsPerNode) * sizeof(u32);
}

std::optional<Capacity> fit_capacity(Capacity wanted, Capacity used, u64 budget) {
  wanted.window = ~u64{0};
  if (wanted.bytes() <= budget) return wanted;
  // A slice overruns the window, and what is read back takes room too.
  budget -= std::min(budget / 8 / kMiB, kMostOverrunMiB) * kMiB;
  wanted.window = std::max(budget / kWindowsInBudget / sizeof(u64), kLeastWindow);
  if (wanted.bytes() <= budget) {
    wanted.window += (budget - wanted.bytes()) / sizeof(u64) / 2;
    return wanted;
  }

  // Share the whole budget between states and nodes in the proportion seen so far.
  const auto scaled = [&](double factor) {
    const auto times = [&](u64 size) {
      return static_cast<u64>(static_cast<double>(size) * factor) + 1;
    };
    Capacity capacity = wanted;
    capacity.states = times(used.states);
    if (wanted.nodes != 0) capacity.nodes = std::min(times(used.nodes), NodeStore::kMaxNodes);
    return capacity;
  };
  double fits = 1.02;
  if (scaled(fits).bytes() > budget) return std::nullopt;
  for (int power = 10; power > -10; --power) {
    const double step = std::ldexp(1.0, power);
    if (scaled(fits + step).bytes() <= budget) fits += step;
  }
  return scaled(fits);
}

std::optional<Capacity> plan_growth(Capacity current, Capacity used, u64 full, u64 budget) {
  Capacity wanted = current;
  if ((full & kStatesFull) != 0) wanted.states = grown(current.states, 5'500'000);
  if ((full & kNodesFull) != 0) {
    wanted.nodes = std::min(grown(current.nodes, 1'000'000), NodeStore::kMaxNodes);
  }
  if ((full & kOutboxFull) != 0) wanted.outbox = 4 * current.outbox;
  const std::optional<Capacity> next = fit_capacity(wanted, used, budget);
  const bool relieved = next && ((full & kStatesFull) == 0 || next->states > current.states) &&
                        ((full & kNodesFull) == 0 || next->nodes > current.nodes);
  return relieved ? next : std::nullopt;
}

}  // namespace statewave
