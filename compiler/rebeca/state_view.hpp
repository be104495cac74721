// One thread's view of a state. It notes which slots are read, and keeps what a run assigns.
#pragma once

#include "compiler/rebeca/store.hpp"

namespace statewave::rebeca {

class StateView {
 public:
  explicit StateView(const Store& store);

  // The state must outlive the calls that follow.
  void enter(const Valuation& state);

  // The state before the constructors. Every variable counts as assigned.
  void enter_blank();

  u32 read(u32 slot) {
    if (!is_read_[slot]) reads_.push_back(slot);
    is_read_[slot] = 1;
    return (*state_)[slot];
  }

  Cell get(u32 cell) {
    if (const u32 slot = store_.slot_of_cell[cell]; status_[slot] == kAbsent) fetch(slot);
    return cells_[cell];
  }

  void set(u32 cell, Cell value);

  // Appends the slots that were assigned to.
  void list_writes(std::vector<SlotValue>& writes) const;

  // Back to the state as it was entered. What was read stays read.
  void undo();

  [[nodiscard]] const Valuation& state() const { return *state_; }
  [[nodiscard]] const std::vector<u32>& reads() const { return reads_; }
  [[nodiscard]] bool is_read(u32 slot) const { return is_read_[slot] != 0; }

 private:
  enum Status : u8 { kAbsent, kFetched, kAssigned };

  void fetch(u32 slot);

  const Store& store_;
  Valuation blank_;
  const Valuation* state_ = &blank_;
  std::vector<u32> reads_;
  std::vector<u8> is_read_;  // By slot, as is the status.
  std::vector<Status> status_;
  std::vector<u32> present_;
  std::vector<Cell> cells_;
};

}  // namespace statewave::rebeca
