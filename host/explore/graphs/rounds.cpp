#include "host/explore/graphs/rounds.hpp"

#include "compiler/store/sorted.hpp"
#include "compiler/store/tuples.hpp"

namespace statewave::explore {

Rounds::Rounds(const Graph& graph, u32 hidden, Pulse& pulse)
    : graph_(graph),
      hidden_(hidden),
      pulse_(pulse),
      order_(graph.states()),
      block_of_(graph.states()) {
  const std::vector<u32> places = find_components(graph, hidden);
  for (u32 state = 0; state < graph.states(); ++state) order_[places[state]] = state;
}

// A signature is a state's block, and then the label and the block of each step that it can take,
// perhaps after hidden steps within its block.
bool Rounds::refine() {
  Tuples signatures;
  std::vector<u32> signature_of(graph_.states());
  std::vector<Graph::Edge> steps;
  std::vector<u32> signature;
  for (const u32 state : order_) {
    steps.clear();
    for (const auto [label, target] : graph_.from(state)) {
      if (label != hidden_ || block_of_[target] != block_of_[state]) {
        steps.push_back({label, block_of_[target]});
        continue;
      }
      const Tuples::Tuple inherited = signatures[signature_of[target]];
      for (std::size_t i = 1; i < inherited.size(); i += 2) {
        steps.push_back({inherited[i], inherited[i + 1]});
      }
    }
    pulse_.beat(1 + steps.size());
    sort_and_drop_repeats(steps);
    signature.assign(1, block_of_[state]);
    for (const auto [label, block] : steps) signature.insert(signature.end(), {label, block});
    signature_of[state] = signatures.intern(signature);
  }

  ++count_;
  const std::size_t before = blocks_.size();
  std::vector<bool> is_kept(before);
  std::vector<u32> block_of_signature(signatures.size());
  for (u32 number = 0; number < signatures.size(); ++number) {
    const u32 block = signatures[number][0];
    block_of_signature[number] = is_kept[block] ? static_cast<u32>(blocks_.size()) : block;
    if (is_kept[block]) blocks_.push_back({block, count_});
    is_kept[block] = true;
  }
  for (u32 state = 0; state < graph_.states(); ++state) {
    block_of_[state] = block_of_signature[signature_of[state]];
  }
  return blocks_.size() != before;
}

u32 Rounds::block_of(u32 state, u32 round) const {
  u32 block = block_of_[state];
  while (blocks_[block].round > round) block = blocks_[block].parent;
  return block;
}

u32 Rounds::parting(u32 left, u32 right) const {
  u32 round = kNone;
  for (left = block_of_[left], right = block_of_[right]; left != right;) {
    u32& later = left > right ? left : right;
    round = blocks_[later].round;
    later = blocks_[later].parent;
  }
  return round;
}

}  // namespace statewave::explore
