// The edges between unmarked states, reversed. Marking falls back on them where sweeps over the log
// advance too slowly, and then finishes in linear time.
#pragma once

#include "kernels/store.hpp"
#include "kernels/successors.hpp"

namespace statewave {

struct ReverseGraph {
  struct Edge {
    u64 source;  // A position in the set.
    u64 next;    // The next edge into the same state, counted from 1.
  };

  u64* first_edges = nullptr;  // By position in the set. Null while the edges are only counted.
  Edge* edges = nullptr;
  u64* queue = nullptr;  // The positions of the states that were marked since linking began.

  [[nodiscard]] static u64 bytes(u64 positions, u64 edges, u64 states) {
    return (positions + states) * sizeof(u64) + edges * sizeof(Edge);
  }

  // A state that is marked meanwhile is also queued, so its edges are followed whenever they come.
  template <class Workspace>
  SW_SHARED void link(const TableView& tables, const Store& store, Workspace& space,
                      u64 index) const {
    if (store.marked_entries.test(index)) return;
    space.load(store.sources[index]);
    const u64 source = store.set.position(store.sources[index]);
    u64 counted = 0;
    for_each_successor(tables, space, [&](u32 /*label*/) {
      ++counted;
      u64 key = 0;
      if (first_edges == nullptr || !space.fold_target(key)) return true;
      const u64 position = store.set.position(key);
      if (store.marked_positions.test(position)) {
        mark(store, source);
        return false;
      }
      const u64 edge = fetch_add(store.counters->edges, u64{1});
      edges[edge] = {source, swap_in(first_edges[position], edge + 1)};
      return true;
    });
    if (first_edges == nullptr) fetch_add(store.counters->edges, counted);
  }

  // Marks the predecessors of one state of the queue.
  SW_SHARED void spread(const Store& store, u64 place) const {
    SW_FOR (u64 edge = first_edges[queue[place]]; edge != 0; edge = edges[edge - 1].next) {
      mark(store, edges[edge - 1].source);
    }
  }

 private:
  // The log is not at hand, so its entries are left unmarked.
  SW_SHARED void mark(const Store& store, u64 position) const {
    if (!store.marked_positions.set(position)) return;
    queue[fetch_add(store.counters->queued, u64{1})] = position;
  }
};

}  // namespace statewave
