#include "compiler/compositional/reduction.hpp"

#include <algorithm>
#include <map>

#include "compiler/compositional/strategy.hpp"
#include "compiler/logic/events.hpp"

namespace statewave::compositional {
namespace {

// After the slots that it stands for.
std::string name_of(const System& system, u32 component, const Network& original) {
  std::set<u32> slots;
  for (std::vector<u32> open{component}; !open.empty();) {
    const u32 number = open.back();
    open.pop_back();
    std::ranges::copy(system.components()[number].children, std::back_inserter(open));
    if (number < original.slots.size()) slots.insert(number);
  }
  std::vector<std::string> names;
  names.reserve(slots.size());
  for (const u32 slot : slots) names.push_back(original.slots[slot].name);
  return list_some(names, 3);
}

Network network_of(const System& system, const Network& original) {
  Network network{.initial_states = {{}},
                  .checks = original.checks,
                  .hidden_label = original.hidden_label,
                  .names_unfired = false,
                  .keeps_going = original.keeps_going,
                  .deepen = original.deepen,
                  .first_marker = original.first_marker,
                  .end_marker = original.end_marker};
  for (u32 label = 0; label < original.labels.size(); ++label)
    network.labels.intern(original.labels[label]);
  std::map<u32, std::pair<u32, u32>> places;  // The slot and the first table of each component.
  for (const u32 number : system.live()) {
    const Component& component = system.components()[number];
    places.try_emplace(number, network.slots.size(), network.tables.size());
    network.slots.push_back({name_of(system, number, original), component.size});
    network.initial_states[0].push_back(component.initial);
    for (const Table& action : component.actions) network.add_table(action);
  }
  network.make_slot_names_distinct();
  for (const u32 number : system.live_vectors()) {
    const Vector& vector = system.vector(number);
    const bool is_rule = vector.label < system.final_label();
    Steps steps;
    for (const auto [component, action] : vector.parties) {
      const auto [slot, first_table] = places[component];
      steps.push_back({is_rule ? Op::kMove : Op::kPresent, slot, first_table + action});
    }
    if (is_rule) {
      network.rules.push_back({std::move(steps), vector.label});
    } else if (vector.label == system.final_label()) {
      network.finals.push_back(std::move(steps));
    } else {
      network.faults.push_back({std::move(steps), vector.label - system.fault_label(0)});
    }
  }
  return network;
}

}  // namespace

bool can_reduce(const Network& network) {
  return !network.evaluator && !network.demands && network.initial_states.size() == 1 &&
         std::ranges::count(network.checks, Check::kDiverges, &Check::trigger) == 0;
}

Network reduce(Network network, const logic::Specification& specification,
               std::function<void()> poll) {
  if (network.hidden_label.empty()) {
    std::string name = kHiddenName;
    while (network.labels.find(name)) name += '\'';
    network.hidden_label = std::move(name);
  }
  network.labels.intern(network.hidden_label);
  System system(network, concern_of(specification, network), std::move(poll));
  minimise_bottom_up(system, network.subsystems);
  Network reduced = network_of(system, network);
  reduced.reduction = std::make_shared<Reduction>(std::move(network), std::move(system));
  return reduced;
}

const Model& Reduction::original() {
  return model_ ? *model_ : model_.emplace(pack(std::move(network_), Lowering::kRulesOnly));
}

}  // namespace statewave::compositional
