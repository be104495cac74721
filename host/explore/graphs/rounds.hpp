// Partition refinement in rounds, which remembers when any two states were told apart.
#pragma once

#include "host/explore/graphs/closure.hpp"

namespace statewave::explore {

class Rounds {
 public:
  // Hidden steps must form no cycle. With kNone for their label, the blocks are the strong ones.
  Rounds(const Graph& graph, u32 hidden, Pulse& pulse);

  // False if no block was split.
  bool refine();

  [[nodiscard]] u32 count() const { return count_; }

  // After that many rounds.
  [[nodiscard]] u32 block_of(u32 state, u32 round) const;

  // The first round after which they are in two blocks, or kNone.
  [[nodiscard]] u32 parting(u32 left, u32 right) const;

 private:
  struct Block {
    u32 parent = kNone;
    u32 round = 0;  // In which it left its parent.
  };

  const Graph& graph_;
  u32 hidden_;
  Pulse& pulse_;
  std::vector<u32> order_;  // A hidden step leads to an earlier state.
  std::vector<u32> block_of_;
  std::vector<Block> blocks_{Block()};
  u32 count_ = 0;
};

}  // namespace statewave::explore
