#include "compiler/network/fingerprint.hpp"

#include <xxhash.h>

#include "compiler/network/numbers.hpp"

namespace statewave {

u64 fingerprint(const Network& network) {
  u64 hash = 0;
  const auto add = [&](const auto& items) {
    hash = XXH3_64bits_withSeed(items.data(), items.size() * sizeof(items[0]), hash);
  };
  const auto add_steps = [&](const Steps& steps, u64 outcome) {
    Numbers numbers{outcome};
    for (const Step& step : steps) {
      numbers.insert(numbers.end(), {static_cast<u64>(step.op), step.slot, step.table});
    }
    add(numbers);
  };
  for (const Slot& slot : network.slots) add(slot.name);
  for (const Valuation& state : network.initial_states) add(state);
  for (const Table& table : network.tables) add(table);
  for (const Rule& rule : network.rules) add_steps(rule.steps, rule.label);
  for (const Fault& fault : network.faults) add_steps(fault.steps, fault.check);
  for (const Steps& steps : network.finals) add_steps(steps, 0);
  for (const Check& check : network.checks) add(check.kind);
  return hash;
}

}  // namespace statewave
