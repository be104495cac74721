// Signature refinement (Blom and Orzan). Only the states whose successors have changed their block
// are signed again, and the largest part of a block keeps its number.
#include "compiler/network/bisimulation.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <queue>
#include <utility>

#include "compiler/store/sorted.hpp"

namespace statewave {
namespace {

constexpr u32 kNone = ~u32{0};
constexpr u32 kDivergence = kNone - 1;  // A label that no graph has.

using Signature = std::vector<Graph::Edge>;

// A hidden edge within a class is dropped, or gets the label `inner` if that is one.
Graph merge(const Graph& graph, const std::vector<u32>& class_of, u32 hidden, u32 inner) {
  std::vector<u32> order(graph.states());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](u32 state) { return class_of[state]; });
  Graph merged;
  for (std::size_t i = 0; i < order.size(); ++i) {
    const u32 own = class_of[order[i]];
    for (const auto [label, target] : graph.from(order[i])) {
      const u32 kept = label == hidden && class_of[target] == own ? inner : label;
      if (kept != kNone) merged.edges.push_back({kept, class_of[target]});
    }
    if (i + 1 == order.size() || class_of[order[i + 1]] != own) merged.end_state();
  }
  return merged;
}

// A hidden edge must lead to a state with a lower number.
class Refiner {
 public:
  Refiner(const Graph& graph, u32 hidden)
      : graph_(graph),
        back_(graph.reversed()),
        hidden_(hidden),
        block_of_(graph.states()),
        members_(graph.states()),
        signature_of_(graph.states()),
        blocks_{{0, graph.states()}} {
    std::iota(members_.begin(), members_.end(), 0);
    places_ = blocks_[0].stale = members_;
    is_stale_.assign(graph.states(), true);
  }

  std::vector<u32> run(const std::function<void()>& poll) {
    for (pending_.push(0); !pending_.empty(); pending_.pop()) {
      poll();
      split(pending_.front(), sign(pending_.front()));
    }
    return std::move(block_of_);
  }

 private:
  struct Block {
    u32 begin;
    u32 end;
    Signature signature;  // Of those of its states that are not stale.
    std::vector<u32> stale;
  };

  using Groups = std::map<Signature, std::vector<u32>>;

  [[nodiscard]] bool is_inert(Graph::Edge edge, u32 block) const {
    return edge.label == hidden_ && block_of_[edge.target] == block;
  }

  // Groups the states of the block whose signature has changed.
  Groups sign(u32 block) {
    std::priority_queue queue(std::greater<>{}, std::exchange(blocks_[block].stale, {}));
    const Signature& usual = blocks_[block].signature;
    Groups groups;
    Signature signature;
    while (!queue.empty()) {
      const u32 state = queue.top();
      queue.pop();
      is_stale_[state] = false;
      signature.clear();
      for (const Graph::Edge edge : graph_.from(state)) {
        if (!is_inert(edge, block)) {
          signature.push_back({edge.label, block_of_[edge.target]});
          continue;
        }
        const Signature* inherited = signature_of_[edge.target];
        if (inherited == nullptr) inherited = &usual;
        signature.insert(signature.end(), inherited->begin(), inherited->end());
      }
      sort_and_drop_repeats(signature);
      if (signature == usual) continue;
      const auto group = groups.try_emplace(signature).first;
      group->second.push_back(state);
      signature_of_[state] = &group->first;
      for (const Graph::Edge edge : back_.from(state)) {
        if (!is_inert(edge, block) || is_stale_[edge.target]) continue;
        is_stale_[edge.target] = true;
        queue.push(edge.target);
      }
    }
    return groups;
  }

  void split(u32 block, const Groups& groups) {
    std::vector<Block> parts;
    u32 end = blocks_[block].end;
    for (const auto& [signature, states] : groups) {
      parts.push_back({end - static_cast<u32>(states.size()), end, signature});
      for (const u32 state : states) {
        signature_of_[state] = nullptr;
        const u32 other = members_[--end];
        std::swap(members_[places_[state]], members_[end]);
        std::swap(places_[state], places_[other]);
      }
    }
    if (end != blocks_[block].begin) {
      parts.push_back({blocks_[block].begin, end, std::move(blocks_[block].signature)});
    }
    const auto largest = std::ranges::max_element(
        parts, {}, [](const Block& part) { return part.end - part.begin; });
    blocks_[block] = std::move(*largest);
    parts.erase(largest);
    const u32 moved = static_cast<u32>(blocks_.size());
    for (Block& part : parts) {
      for (u32 i = part.begin; i < part.end; ++i)
        block_of_[members_[i]] = static_cast<u32>(blocks_.size());
      blocks_.push_back(std::move(part));
    }
    for (u32 part = moved; part < blocks_.size(); ++part) {
      for (u32 i = blocks_[part].begin; i < blocks_[part].end; ++i) {
        if (hidden_ != kNone) mark_stale(members_[i]);
        for (const Graph::Edge edge : back_.from(members_[i])) mark_stale(edge.target);
      }
    }
  }

  void mark_stale(u32 state) {
    Block& block = blocks_[block_of_[state]];
    if (is_stale_[state] || block.end - block.begin == 1) return;
    is_stale_[state] = true;
    if (block.stale.empty()) pending_.push(block_of_[state]);
    block.stale.push_back(state);
  }

  const Graph& graph_;
  Graph back_;
  u32 hidden_;
  std::vector<u32> block_of_;
  std::vector<u32> members_;  // Block after block.
  std::vector<u32> places_;   // In the members.
  std::vector<const Signature*>
      signature_of_;  // Only while its block is signed, and if it differs.
  std::vector<bool> is_stale_;
  std::vector<Block> blocks_;
  std::queue<u32> pending_;
};

}  // namespace

Quotient minimise(const Graph& graph, Equivalence equivalence, u32 hidden,
                  const std::function<void()>& poll) {
  if (equivalence == Equivalence::kStrong) hidden = kNone;
  std::vector<u32> component(graph.states());
  std::iota(component.begin(), component.end(), 0);
  Graph contracted;
  if (hidden != kNone) {
    component = find_components(graph, hidden);
    contracted = merge(graph, component, hidden,
                       equivalence == Equivalence::kBranching ? kNone : kDivergence);
  }
  const Graph& acyclic = hidden != kNone ? contracted : graph;
  std::vector<u32> block_of = Refiner(acyclic, hidden).run(poll);

  Quotient quotient;
  std::vector<u32> numbers(acyclic.states(), kNone);
  u32 classes = 0;
  for (const u32 state : component) {
    u32& number = numbers[block_of[state]];
    if (number == kNone) number = classes++;
    quotient.class_of.push_back(number);
  }
  for (u32& block : block_of) block = numbers[block];
  quotient.graph = merge(acyclic, block_of, hidden, kNone);
  for (Graph::Edge& edge : quotient.graph.edges) {
    if (edge.label == kDivergence) edge.label = hidden;
  }
  return quotient;
}

}  // namespace statewave
