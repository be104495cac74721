#include "compiler/rebeca/show.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace statewave::rebeca {
namespace {

std::string show_message(const Store& store, u32 rebec, u32 number) {
  const Program& program = store.program;
  const Message message = store.message(rebec, number);
  const Signature& signature = program.signatures[message.signature];
  // Two servers of one name must not share a label, so the types tell them apart.
  const auto [first, end] = program.signatures_by_name.equal_range(signature.name);
  const bool has_twin = std::any_of(first, end, [&](const auto& other) {
    return other.second != message.signature && program.method_of(rebec, other.second) != nullptr &&
           program.signatures[other.second].parameters.size() == signature.parameters.size();
  });
  std::vector<std::string> arguments;
  std::span<const Cell> rest = message.arguments;
  for (const Type& type : signature.parameters) {
    arguments.push_back(program.show_value(type, rest));
    rest = rest.subspan(type.cells());
    if (has_twin) arguments.back().insert(0, '(' + program.show_type(type) + ')');
  }
  return fmt::format(
      "{}({}) from {}", signature.name, fmt::join(arguments, ","),
      message.sender == 0 ? "main" : program.show_value({Type::kRebec}, {&message.sender, 1}));
}

// Either kind of queue, with its entries in an order that no race has decided.
Mailbox queue_of(const Store& store, u32 rebec, const Valuation& state) {
  const Store::Home& home = store.homes[rebec];
  Mailbox box;
  if (store.program.semantics == Semantics::kCore) {
    std::vector<Cell> messages;
    store.list_queue(rebec, 0, [&](u32 slot) { return state[slot]; }, messages);
    for (const Cell message : messages)
      box.entries.push_back({0, kNoDeadline, static_cast<u32>(message)});
    return box;
  }
  box.decode((*store.parts[home.list()].values)[state[home.list()]]);
  std::ranges::sort(box.entries, [&](const Mailbox::Entry& left, const Mailbox::Entry& right) {
    if (left.arrival != right.arrival || left.deadline != right.deadline) return left < right;
    return std::ranges::lexicographical_compare((*home.messages)[left.message],
                                                (*home.messages)[right.message]);
  });
  return box;
}

std::string show_queue(const Store& store, u32 rebec, const Valuation& state) {
  const Mailbox box = queue_of(store, rebec, state);
  std::vector<std::string> items;
  if (box.resume_at != 0) {
    items.push_back(fmt::format("busy for {} with {}", box.busy,
                                show_message(store, rebec, box.served.message)));
  } else if (box.busy != 0) {
    items.push_back(fmt::format("busy for {}", box.busy));
  }
  for (const Mailbox::Entry& entry : box.entries) {
    std::string& text = items.emplace_back(show_message(store, rebec, entry.message));
    if (entry.arrival != 0) text += fmt::format(" after {}", entry.arrival);
    if (entry.deadline != kNoDeadline) text += fmt::format(" deadline {}", entry.deadline);
  }
  return fmt::format("[{}]", fmt::join(items, "; "));
}

std::vector<Cell> variables_of(const Store& store, u32 rebec, const Valuation& state) {
  std::vector<Cell> cells;
  for (u32 slot = store.homes[rebec].first_slot; slot < store.homes[rebec].head; ++slot) {
    const std::span<const Cell> part = (*store.parts[slot].values)[state[slot]];
    cells.insert(cells.end(), part.begin(), part.end());
  }
  return cells;
}

std::vector<Cell> spell_queue(const Store& store, u32 rebec, const Valuation& state) {
  Mailbox box = queue_of(store, rebec, state);
  std::vector<Cell> cells{box.busy, box.resume_at};
  if (box.resume_at != 0) box.entries.push_back(box.served);
  for (const Mailbox::Entry& entry : box.entries) {
    const std::span<const Cell> message = (*store.homes[rebec].messages)[entry.message];
    cells.insert(cells.end(), {entry.arrival, entry.deadline});
    cells.insert(cells.end(), message.begin(), message.end());
  }
  return cells;
}

}  // namespace

std::string show_label(const Store& store, u32 label) {
  const std::span<const Cell> cells = store.labels[label];
  if (cells[0] == Store::kWaits) return fmt::format("{}({})", Store::kTimeEvent, cells[2]);
  const auto rebec = static_cast<u32>(cells[1]);
  return fmt::format("{}.{}{}", store.program.rebecs[rebec].name,
                     cells[0] == Store::kResumes ? "resume." : "",
                     show_message(store, rebec, static_cast<u32>(cells[2])));
}

Assignments show_state(const Store& store, const Valuation& state) {
  const Program& program = store.program;
  Assignments values;
  for (u32 rebec = 0; rebec < program.rebecs.size(); ++rebec) {
    const std::string_view name = program.rebecs[rebec].name;
    const std::vector<Cell> cells = variables_of(store, rebec, state);
    for (const Variable& variable : program.class_of(rebec).variables.list()) {
      values.emplace_back(
          fmt::format("{}.{}", name, variable.name),
          program.show_value(variable.type, std::span(cells).subspan(variable.offset)));
    }
    values.emplace_back(name, show_queue(store, rebec, state));
  }
  return values;
}

bool precedes(const Store& store, const Valuation& left, const Valuation& right) {
  const auto [first, second] = std::ranges::mismatch(left, right);
  if (first == left.end()) return false;
  const Store::Part& part = store.parts[static_cast<std::size_t>(first - left.begin())];
  if (part.kind == Store::Part::kVariables)
    return std::ranges::lexicographical_compare((*part.values)[*first], (*part.values)[*second]);
  return spell_queue(store, part.rebec, left) < spell_queue(store, part.rebec, right);
}

}  // namespace statewave::rebeca
