#include "compiler/rebeca/store.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace statewave::rebeca {
namespace {

constexpr u32 kLargestSplitArray = 16;
constexpr u32 kMostPlaces = 15;
constexpr u32 kLeastCrowd = 16;
constexpr u32 kMostSharedValues = 256;

Cell pair_up(Cell high, Cell low) {
  return high << 32 | static_cast<u32>(low);
}

}  // namespace

// Two cells for each entry, after one for the rebec itself. An entry that is being served is first.
void Mailbox::decode(std::span<const Cell> cells) {
  busy = cells[0] >> 32;
  resume_at = static_cast<u32>(cells[0]);
  entries.clear();
  for (std::size_t i = 1; i < cells.size(); i += 2) {
    Entry& entry = i == 1 && resume_at != 0 ? served : entries.emplace_back();
    entry = {cells[i] >> 32, static_cast<std::int32_t>(cells[i]), static_cast<u32>(cells[i + 1])};
  }
}

bool Mailbox::encode(std::vector<Cell>& cells) const {
  Cell earliest = 0;
  const auto add = [&](const Entry& entry) {
    earliest = std::min({earliest, entry.arrival, entry.deadline});
    cells.push_back(pair_up(entry.arrival, entry.deadline));
    cells.push_back(entry.message);
  };
  cells.assign(1, pair_up(busy, resume_at));
  if (resume_at != 0) add(served);
  std::ranges::for_each(entries, add);
  return earliest >= -kNoDeadline;
}

Store::Store(const Program& model, bool flattens) : program(model), labels(lists.emplace_back()) {
  std::set<Cell> priorities{kLastPriority};
  for (const Method& method : program.methods) priorities.insert(method.global_priority);
  if (priorities.size() > 1) global_priorities.assign(priorities.begin(), priorities.end());
  for (u32 rebec = 0; rebec < program.rebecs.size(); ++rebec) {
    homes.emplace_back().first_slot = static_cast<u32>(parts.size());
    const Record& variables = program.class_of(rebec).variables;
    const u32 first = program.rebecs[rebec].first_cell;
    for (const Variable& variable :
         flattens ? std::span(variables.list()) : std::span<Variable>()) {
      const u32 cells = variable.type.cells();
      const u32 width = cells <= kLargestSplitArray ? 1 : cells;
      for (u32 i = 0; i < cells; i += width)
        add_variables(rebec, first + variable.offset + i, width);
    }
    if (!flattens && variables.cells() != 0) add_variables(rebec, first, variables.cells());
    add_queue(rebec, flattens);
  }
  find_crowds();
}

void Store::add_variables(u32 rebec, u32 first, u32 cells) {
  slot_of_cell.insert(slot_of_cell.end(), cells, static_cast<u32>(parts.size()));
  parts.push_back({Part::kVariables, rebec, first, cells, &lists.emplace_back()});
}

// An empty queue has the value 0 in every slot.
void Store::add_queue(u32 rebec, bool flattens) {
  Home& home = homes[rebec];
  const bool is_timed = program.semantics != Semantics::kCore;
  home.head = static_cast<u32>(parts.size());
  home.places = flattens && !is_timed ? std::min(program.class_of(rebec).bound, kMostPlaces) : 0;
  home.messages = &lists.emplace_back();
  parts.push_back({is_timed ? Part::kRank : Part::kLength, rebec});
  for (u32 place = 0; place < home.places; ++place) parts.push_back({Part::kPlace, rebec, place});
  parts.push_back({Part::kList, rebec, 0, 0, &lists.emplace_back()});
  parts.back().values->intern(std::vector<Cell>(is_timed ? 1 : 0));
}

// Each widening packs all states again. Where a class has many rebecs, their slots therefore widen
// together, which one after the other would soon need anyway.
void Store::find_crowds() {
  std::map<u32, std::vector<u32>> members;
  for (u32 rebec = 0; rebec < homes.size(); ++rebec)
    members[program.rebecs[rebec].of_class].push_back(rebec);
  for (const auto& [of_class, rebecs] : members) {
    if (rebecs.size() < kLeastCrowd) continue;
    const Home& first = homes[rebecs.front()];
    for (u32 offset = 0; first.first_slot + offset <= first.list(); ++offset) {
      crowds_.emplace_back(0);
      for (const u32 rebec : rebecs)
        parts[homes[rebec].first_slot + offset].crowd = &crowds_.back();
    }
  }
}

u32 Store::count_values(u32 slot) const {
  const std::atomic<u32>* crowd = parts[slot].crowd;
  return std::max(count_own_values(slot),
                  crowd != nullptr ? std::min(crowd->load(), kMostSharedValues) : 0);
}

u32 Store::count_own_values(u32 slot) const {
  const Part& part = parts[slot];
  const Home& home = homes[part.rebec];
  switch (part.kind) {
    case Part::kLength:
      return home.longest + 1;
    case Part::kPlace:
      return part.first < home.longest ? home.messages->size() : 1;
    case Part::kRank:
      return std::max(static_cast<u32>(global_priorities.size()), 1U) + 1;
    default:
      return part.values->size();
  }
}

std::string Store::name_of(const Part& part) const {
  const Rebec& rebec = program.rebecs[part.rebec];
  if (part.kind == Part::kPlace) return fmt::format("{} (message {})", rebec.name, part.first + 1);
  if (part.kind != Part::kVariables) {
    return fmt::format("{} ({})", rebec.name,
                       part.kind == Part::kList   ? "queue"
                       : part.kind == Part::kRank ? "ready"
                                                  : "length");
  }
  const std::vector<Variable>& all = program.class_of(part.rebec).variables.list();
  const u32 offset = part.first - rebec.first_cell;
  const Variable& variable =
      *std::prev(std::ranges::upper_bound(all, offset, {}, &Variable::offset));
  if (part.cells > variable.type.cells()) return fmt::format("{} (variables)", rebec.name);
  std::string name = fmt::format("{}.{}", rebec.name, variable.name);
  for (Type type = variable.type; type.cells() > part.cells; type = type.element())
    name += fmt::format("[{}]", (offset - variable.offset) % type.cells() / type.element().cells());
  return name;
}

std::vector<Slot> Store::describe_slots() const {
  std::vector<Slot> slots;
  slots.reserve(parts.size());
  for (u32 slot = 0; slot < parts.size(); ++slot)
    slots.push_back({name_of(parts[slot]), std::max(count_values(slot), 1U)});
  return slots;
}

}  // namespace statewave::rebeca
