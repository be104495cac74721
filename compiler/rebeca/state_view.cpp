#include "compiler/rebeca/state_view.hpp"

#include <algorithm>

namespace statewave::rebeca {

StateView::StateView(const Store& store)
    : store_(store),
      is_read_(store.parts.size()),
      status_(store.parts.size()),
      cells_(store.slot_of_cell.size()) {}

void StateView::enter(const Valuation& state) {
  undo();
  for (const u32 slot : reads_) is_read_[slot] = 0;
  reads_.clear();
  state_ = &state;
}

void StateView::enter_blank() {
  blank_.resize(store_.parts.size());
  enter(blank_);
  std::ranges::fill(cells_, 0);
  for (u32 slot = 0; slot < blank_.size(); ++slot) {
    if (store_.parts[slot].kind != Store::Part::kVariables) continue;
    status_[slot] = kAssigned;
    present_.push_back(slot);
  }
}

void StateView::fetch(u32 slot) {
  const Store::Part& part = store_.parts[slot];
  std::ranges::copy((*part.values)[read(slot)], cells_.begin() + part.first);
  status_[slot] = kFetched;
  present_.push_back(slot);
}

// A slot that is overwritten whole need not be read.
void StateView::set(u32 cell, Cell value) {
  const u32 slot = store_.slot_of_cell[cell];
  if (status_[slot] == kAbsent) {
    store_.parts[slot].cells == 1 ? present_.push_back(slot) : fetch(slot);
  }
  status_[slot] = kAssigned;
  cells_[cell] = value;
}

void StateView::list_writes(std::vector<SlotValue>& writes) const {
  for (const u32 slot : present_) {
    if (status_[slot] != kAssigned) continue;
    const Store::Part& part = store_.parts[slot];
    writes.push_back(
        {slot, part.values->intern(std::span(cells_).subspan(part.first, part.cells))});
  }
}

void StateView::undo() {
  for (const u32 slot : present_) status_[slot] = kAbsent;
  present_.clear();
}

}  // namespace statewave::rebeca
