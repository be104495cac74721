// Tarjan's algorithm with one number for each node (Pearce, Information Processing Letters, 2016).
#include "host/logic/components.hpp"

namespace statewave::logic {

Components::Components(const Nodes& nodes, Fairness fairness, bool wants_all)
    : nodes_(nodes),
      wants_all_(wants_all),
      repeating_(nodes.product().repeating_modes()),
      duties_(nodes, fairness),
      loan_(nodes.world().allowance()),
      stacks_(nodes.world().allowance()) {
  if (!wants_all && std::ranges::count(repeating_, true) == 0) return;
  loan_.add(u64{nodes.expanded()} * (sizeof(u32) + 1));
  reserve_huge(marks_, nodes.expanded());
  marks_.resize(nodes.expanded());
  succeeds_ = Bits(nodes.expanded(), false);
  for (u32 root = 0; root < nodes.expanded(); ++root) {
    // All that is still unseen comes later than this.
    if (!wants_all && first_looping_ && *first_looping_ < root) break;
    if (marks_[root] == kUnseen && can_repeat(nodes[root].mode)) open(root);
    while (!path_.empty()) {
      if (descend(path_.back())) continue;
      close(path_.back());
      path_.pop_back();
    }
  }
}

void Components::open(u32 node) {
  marks_[node] = next_open_++;
  path_.push_back({node});
  stacks_.raise_to(path_.size() * sizeof(Visit) + waiting_.size() * sizeof(u32));
}

// Goes on through the edges of the node, and says whether it has opened another.
bool Components::descend(Visit& visit) {
  nodes_.world().tick();
  const Node node = nodes_[visit.node];
  Product& product = nodes_.product();
  if (product.enter(node)) {
    succeeds_.set(visit.node);
    return false;
  }
  const std::span<const Graph::Edge> edges = nodes_.world().graph().from(node.state);
  for (const Graph::Edge edge : edges.subspan(visit.next_edge)) {
    nodes_.prefetch_number({edge.target, node.mode});
  }
  for (; visit.next_edge < edges.size(); ++visit.next_edge) {
    const Graph::Edge edge = edges[visit.next_edge];
    for (const Product::Step& step : product.steps(edge)) {
      if (!can_repeat(step.mode)) continue;
      const u32 target = nodes_.number_of({edge.target, step.mode});
      if (target >= marks_.size()) continue;
      if (marks_[target] == kUnseen) {
        open(target);
        return true;
      }
      if (wants_all_ && succeeds_[target]) succeeds_.set(visit.node);
      visit.has_loop |= marks_[target] <= next_finished_;
      visit.is_root &= marks_[target] >= marks_[visit.node];
      marks_[visit.node] = std::min(marks_[visit.node], marks_[target]);
    }
  }
  return false;
}

void Components::close(const Visit& visit) {
  waiting_.push_back(visit.node);
  if (!visit.is_root) return;
  std::size_t first = waiting_.size();
  u32 least = visit.node;
  for (const u32 mark = marks_[visit.node]; first != 0 && marks_[waiting_[first - 1]] >= mark;) {
    marks_[waiting_[--first]] = next_finished_;
    least = std::min(least, waiting_[first]);
  }
  --next_finished_;
  const bool matters =
      wants_all_ ? !succeeds_[visit.node] : !first_looping_ || least < *first_looping_;
  if (visit.has_loop && matters && has_sought_loop(visit.node, first)) {
    first_looping_ = least;
    succeeds_.set(visit.node);
  }
  for (; waiting_.size() != first; waiting_.pop_back()) {
    if (succeeds_[visit.node]) succeeds_.set(waiting_.back());
  }
}

// One loop can pass every node and hop of a component.
bool Components::has_sought_loop(u32 root, std::size_t first_member) {
  duties_.begin(root);
  for (std::size_t i = first_member; i < waiting_.size() && !duties_.are_done(); ++i) {
    nodes_.prefetch([&](u32 ahead) { return waiting_[std::min(i + ahead, waiting_.size() - 1)]; });
    duties_.visit(waiting_[i]);
    nodes_.any_hop(waiting_[i], [&](const Hop& hop) {
      if (duties_.is_helped_by(hop) && are_together(root, hop.target)) duties_.take(hop);
      return false;
    });
  }
  return duties_.are_done();
}

}  // namespace statewave::logic
