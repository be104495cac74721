// A non-owning view of everything that a search has found, passed to kernels by value.
#pragma once

#include "kernels/node_store.hpp"
#include "kernels/outbox.hpp"
#include "kernels/visited_set.hpp"

namespace statewave {

// The log entries [begin, end).
struct Range {
  u64 begin = 0;
  u64 end = 0;

  [[nodiscard]] SW_SHARED u64 size() const { return end - begin; }
};

// The entries of a log from `first` on.
struct Window {
  u64* keys = nullptr;
  u64 first = 0;

  SW_SHARED u64& operator[](u64 index) const { return keys[index - first]; }
};

// All that a wave tells the host.
struct Counters {
  u64 states = 0;  // Log entries drawn. Runs past the end once the log is full.
  u64 nodes = 0;
  u64 transitions = 0;
  u64 failed_checks = 0;
  u64 full = 0;  // Bits of Shortage.
  u64 marked = 0;
  u64 edges = 0;  // Of the reverse graph, and the length of its queue.
  u64 queued = 0;
  u64 picked = 0;
};

enum Shortage : u8 { kStatesFull = 1, kNodesFull = 2, kOutboxFull = 4 };

struct Bits {
  u32* words = nullptr;

  [[nodiscard]] SW_SHARED static u64 words_for(u64 bits) { return bits / 32 + 1; }

  [[nodiscard]] SW_SHARED bool test(u64 bit) const {
    return (load_relaxed(words[bit / 32]) >> (bit % 32) & 1) != 0;
  }

  // True for the one caller that changes the bit.
  [[nodiscard]] SW_SHARED bool set(u64 bit) const {
    const u32 mask = u32{1} << (bit % 32);
    return (fetch_or(words[bit / 32], mask) & mask) == 0;
  }
};

struct Store {
  VisitedSet set;
  NodeStore nodes;
  Window log;  // Where new keys go.
  u64 log_end = 0;
  Window sources;  // The keys that a kernel reads: a part of the log, or those picked.
  Outbox outbox;
  u64* picked = nullptr;  // Keys for the host to look at, with room for a whole range.
  Counters* counters = nullptr;
  // The states from which a run can end, once by log index and once by position in the set.
  Bits marked_entries;
  Bits marked_positions;

  SW_SHARED void report(Shortage shortage) const { fetch_or(counters->full, u64{shortage}); }

  SW_SHARED void pick(const u64* keys, u64 count) const {
    const u64 first = fetch_add(counters->picked, count);
    SW_FOR (u64 i = 0; i < count; ++i) picked[first + i] = keys[i];
  }

  // Draws `count` log entries and returns the first. Keys that find no room stay in the set alone,
  // which is harmless: growing builds the set again from the log.
  [[nodiscard]] SW_SHARED u64 draw_entries(u64 count) const {
    const u64 first = fetch_add(counters->states, count);
    if (first + count > log_end) report(kStatesFull);
    return first;
  }

  SW_SHARED void write_entry(u64 index, u64 key) const {
    if (index < log_end) log[index] = key;
  }

  // True when the key is new, and the caller must log it.
  [[nodiscard]] SW_SHARED bool admit(u64 key) const {
    const Insertion insertion = set.insert(key);
    if (insertion == Insertion::kFull) report(kStatesFull);
    return insertion == Insertion::kAdded;
  }

  [[nodiscard]] SW_SHARED bool is_marked(u64 key) const {
    return marked_positions.test(set.position(key));
  }

  // True when the entry was not marked before.
  [[nodiscard]] SW_SHARED bool mark(u64 index) const {
    return marked_entries.set(index) && marked_positions.set(set.position(sources[index]));
  }
};

}  // namespace statewave
