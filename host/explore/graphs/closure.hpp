#pragma once

#include "compiler/network/graph.hpp"
#include "host/explore/none.hpp"
#include "host/explore/pulse.hpp"

namespace statewave::explore {

// Adds to sets of states all that hidden steps reach from them.
class Closure {
 public:
  // `hidden` may be kNone.
  Closure(const Graph& graph, u32 hidden, Pulse& pulse)
      : graph_(graph), hidden_(hidden), pulse_(pulse) {}

  // They come out sorted, and each once.
  void close(std::vector<u32>& states) {
    pulse_.beat(states.size());
    if (hidden_ == kNone && states.size() == 1) return;
    is_in_.resize(graph_.states());
    const auto is_new = [this](u32 state) {
      if (is_in_[state]) return false;
      is_in_[state] = true;
      return true;
    };
    std::erase_if(states, [&](u32 state) { return !is_new(state); });
    for (std::size_t i = 0; hidden_ != kNone && i < states.size(); ++i) {
      pulse_.beat(graph_.from(states[i]).size());
      for (const auto [label, target] : graph_.from(states[i])) {
        if (label == hidden_ && is_new(target)) states.push_back(target);
      }
    }
    for (const u32 state : states) is_in_[state] = false;
    std::ranges::sort(states);
  }

 private:
  const Graph& graph_;
  u32 hidden_;
  Pulse& pulse_;
  std::vector<bool> is_in_;
};

}  // namespace statewave::explore
