// A block starts with one value everywhere, and values only ever flip to the other. A bounded
// number of sweeps on all threads settles most blocks. What they leave is settled by counting
// successors, backwards along the edges.
#include "host/logic/solution.hpp"

#include <algorithm>
#include <atomic>
#include <deque>

#include "host/logic/finder.hpp"
#include "host/logic/unfolding.hpp"

namespace statewave::logic {
namespace {

constexpr u32 kMostSweeps = 24;

class BlockSolver {
 public:
  BlockSolver(World& world, Solution& solution, std::optional<Graph>& back, Loan& loan,
              const Block& block)
      : world_(world),
        graph_(world.graph()),
        solution_(solution),
        all_(solution.equations.all),
        values_(solution.values),
        back_(back),
        loan_(loan),
        block_(block),
        flipped_(block.sign != Equation::kGreatest) {}

  void run() {
    if (block_.loop) {
      loan_.add(world_.bytes_of_set());
      Unfolding unfolding(solution_, !flipped_, false);
      Bits found = find_all(world_, unfolding, *block_.loop);
      if (flipped_) found.flip_all();
      values_[*block_.loop] = std::move(found);
      return;
    }
    loan_.add(world_.bytes_of_set() * block_.members.size());
    for (const u32 member : block_.members) values_[member] = Bits(graph_.states(), !flipped_);
    for (u32 round = 0; round < kMostSweeps; ++round) {
      if (!sweep(round % 4 != 3) || block_.sign == Equation::kPlain) return;
    }
    propagate();
  }

 private:
  [[nodiscard]] std::atomic_ref<u64> word_of(u32 equation, u64 word) const {
    return std::atomic_ref(values_[equation].words[word]);
  }

  // A bit for each of 64 states in which the equation has the flipped value.
  [[nodiscard]] u64 flips(u32 equation, u64 word) const {
    const u64 bits = word_of(equation, word).load(std::memory_order_relaxed);
    return flipped_ ? bits : ~bits;
  }

  [[nodiscard]] bool has_flipped(u32 equation, u32 state) const {
    return (flips(equation, state / 64) >> state % 64 & 1) != 0;
  }

  // Those of them that should flip now.
  [[nodiscard]] u64 due(u32 number, u64 word) const {
    const Equation& equation = all_[number];
    const u64 states = graph_.states() - 64 * word;
    const u64 open = ~flips(number, word) & (states < 64 ? (u64{1} << states) - 1 : ~u64{0});
    if (open == 0 || equation.is_constant()) return equation.kind == Equation::kTrue ? open : 0;
    const bool needs_one = equation.needs_one(flipped_);
    if (!equation.is_modal()) {
      const u64 left = flips(equation.left, word);
      const u64 right = flips(equation.right, word);
      return open & (needs_one ? left | right : left & right);
    }
    const u8* matches = solution_.matches[equation.action].data();
    const auto decides = [&](Graph::Edge edge) {
      return matches[edge.label] != 0 && has_flipped(equation.left, edge.target) == needs_one;
    };
    u64 found = 0;
    for (u64 left = open; left != 0; left &= left - 1) {
      const auto bit = static_cast<u32>(std::countr_zero(left));
      if (std::ranges::any_of(graph_.from(static_cast<u32>(64 * word + bit)), decides) == needs_one)
        found |= u64{1} << bit;
    }
    return found;
  }

  // Says whether anything flipped. Most edges lead to later states, so most sweeps go backwards.
  bool sweep(bool is_backwards) {
    constexpr u64 kGrain = 64;
    const u64 slice = std::max<u64>((u64{1} << 16) / block_.members.size(), 2 * kGrain);
    const u64 words = values_[block_.members[0]].words.size();
    std::atomic<bool> has_changed = false;
    const ThreadPool::Job job = [&](unsigned /*thread*/, Range range) {
      u64 changes = 0;
      for (u64 i = range.begin; i < range.end; ++i) {
        const u64 word = is_backwards ? words - 1 - i : i;
        for (const u32 member : block_.members) {
          const u64 bits = due(member, word);
          if (bits != 0) word_of(member, word).fetch_xor(bits, std::memory_order_relaxed);
          changes |= bits;
        }
      }
      if (changes != 0) has_changed = true;
    };
    for (u64 begin = 0; begin < words; begin += slice) {
      world_.poll();
      world_.pool().run({begin, std::min(words, begin + slice)}, kGrain, job);
    }
    return has_changed;
  }

