#include "compiler/network/tree_builder.hpp"

#include <algorithm>
#include <limits>
#include <new>
#include <stdexcept>
#include <utility>

namespace statewave {
namespace {

// An answer in a log is: its length, its table, whether it passes; the number of reads, and a slot
// and a value for each; whether it blocks; the number of faults, and each check; the number of
// moves, and for each its label, the number of writes, and a slot and a value for each.
enum Place : u8 { kLength, kTable, kPasses, kReadCount, kReads };

// Below the root, most branches have one child, so they are kept within two cache lines.
constexpr u32 kBranchBits = 4;

}  // namespace

void AnswerLog::add(u32 table, const Answer& answer, const Valuation& state, const Layout& layout) {
  const std::size_t start = numbers_.size();
  numbers_.insert(numbers_.end(), {0, table, answer.passes, 0});
  for (const u32 slot : answer.reads) {
    if (layout.fields[slot].mask == 0) continue;
    numbers_.push_back(slot);
    numbers_.push_back(state[slot]);
    ++numbers_[start + kReadCount];
  }
  numbers_.push_back(answer.blocks);
  numbers_.push_back(static_cast<u32>(answer.faults.size()));
  numbers_.insert(numbers_.end(), answer.faults.begin(), answer.faults.end());
  numbers_.push_back(static_cast<u32>(answer.moves.size()));
  for (const Answer::Move& move : answer.moves) {
    numbers_.push_back(move.label);
    numbers_.push_back(move.end_write - move.first_write);
    for (u32 write = move.first_write; write < move.end_write; ++write) {
      numbers_.push_back(answer.writes[write].slot);
      numbers_.push_back(answer.writes[write].value);
    }
  }
  if (numbers_.size() > std::numeric_limits<u32>::max()) throw std::bad_alloc();
  numbers_[start + kLength] = static_cast<u32>(numbers_.size() - start);
}

// The roots of the rules come first, where the kernels look for them.
TreeBuilder::TreeBuilder(const std::vector<u32>& chains, const Layout& layout, TreeImage& image)
    : chains_(chains), layout_(layout), image_(image) {
  auto next = static_cast<u32>(chains.size());
  for (u32 rule = 0; rule + 1 < chains.size(); ++rule) {
    root_cells_.push_back(rule + 1);
    for (u32 table = chains[rule] + 1; table < chains[rule + 1]; ++table) {
      root_cells_.push_back(next++);
    }
  }
  clear();
}

void TreeBuilder::clear() {
  kept_.clear();
  image_.patched.clear();
  image_.cells.assign(u64{chains_.back()} + 1, Link::kMissing);
  ++image_.epoch;
}

void TreeBuilder::repack() {
  const std::vector<u32> log = std::move(kept_);
  clear();
  add(log);
}

bool TreeBuilder::answers(u32& table, u32 end_table, const u64* state) const {
  const u64* cells = image_.cells.data();
  Link link{cells[root_cells_[table]]};
  while (link.is_branch()) {
    while (table + 1 < end_table && link.bits == cells[root_cells_[table + 1]]) ++table;
    link = {cells[link.child(state[link.word()])]};
  }
  return link.bits != Link::kMissing;
}

TreeBuilder::Added TreeBuilder::add(std::span<const u32> log) {
  Added added;
  for (const u32* number = log.data(); number != log.data() + log.size(); ++added.answers) {
    const u32* first = number;
    if (add_answer(number)) {
      kept_.insert(kept_.end(), first, number);
    } else {
      ++added.repeats;
    }
  }
  return added;
}

u64 TreeBuilder::add_cells(u64 count) {
  const u64 first = image_.cells.size();
  if (first + count > std::numeric_limits<u32>::max()) throw std::bad_alloc();
  image_.cells.resize(first + count);
  return first;
}

void TreeBuilder::patch(u64 cell, Link link) {
  image_.cells[cell] = link.bits;
  image_.patched.push_back(static_cast<u32>(cell));
}

// A wide slot is read a few bits at a time, the high ones first, since values are numbered densely.
bool TreeBuilder::add_answer(const u32*& number) {
  const u32* const answer = std::exchange(number, number + number[kLength]);
  const u32* const rows = answer + kReads + u64{2} * answer[kReadCount];
  const u64 root = root_cells_[answer[kTable]];
  if (image_.cells[root] == Link::kEmptyLeaf) return false;
  const bool is_empty = answer[kPasses] == 0 && rows[1] == 0 && rows[2] == 0;
  if (is_empty && answer[kReadCount] == 0) image_.cells[root] = Link::kMissing;  // It retires.
  u64 cell = root;
  for (const u32* read = answer + kReads; read != rows; read += 2) {
    const Field& field = layout_.fields[read[0]];
    for (u32 left = count_bits(field.mask); left != 0;) {
      const u32 bits = std::min(left, cell == root ? Link::kMaxBranchBits : kBranchBits);
      left -= bits;
      const Field part{field.word, field.shift + left, (1U << bits) - 1};
      if (image_.cells[cell] == Link::kMissing) {
        patch(cell, Link::branch(part, add_cells(u64{1} << bits)));
      }
      const Link link{image_.cells[cell]};
      if (link.bits != Link::branch(part, link.cell()).bits) {
        throw std::logic_error("the evaluator read different slots after the same values");
      }
      cell = link.child(field.place(read[1]));
    }
  }
  if (image_.cells[cell] != Link::kMissing) return false;
  patch(cell, answer[kPasses] != 0 ? Link{image_.cells[root_cells_[answer[kTable] + 1]]}
                                   : add_leaf(rows));
  return true;
}

Link TreeBuilder::add_leaf(const u32* rows) {
  const bool blocks = *rows++ != 0;
  const u32 faults = *rows++;
  const u32 moves = rows[faults];
  if (faults == 0 && moves == 0) return {Link::kEmptyLeaf};
  std::vector<u64>& cells = image_.cells;
  const u64 head = add_cells(1);
  cells[head] = Leaf::make_head(moves, faults, blocks);
  cells.insert(cells.end(), rows, rows + faults);
  rows += faults + 1;
  for (u32 move = 0; move < moves; ++move) {
    const u64 first = cells.size();
    cells.push_back(*rows++);
    u64 words = 0;
    for (u32 writes = *rows++; writes != 0; --writes, rows += 2) {
      const Field& field = layout_.fields[rows[0]];
      if (field.mask == 0) continue;
      if (words == 0 || cells[cells.size() - Leaf::kCellsPerWord] != field.word) {
        cells.insert(cells.end(), {field.word, ~u64{0}, 0});
        ++words;
      }
      cells[cells.size() - 2] &= ~field.place(field.mask);
      cells.back() |= field.place(rows[1]);
    }
    cells[first] |= words << 32;
  }
  return Link::leaf(head);
}

}  // namespace statewave
