#include "compiler/lotos/gates.hpp"

#include <algorithm>

#include "compiler/store/sorted.hpp"

namespace statewave::lotos {

Gates::Gates() {
  visible("exit");
  sets_.intern({~u32{0}});
}

u32 Gates::visible(std::string_view name) {
  return gates_.intern({kVisible, names_.intern(name)});
}

u32 Gates::first_unused(std::vector<u32> key, std::span<const u32> in_use) {
  for (key.push_back(0);; ++key.back()) {
    const u32 gate = gates_.intern(key);
    if (std::ranges::count(in_use, gate) == 0) return gate;
  }
}

u32 Gates::fresh_hidden(const Behaviour& hiding, u32 place, std::span<const u32> in_use) {
  return first_unused({kHidden, names_.intern(hiding.gates[place].name.text), hiding.number},
                      in_use);
}

u32 Gates::fresh_alias(u32 gate, std::span<const u32> in_use) {
  return first_unused({kAlias, root_of(gate)}, in_use);
}

u32 Gates::root_of(u32 gate) const {
  return gates_[gate][0] == kAlias ? gates_[gate][1] : gate;
}

u32 Gates::set_of(std::vector<u32> gates) {
  sort_and_drop_repeats(gates);
  return sets_.intern(gates);
}

bool Gates::contains(u32 set, u32 gate) const {
  return set == kAll || std::ranges::binary_search(sets_[set], gate);
}

u32 Gates::renamed(u32 renaming, u32 gate) const {
  const Tuples::Tuple pairs = renamings_[renaming];
  for (std::size_t i = 0; i < pairs.size(); i += 2) {
    if (pairs[i] == gate) return pairs[i + 1];
  }
  return gate;
}

}  // namespace statewave::lotos
