// A thread's room for one source state and one successor, and the mapping between states and their
// one-word keys.
//
// A state of one word is its own key. A state of W > 1 words is a binary tree, numbered like a
// heap: word w is the leaf W + w, place p has the children 2p and 2p + 1, and the key is the pair
// of node numbers under place 1. (Tree compression: Laarman, van de Pol and Weber, SPIN 2011.)
#pragma once

#include "kernels/node_store.hpp"

namespace statewave {

SW_SHARED u64 pair_nodes(u64 left, u64 right) {
  return left << 32 | right;
}

SW_SHARED u32 child_node(u64 pair, u32 place) {
  return static_cast<u32>(place % 2 == 0 ? pair >> 32 : pair);
}

// One word of the state behind a key.
SW_SHARED u64 state_word(const u64* node_values, u32 words, u64 key, u32 word) {
  const u32 leaf = words + word;
  SW_FOR (u32 height = highest_bit(leaf); height-- > 0;) {
    key = node_values[child_node(key, leaf >> height)];
  }
  return key;
}

class NarrowWorkspace {
 public:
  SW_SHARED NarrowWorkspace(const NodeStore& /*nodes*/, u32 /*words*/, u64* /*scratch*/,
                            u64 /*stride*/) {}

  [[nodiscard]] SW_SHARED static u32 words() { return 1; }
  [[nodiscard]] SW_SHARED u64 source(u32 /*word*/) const { return source_; }
  SW_SHARED u64& target(u32 /*word*/) { return target_; }
  SW_SHARED void load(u64 key) { source_ = key; }
  SW_SHARED void reset_target() { target_ = source_; }

  SW_SHARED bool fold_target(u64& key) const {
    key = target_;
    return true;
  }
  SW_SHARED bool fold_alone(u64& key) const { return fold_target(key); }

 private:
  u64 source_ = 0;
  u64 target_ = 0;
};

// Scratch words that a workspace needs for states of this width.
SW_SHARED u64 scratch_words(u32 words) {
  return words == 1 ? 0 : u64{words} * 6;
}

// Uses every `stride`-th word of the scratch, so that a warp's accesses coalesce.
class WideWorkspace {
 public:
  SW_SHARED WideWorkspace(const NodeStore& nodes, u32 words, u64* scratch, u64 stride)
      : nodes_(nodes), words_(words), scratch_(scratch), stride_(stride) {}

  [[nodiscard]] SW_SHARED u32 words() const { return words_; }
  [[nodiscard]] SW_SHARED u64 source(u32 word) const { return cell(word); }
  SW_SHARED u64& target(u32 word) { return cell(words_ + word); }

  SW_SHARED void load(u64 key) {
    SW_FOR (u32 place = 2; place < 2 * words_; ++place) {
      const u64 pair = place < 4 ? key : nodes_.values[source_node(place / 2)];
      source_node(place) = child_node(pair, place);
    }
    SW_FOR (u32 word = 0; word < words_; ++word)
      cell(word) = nodes_.values[source_node(words_ + word)];
  }

  SW_SHARED void reset_target() {
    SW_FOR (u32 word = 0; word < words_; ++word) target(word) = source(word);
  }

  // The target's key, reusing the source's nodes where they are the same. False when the node
  // store is full.
  SW_SHARED bool fold_target(u64& key) { return fold(key, true); }

  // The same for a target that has no source.
  SW_SHARED bool fold_alone(u64& key) { return fold(key, false); }

 private:
  [[nodiscard]] SW_SHARED u64& cell(u32 index) const { return scratch_[index * stride_]; }
  SW_SHARED u64& source_node(u32 place) { return cell(2 * words_ + place); }
  SW_SHARED u64& target_node(u32 place) { return cell(4 * words_ + place); }

  SW_SHARED u64 target_value(u32 place) {
    return place >= words_ ? target(place - words_)
                           : pair_nodes(target_node(2 * place), target_node(2 * place + 1));
  }

  SW_SHARED u64 source_value(u32 place) {
    return place >= words_ ? source(place - words_)
                           : pair_nodes(source_node(2 * place), source_node(2 * place + 1));
  }

  SW_SHARED bool fold(u64& key, bool has_source) {
    SW_FOR (u32 place = 2 * words_ - 1; place > 1; --place) {
      const u64 value = target_value(place);
      const bool same = has_source && value == source_value(place);
      const u64 node = same ? source_node(place) : nodes_.intern(value);
      if (node == NodeStore::kNone) return false;
      target_node(place) = node;
    }
    key = target_value(1);
    return true;
  }

  NodeStore nodes_;
  u32 words_;
  u64* scratch_;
  u64 stride_;
};

}  // namespace statewave
