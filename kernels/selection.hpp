// Picks one state of a level by its value, so that every back end and thread count picks the same.
#pragma once

#include "kernels/store.hpp"
#include "kernels/successors.hpp"
#include "kernels/trees.hpp"
#include "kernels/workspace.hpp"

namespace statewave {

inline constexpr u64 kNoEntry = ~u64{0};

struct Query {
  enum Kind : u8 { kFailsCheck, kPrecedes, kUnmarked };

  Kind kind = kFailsCheck;
  u64 checks = 0;               // kFailsCheck: any of these, a bit each.
  const u64* target = nullptr;  // kPrecedes: the words of a successor.
  u64 fault = kNoEntry;         // kFailsCheck in trees, whose checks are too many for bits.
  u32 max_changed_bits = 0;     // kPrecedes in trees, whose header cannot know it.
};

template <class Workspace>
SW_SHARED bool target_equals(Workspace& space, const u64* words) {
  SW_FOR (u32 word = 0; word < space.words(); ++word) {
    if (space.target(word) != words[word]) return false;
  }
  return true;
}

// Nearly every state of a level differs from a target in too many bits, and need not be expanded.
template <class Workspace>
SW_SHARED u32 distance_to(const Workspace& space, const u64* target) {
  u32 distance = 0;
  SW_FOR (u32 word = 0; word < space.words(); ++word) {
    distance += count_bits(space.source(word) ^ target[word]);
  }
  return distance;
}

template <class Workspace>
SW_SHARED bool precedes(const TableView& tables, Workspace& space, const u64* target) {
  return distance_to(space, target) <= tables.max_changed_bits &&
         !for_each_successor(tables, space,
                             [&](u32 /*label*/) { return !target_equals(space, target); });
}

template <class Workspace>
SW_SHARED bool satisfies(const TableView& tables, const Store& store, Workspace& space,
                         const Query& query, u64 index) {
  if (query.kind == Query::kUnmarked) {
    return !store.marked_entries.test(index) && !store.is_marked(store.sources[index]);
  }
  space.load(store.sources[index]);
  if (query.kind == Query::kPrecedes) return precedes(tables, space, query.target);
  return (failed_checks(tables, space, has_successor(tables, space)) & query.checks) != 0;
}

// For tables on demand. True also where a missing row leaves the answer open.
template <class Workspace>
SW_SHARED bool may_satisfy(const TableView& tables, Workspace& space, const Query& query) {
  if (query.kind == Query::kPrecedes && distance_to(space, query.target) > query.max_changed_bits) {
    return false;
  }
  bool stuck = true;
  const auto leads_elsewhere = [&](u32 /*label*/) { return !target_equals(space, query.target); };
  const bool ruled_out = for_each_leaf(tables, space, [&](Leaf leaf) {
    if (query.kind == Query::kPrecedes) return leaf.for_each_move(space, leads_elsewhere);
    stuck = stuck && leaf.moves() == 0 && !leaf.blocks();
    SW_FOR (const u64 fault : leaf.faults()) {
      if (fault == query.fault) return false;
    }
    return true;
  });
  return !ruled_out || (stuck && (query.checks & tables.stuck_checks) != 0);
}

// Of two log indices, the one whose state has the lesser words. kNoEntry loses to any.
struct LesserEntry {
  Window log;
  const u64* node_values;
  u32 words;

  SW_SHARED u64 operator()(u64 first, u64 second) const {
    if (first == kNoEntry || second == kNoEntry) return first < second ? first : second;
    SW_FOR (u32 word = 0; word < words; ++word) {
      const u64 left = state_word(node_values, words, log[first], word);
      const u64 right = state_word(node_values, words, log[second], word);
      if (left != right) return left < right ? first : second;
    }
    return first;
  }
};

}  // namespace statewave
