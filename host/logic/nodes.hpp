// The nodes of a product, numbered breadth first.
#pragma once

#include <array>
#include <memory>

#include "host/logic/product.hpp"
#include "host/logic/world.hpp"

namespace statewave::logic {

// A step of the product.
struct Hop {
  u32 source = 0;
  u32 label = 0;
  u32 target = 0;
  u64 postponed = 0;
};

class Nodes {
 public:
  static constexpr u32 kNone = ~u32{0};

  Nodes(World& world, Product& product)
      : world_(world), product_(product), loan_(world.allowance()) {}

  [[nodiscard]] World& world() const { return world_; }
  [[nodiscard]] Product& product() const { return product_; }
  [[nodiscard]] u32 size() const { return size_; }
  [[nodiscard]] Node operator[](u32 number) const { return entry(number).node; }

  // The nodes below this have all their successors here, unless they are goals.
  [[nodiscard]] u32 expanded() const { return expanded_; }

  // Of a node that is here.
  [[nodiscard]] u32 number_of(Node node) const {
    return (*by_mode_[node.mode][node.state / kPageStates])[node.state % kPageStates] - 1;
  }

  [[gnu::always_inline]] void prefetch_number(Node node) const {
    const Page* page = by_mode_[node.mode][node.state / kPageStates].get();
    if (page != nullptr) __builtin_prefetch(&(*page)[node.state % kPageStates]);
  }

  // For a loop over nodes. The function gives the one that comes so many later, or the last.
  template <class Later>
  [[gnu::always_inline]] void prefetch(Later later) const {
    constexpr u32 kAhead = 6;
    const Graph& graph = world_.graph();
    __builtin_prefetch(&entry(later(3 * kAhead)));
    __builtin_prefetch(&graph.first[(*this)[later(2 * kAhead)].state]);
    const Graph::Edge* edges = graph.from((*this)[later(kAhead)].state).data();
    __builtin_prefetch(edges);
    __builtin_prefetch(edges + 8);
  }

  void add(Node node, u32 parent = kNone) {
    u32& cell = cell_of(node);
    if (cell == 0) cell = append(node, parent) + 1;
  }

  // Expands the next node, unless it is a goal, and says whether it is.
  bool expand_next();

  // Visits the hops from an expanded node, until the visitor returns true. Says whether it did.
  template <class Visit>
  bool any_hop(u32 number, Visit visit) const {
    world_.tick();
    const Node node = (*this)[number];
    if (product_.enter(node)) return false;
    for (const Graph::Edge edge : world_.graph().from(node.state)) {
      for (const auto [mode, postponed] : product_.steps(edge)) {
        if (visit(Hop{number, edge.label, number_of({edge.target, mode}), postponed})) return true;
      }
    }
    return false;
  }

  // A shortest one from a start.
  [[nodiscard]] Run run_to(u32 number) const;

 private:
  static constexpr u32 kPageStates = 1024;
  static constexpr u32 kChunkNodes = 4096;

  struct Entry {
    Node node;
    u32 parent;
  };
  using Page = std::array<u32, kPageStates>;  // For each state, the number of its node plus one.
  using Chunk = std::array<Entry, kChunkNodes>;

  [[nodiscard]] const Entry& entry(u32 number) const {
    return (*chunks_[number / kChunkNodes])[number % kChunkNodes];
  }

  u32& cell_of(Node node) {
    if (node.mode >= by_mode_.size() || by_mode_[node.mode].empty()) add_mode(node.mode);
    std::unique_ptr<Page>& page = by_mode_[node.mode][node.state / kPageStates];
    if (!page) add_page(page);
    return (*page)[node.state % kPageStates];
  }

  void add_mode(u32 mode);
  void add_page(std::unique_ptr<Page>& page);
  u32 append(Node node, u32 parent);

  World& world_;
  Product& product_;
  Loan loan_;
  std::vector<std::vector<std::unique_ptr<Page>>> by_mode_;
  std::vector<std::unique_ptr<Chunk>> chunks_;
  u32 size_ = 0;
  u32 expanded_ = 0;
};

}  // namespace statewave::logic
