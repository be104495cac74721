// Numbers lists of cells as they turn up, for all threads.
#pragma once

#include "compiler/network/catalogue.hpp"
#include "compiler/rebeca/program.hpp"

namespace statewave::rebeca {

class Lists {
 public:
  u32 intern(std::span<const Cell> cells);

  // It lasts as long as this.
  std::span<const Cell> operator[](u32 number) const { return cells_at(catalogue_[number]); }

  [[nodiscard]] u32 size() const { return catalogue_.size(); }
  [[nodiscard]] u64 bytes() const { return catalogue_.bytes() + allocated_ * sizeof(Cell); }

 private:
  static std::span<const Cell> cells_at(const Cell* kept) {
    return {kept + 1, static_cast<std::size_t>(*kept)};
  }
  const Cell* keep(std::span<const Cell> cells);

  Catalogue<const Cell*> catalogue_;
  std::vector<std::vector<Cell>> blocks_;  // None grows past what it has reserved.
  u64 allocated_ = 0;
};

}  // namespace statewave::rebeca
