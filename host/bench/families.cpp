// These are the systems of datasets/families.py, so the figures stand beside those of the peers.
#include "host/bench/families.hpp"

#include <fmt/core.h>

#include <array>
#include <numeric>
#include <random>

namespace statewave::bench {
namespace {

// A move needs the slot to hold one of `before`, and sets it to `after` if there is one.
struct Change {
  u32 slot;
  std::vector<u32> before;
  std::optional<u32> after;
};

class Builder {
 public:
  explicit Builder(u64 seed) : random_(seed) { network_.initial_states.emplace_back(); }

  void add_slot(std::string name, u32 codes, u32 initial = 0) {
    std::vector<u32>& code = codes_.emplace_back(codes);
    std::iota(code.begin(), code.end(), 0);
    shuffle(code);
    network_.slots.push_back({std::move(name), codes});
    network_.initial_states.front().push_back(code[initial]);
  }

  void add_move(std::string_view name, u32 index, const std::vector<Change>& changes) {
    Rule rule{.label = network_.labels.intern(fmt::format("{}{}", name, index))};
    for (const auto& [slot, before, after] : changes) {
      Table rows;
      for (const u32 value : before) {
        rows.push_back({codes_[slot][value], codes_[slot][after.value_or(value)]});
      }
      rule.steps.push_back({Op::kMove, slot, network_.add_table(std::move(rows))});
    }
    network_.rules.push_back(std::move(rule));
  }

  Network finish() {
    shuffle(network_.rules);
    return std::move(network_);
  }

 private:
  // std::shuffle differs between standard libraries, and a seed must mean one network.
  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[random_() % i]);
  }

  std::mt19937_64 random_;
  Network network_;
  std::vector<std::vector<u32>> codes_;  // By slot and value.
};

// Each takes the left fork, then the right, and puts them back in that order.
Network philosophers(u32 n, u64 seed) {
  Builder builder(seed);
  for (u32 i = 0; i < n; ++i) {
    builder.add_slot(fmt::format("philosopher{}", i), 4);
    builder.add_slot(fmt::format("fork{}", i), 2);
  }
  for (u32 i = 0; i < n; ++i) {
    const u32 own = 2 * i;
    const u32 left = own + 1;
    const u32 right = (left + 2) % (2 * n);
    builder.add_move("take_left", i, {{own, {0}, 1}, {left, {0}, 1}});
    builder.add_move("take_right", i, {{own, {1}, 2}, {right, {0}, 1}});
    builder.add_move("drop_left", i, {{own, {2}, 3}, {left, {1}, 0}});
    builder.add_move("drop_right", i, {{own, {3}, 0}, {right, {1}, 0}});
  }
  return builder.finish();
}

// Messages of two kinds pass through a row of one-place buffers.
Network pipeline(u32 n, u64 seed) {
  Builder builder(seed);
  for (u32 i = 0; i < n; ++i) builder.add_slot(fmt::format("cell{}", i), 3);
  for (const u32 kind : {1U, 2U}) {
    builder.add_move("put", kind, {{0, {0}, kind}});
    builder.add_move("get", kind, {{n - 1, {kind}, 0}});
    for (u32 i = 0; i + 1 < n; ++i) {
      builder.add_move(fmt::format("cell{}_passes", i), kind, {{i, {kind}, 0}, {i + 1, {0}, kind}});
    }
  }
  return builder.finish();
}

// A waiting station swaps the token for a frame, and back when the frame has gone round. A ring of
// under 17 stations gets longer codes, so that a state of every size is wider than a word.
Network token_ring(u32 n, u64 seed) {
  enum : u8 { kIdle, kWaiting, kSending };
  enum : u8 { kEmpty, kToken, kFrame };
  const u32 codes = n > 16 ? 3 : 2U << (32 / n);
  Builder builder(seed);
  for (u32 i = 0; i < n; ++i) {
    builder.add_slot(fmt::format("link{}", i), codes, i == 0 ? kToken : kEmpty);
    builder.add_slot(fmt::format("station{}", i), codes);
  }
  for (u32 i = 0; i < n; ++i) {
    const u32 link = 2 * i;
    const u32 station = link + 1;
    const auto add = [&](std::string_view name, const Change& change, u32 taken, u32 given) {
      builder.add_move(name, i,
                       {{link, {taken}, kEmpty}, change, {(link + 2) % (2 * n), {kEmpty}, given}});
    };
    builder.add_move("request", i, {{station, {kIdle}, kWaiting}});
    add("pass", {station, {kIdle}}, kToken, kToken);
    add("seize", {station, {kWaiting}, kSending}, kToken, kFrame);
    add("forward", {station, {kIdle, kWaiting}}, kFrame, kFrame);
    add("release", {station, {kSending}, kIdle}, kFrame, kToken);
  }
  return builder.finish();
}

u64 three_to(u32 power) {
  u64 product = 1;
  for (u32 i = 0; i < power; ++i) product *= 3;
  return product;
}

constexpr std::array kFamilies{
    Family{"philosophers", 2, 21, philosophers, [](u32 n) { return three_to(n) - 1; },
           [](u32 n) { return three_to(n - 1) * 2 * n - n; }},
    Family{"pipeline", 2, 32, pipeline, three_to,
           [](u32 n) { return three_to(n - 2) * (2 * n + 10); }},
    Family{"token-ring", 4, 32, token_ring, [](u32 n) { return u64{n} * (n + 2) << (n - 1); },
           [](u32 n) { return u64{n} * (n * n + 3 * n + 4) << (n - 2); }},
};

}  // namespace

u32 Family::size_for(u64 most_states) const {
  u32 size = least_size;
  while (size < greatest_size && states(size + 1) <= most_states) ++size;
  return size;
}

std::span<const Family> families() {
  return kFamilies;
}

}  // namespace statewave::bench
