// One thread's part of a wave, in the widest vector instructions that the processor has.
#pragma once

#include <vector>

#include "kernels/cpu/bit_planes.hpp"
#include "kernels/store.hpp"
#include "kernels/tables.hpp"

namespace statewave {

// A thread's buffers. Successors are gathered into a batch, and each stage then runs over the
// whole batch, so that many cache misses are in flight at once.
struct alignas(64) Worker {
  static constexpr u64 kTile = 64;            // States that go through a group of rows together.
  static constexpr u64 kLogBlock = 512;       // New keys that are logged together.
  static constexpr u64 kRecentWords = 32768;  // The filter's, if there is memory to spare.
  static constexpr u64 kRecentNodes = 4096;

  struct Node {
    u64 value = 0;
    u64 number = 0;
  };

  // Keys on their way through the set.
  struct Probes {
    explicit Probes(u64 room) : keys(room), places(room), codes(room) {}

    void add(u64 key, Probe probe) {
      keys[size] = key;
      places[size] = probe.place;
      codes[size++] = probe.code;
    }

    std::vector<u64> keys, places, codes;
    u64 size = 0;
  };

  Worker(const TableHeader& tables, u32 wanted_batch, u64 spare_bytes);

  // The memory of the larger buffers.
  [[nodiscard]] u64 bytes() const;

  // What it has seen may have found no room.
  void forget_states();

  u32 batch;                 // Successors that make a batch.
  u32 recent_shift;          // Takes the hash of a state to its place in the filter.
  u64 stride;                // Between two columns of successors.
  std::vector<u64> tile;     // Column w holds word w of each source state.
  std::vector<u64> columns;  // Column w holds word w of each successor.
  std::vector<u64> sources;  // While marking: the log index that each successor came from.
  std::vector<u64> scratch;  // For a workspace.

  // Within one stage: where each item hashes to, and those that were not found there.
  std::vector<u64> places;
  std::vector<u64> missing;
  std::vector<u64> missing_values;

  Probes probes[2];
  std::vector<u64> fresh;  // New keys, until they are logged.

  std::vector<u64> recent;  // States that this thread has seen into the set, or sent on.
  std::vector<Node> recent_nodes;

  std::vector<u32> fired_rows;  // Bit b of entry r: row r + b has fired.
  std::vector<u8> fired_labels;

  BitPlanes planes;  // Of the tile, for tables on demand.
};

// These add their results to the store's counters.
void expand_range(const TableView& tables, const Store& store, Worker& worker, Range range);
void mark_range(const TableView& tables, const Store& store, Worker& worker, Range range,
                bool with_ends);

void admit_states(const Store& store, Worker& worker, u32 words, const u64* states, u64 count);

// Enters log entries into a set that lacks them.
void restore_range(const Store& store, Range range);

const char* vector_instructions();

}  // namespace statewave
