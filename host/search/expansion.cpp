#include "host/search/expansion.hpp"

#include <array>

#include "host/search/folded_states.hpp"
#include "kernels/successors.hpp"
#include "kernels/trees.hpp"

namespace statewave {
namespace {

struct OneWordWorkspace {
  std::span<const u64> from;
  std::array<u64, 1> to{};

  [[nodiscard]] static u32 words() { return 1; }
  [[nodiscard]] u64 source(u32 /*word*/) const { return from[0]; }
  u64& target(u32 /*word*/) { return to[0]; }
  void reset_target() { to[0] = from[0]; }
};

// The labels and target states of edges.
template <class Workspace>
class SuccessorList {
 public:
  SuccessorList(const Expansion& expansion, std::vector<Graph::Edge>& edges)
      : expansion_(expansion), edges_(edges) {
    make_room(edges.capacity());
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  void add_all(std::span<const u64> state) {
    space_.from = state;
    const auto add = [this](u32 label) {
      if (expansion_.only_label && label != *expansion_.only_label) return true;
      make_room(1);
      std::ranges::copy(space_.to, &targets_[size_ * words()]);
      edges_[size_++].label = label;
      return true;
    };
    const TableView& tables = expansion_.tables;
    if (expansion_.has_trees) {
      if (for_each_leaf(tables, space_, [&](Leaf leaf) { return leaf.for_each_move(space_, add); }))
        return;
      throw std::logic_error("a state lacks a row that was supplied");
    }
    if (kIsOneWord && !expansion_.only_label) {
      add_rows(state[0]);
      for_each_rule_successor(tables, space_, add);
    } else {
      for_each_successor(tables, space_, add);
    }
  }

  // The cells of the index are requested some edges ahead.
  void number_targets() {
    constexpr std::size_t kAhead = 24;
    const auto target = [this](std::size_t i) {
      return std::span<const u64>(&targets_[i * words()], words());
    };
    for (std::size_t i = 0; i < size_ + kAhead; ++i) {
      if (i < size_) expansion_.index.prefetch(target(i));
      if (i >= kAhead) edges_[i - kAhead].target = expansion_.index.number_of(target(i - kAhead));
    }
    edges_.resize(size_);
  }

 private:
  static constexpr bool kIsOneWord = std::is_same_v<Workspace, OneWordWorkspace>;

  [[nodiscard]] u32 words() const { return kIsOneWord ? 1 : expansion_.words; }

  void make_room(std::size_t more) {
    if (size_ + more <= room_) return;
    room_ = std::max(size_ + more, room_ + room_ / 2);
    edges_.resize(room_);
    targets_.resize(room_ * words());
  }

  // Whether a row matches cannot be predicted, so each is written, and kept only if it does.
  void add_rows(u64 state) {
    const TableView& tables = expansion_.tables;
    const u32* labels = tables[tables.row_labels].first;
    const u32* numbers = tables[tables.numbers].first;
    const u64* masks = tables.term(0, kMask);
    const u64* values = tables.term(0, kValue);
    const u64* keeps = tables.term(0, kKeep);
    const u64* flips = tables.term(0, kFlip);
    std::size_t size = size_;
    for (const RowGroup& group : tables[tables.row_groups]) {
      const u32* range = numbers + group.index + group.lead.read(state);
      const u32 end = range[1];
      if (size + (end - range[0]) > room_) make_room(size - size_ + (end - range[0]));
      for (u32 row = range[0]; row < end; ++row) {
        edges_[size].label = labels[row];
        targets_[size] = (state & keeps[row]) ^ flips[row];
        size += static_cast<std::size_t>((state & masks[row]) == values[row]);
      }
    }
    size_ = size;
  }

  const Expansion& expansion_;
  Workspace space_;
  std::vector<Graph::Edge>& edges_;
  std::vector<u64> targets_;
  std::size_t size_ = 0;
  std::size_t room_ = 0;
};

template <class Workspace>
void fill_piece(const Expansion& expansion, GraphPiece& piece, std::span<const u64> states) {
  SuccessorList<Workspace> successors(expansion, piece.edges);
  piece.ends.clear();
  for (; !states.empty(); states = states.subspan(expansion.words)) {
    successors.add_all(states.first(expansion.words));
    piece.ends.push_back(successors.size());
  }
  successors.number_targets();
}

}  // namespace

void Expansion::fill(GraphPiece& piece, std::span<const u64> states) const noexcept try {
  (words == 1 ? fill_piece<OneWordWorkspace> : fill_piece<PlainWorkspace>)(*this, piece, states);
} catch (...) {
  piece.error = std::current_exception();
}

}  // namespace statewave