  // For each state, how many successors have yet to flip before the equation does.
  [[nodiscard]] std::vector<u32> count_missing(const Equation& equation) const {
    std::vector<u32> missing(graph_.states());
    for (u32 state = 0; state < graph_.states(); ++state) {
      world_.tick();
      for (const Graph::Edge edge : graph_.from(state)) {
        if (solution_.matches[equation.action][edge.label] != 0 &&
            !has_flipped(equation.left, edge.target))
          ++missing[state];
      }
    }
    return missing;
  }

  struct User {
    u32 equation;
    std::vector<u32> missing;
  };

  void propagate() {
    if (!back_) {
      loan_.add((graph_.edges.size() + graph_.first.size()) * sizeof(u64));
      back_ = graph_.reversed();
    }
    Loan counters(world_.allowance());
    std::map<u32, std::vector<User>> users;
    for (const u32 member : block_.members) {
      const Equation& equation = all_[member];
      const bool counts = equation.is_modal() && !equation.needs_one(flipped_);
      if (counts) counters.add(u64{graph_.states()} * sizeof(u32));
      users[equation.left].push_back(
          {member, counts ? count_missing(equation) : std::vector<u32>()});
      if (equation.right != equation.left) users[equation.right].push_back({member, {}});
    }
    for (const u32 member : block_.members) {
      for (u64 word = 0; word < values_[member].words.size(); ++word) {
        world_.tick();
        for (u64 bits = due(member, word); bits != 0; bits &= bits - 1)
          flip(member, static_cast<u32>(64 * word) + static_cast<u32>(std::countr_zero(bits)));
      }
    }
    for (; !news_.empty(); news_.pop_front()) {
      world_.tick();
      const Node node = news_.front();
      for (User& user : users[node.mode]) tell(user, node.state, *back_);
    }
  }

  void tell(User& user, u32 state, const Graph& back) {
    const Equation& equation = all_[user.equation];
    if (!equation.is_modal()) {
      if ((due(user.equation, state / 64) >> state % 64 & 1) != 0) flip(user.equation, state);
      return;
    }
    for (const auto [label, source] : back.from(state)) {
      if (solution_.matches[equation.action][label] == 0 || has_flipped(user.equation, source))
        continue;
      if (user.missing.empty() || --user.missing[source] == 0) flip(user.equation, source);
    }
  }

  void flip(u32 equation, u32 state) {
    values_[equation].flip(state);
    news_.push_back({state, equation});
    queue_loan_.raise_to(news_.size() * sizeof(Node));
  }

  World& world_;
  const Graph& graph_;
  Solution& solution_;
  const std::vector<Equation>& all_;
  std::vector<Bits>& values_;
  std::optional<Graph>& back_;
  Loan& loan_;
  const Block& block_;
  bool flipped_;
  std::deque<Node> news_;
  Loan queue_loan_{world_.allowance()};
};

}  // namespace

Solution solve(World& world, const Mcl& mcl, Loan& loan) {
  Solution solution{mcl.equations, std::vector<std::vector<u8>>(mcl.actions.size()),
                    std::vector<Bits>(mcl.equations.all.size())};
  std::set<u32> used;
  for (const Equation& equation : mcl.equations.all) {
    if (equation.is_modal()) used.insert(equation.action);
  }
  loan.add(used.size() * world.labels().size());
  for (u32 label = 0; label < world.labels().size(); ++label) {
    world.tick();
    const std::vector<bool> values = mcl.evaluate([&](const Action& atom) {
      return atom.matches(world.labels()[label], world.is_hidden(label));
    });
    for (const u32 action : used) solution.matches[action].push_back(values[action] ? 1 : 0);
  }
  std::optional<Graph> back;
  for (const Block& block : mcl.equations.blocks)
    BlockSolver(world, solution, back, loan, block).run();
  return solution;
}

}  // namespace statewave::logic
