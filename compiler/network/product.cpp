#include "compiler/network/product.hpp"

namespace statewave {
namespace {

class ProductLister {
 public:
  ProductLister(const Factors& factors, u64 most_states, u64 most_edges)
      : factors_(factors),
        most_states_(most_states),
        most_edges_(most_edges),
        led_(factors.sizes.size()) {
    const auto share = [&](const Factors::Move& move) {
      return static_cast<double>(move.table->size()) / factors.sizes[move.slot];
    };
    for (u32 number = 0; number < factors.vectors.size(); ++number) {
      const auto lead = std::ranges::min_element(factors.vectors[number], {}, share);
      if (lead == factors.vectors[number].end()) {
        unled_.push_back(number);
        continue;
      }
      Table& led = led_[lead->slot];
      for (const Row row : *lead->table) {
        if (led.empty() || led.back() != Row{row.from, number}) led.push_back({row.from, number});
      }
    }
    for (Table& led : led_) std::ranges::sort(led);
  }

  std::optional<ListedProduct> run(const std::function<void()>& poll) {
    product_.states.intern(factors_.initial);
    for (Graph& graph = product_.graph; graph.states() < product_.states.size();
         graph.end_state()) {
      if (graph.states() % 1024 == 0) poll();
      const Tuples::Tuple state = product_.states[graph.states()];
      target_.assign(state.begin(), state.end());
      for (const u32 vector : unled_) fire(vector, 0);
      for (u32 slot = 0; slot < state.size(); ++slot) {
        for (const Row row : rows_from(led_[slot], state[slot])) fire(row.to, 0);
      }
      if (is_too_large()) return std::nullopt;
    }
    return std::move(product_);
  }

 private:
  [[nodiscard]] bool is_too_large() const {
    return product_.states.size() > most_states_ || product_.graph.edges.size() > most_edges_;
  }

  // Takes the moves from this one on, in each way.
  void fire(u32 vector, std::size_t next) {
    const std::vector<Factors::Move>& moves = factors_.vectors[vector];
    if (next == moves.size()) {
      product_.graph.edges.push_back({vector, product_.states.intern(target_)});
      return;
    }
    const auto is_blocked = [this](const Factors::Move& move) {
      return rows_from(*move.table, target_[move.slot]).empty();
    };
    if (next == 0 && std::any_of(moves.begin() + 1, moves.end(), is_blocked)) return;
    const u32 from = target_[moves[next].slot];
    for (const Row row : rows_from(*moves[next].table, from)) {
      target_[moves[next].slot] = row.to;
      if (!is_too_large()) fire(vector, next + 1);
    }
    target_[moves[next].slot] = from;
  }

  const Factors& factors_;
  u64 most_states_;
  u64 most_edges_;
  std::vector<Table> led_;  // By slot: from a value to the vectors that are tried there.
  std::vector<u32> unled_;
  Valuation target_;
  ListedProduct product_;
};

}  // namespace

std::optional<ListedProduct> list_product(const Factors& factors, u64 most_states, u64 most_edges,
                                          const std::function<void()>& poll) {
  return ProductLister(factors, most_states, most_edges).run(poll);
}

}  // namespace statewave
