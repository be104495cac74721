#include "host/logic/lasso.hpp"

#include <stdexcept>

namespace statewave::logic {
namespace {

class LoopMaker {
 public:
  LoopMaker(const Nodes& nodes, const Components& components, u32 entry, Fairness fairness)
      : nodes_(nodes),
        components_(components),
        entry_(entry),
        duties_(nodes, fairness),
        loan_(nodes.world().allowance(), u64{nodes.expanded()} * 2 * sizeof(u32)),
        parents_(nodes.expanded(), Nodes::kNone) {}

  // The shortest loop serves if it does every duty. Otherwise each next one is sought in turn.
  std::vector<Hop> run() {
    const auto closes = [this](const Hop& hop) { return hop.target == entry_; };
    duties_.begin(entry_);
    extend(closes);
    if (duties_.are_done()) return loop_;
    loop_.clear();
    duties_.begin(entry_);
    while (!duties_.are_done()) {
      extend([this](const Hop& hop) {
        return duties_.is_helped_by(hop) || duties_.is_helped_at(hop.target);
      });
    }
    if (!closes(loop_.back())) extend(closes);
    return loop_;
  }

 private:
  // Of the hops between two nodes, one that helps if there is one.
  [[nodiscard]] Hop best_hop(u32 source, u32 target) const {
    std::optional<Hop> best;
    nodes_.any_hop(source, [&](const Hop& hop) {
      if (hop.target != target) return false;
      if (!best || duties_.is_helped_by(hop)) best = hop;
      return duties_.is_helped_by(hop);
    });
    return best.value_or(Hop());
  }

  // By a shortest path that ends in such a hop.
  template <class Test>
  void extend(Test is_wanted) {
    const u32 start = loop_.empty() ? entry_ : loop_.back().target;
    std::vector<u32> queue{start};
    parents_[start] = start;
    std::vector<u32> back;  // The nodes of the path, from its end.
    for (std::size_t i = 0; back.empty(); ++i) {
      if (i == queue.size()) throw std::logic_error("a component lacks the loop that it promised");
      nodes_.any_hop(queue[i], [&](const Hop& hop) {
        if (!components_.are_together(entry_, hop.target)) return false;
        if (is_wanted(hop)) back = {hop.target, hop.source};
        if (parents_[hop.target] == Nodes::kNone)
          parents_[queue.emplace_back(hop.target)] = hop.source;
        return !back.empty();
      });
    }
    while (back.back() != start) back.push_back(parents_[back.back()]);
    for (const u32 node : queue) parents_[node] = Nodes::kNone;
    for (std::size_t i = back.size() - 1; i != 0; --i) {
      duties_.take(loop_.emplace_back(best_hop(back[i], back[i - 1])));
      duties_.visit(back[i - 1]);
    }
  }

  const Nodes& nodes_;
  const Components& components_;
  u32 entry_;
  Duties duties_;
  Loan loan_;
  std::vector<u32> parents_;
  std::vector<Hop> loop_;
};

// The model may come round sooner than the automaton does. The endless run stays the same.
void tighten(Run& run, std::size_t start) {
  const auto are_alike = [&](std::size_t left, std::size_t right) {
    return run.states[left] == run.states[right] && run.labels[left] == run.labels[right];
  };
  const std::size_t end = run.labels.size();
  const auto has_period = [&](std::size_t period) {
    if ((end - start) % period != 0) return false;
    std::size_t i = start + period;
    while (i < end && are_alike(i, i - period)) ++i;
    return i == end;
  };
  std::size_t period = 1;
  while (!has_period(period)) ++period;
  while (start != 0 && are_alike(start - 1, start - 1 + period)) --start;
  run.labels.resize(start + period);
  run.states.resize(start + period + 1);
  run.loop_start = start;
}

}  // namespace

Run make_lasso(const Nodes& nodes, const Components& components, u32 entry, Fairness fairness) {
  Run run = nodes.run_to(entry);
  const std::size_t start = run.labels.size();
  for (const Hop& hop : LoopMaker(nodes, components, entry, fairness).run()) {
    run.labels.push_back(hop.label);
    run.states.push_back(nodes[hop.target].state);
  }
  tighten(run, start);
  return run;
}

}  // namespace statewave::logic
