// What a loop has yet to pass to be one that is sought.
#pragma once

#include <algorithm>
#include <utility>

#include "host/logic/nodes.hpp"

namespace statewave::logic {

// Each bit needs a step that does not postpone it. Under weak fairness, each action that is enabled
// at the loop's start needs a step that takes it, or a state that does not enable it.
class Duties {
 public:
  Duties(const Nodes& nodes, bool is_fair)
      : nodes_(nodes), world_(nodes.world()), actions_(is_fair ? world_.labels().size() : 0) {}

  void begin(u32 node) {
    postponed_ = nodes_.product().marks();
    for (const u32 action : std::exchange(owed_, {})) actions_[action].is_owed = false;
    if (actions_.empty()) return;
    for (const Graph::Edge edge : edges_of(node)) {
      const u32 action = world_.action_of(edge.label);
      if (!std::exchange(actions_[action].is_owed, true)) owed_.push_back(action);
    }
  }

  [[nodiscard]] bool are_done() const { return postponed_ == 0 && owed_.empty(); }

  [[nodiscard]] bool is_helped_by(const Hop& hop) const {
    return (postponed_ & ~hop.postponed) != 0 || is_owed(hop.label);
  }

  bool is_helped_at(u32 node) {
    note_enabled(node);
    return std::ranges::any_of(owed_,
                               [&](u32 action) { return actions_[action].enabled_at != node; });
  }

  void take(const Hop& hop) {
    postponed_ &= hop.postponed;
    if (!is_owed(hop.label)) return;
    actions_[world_.action_of(hop.label)].is_owed = false;
    std::erase(owed_, world_.action_of(hop.label));
  }

  void visit(u32 node) {
    note_enabled(node);
    for (const u32 action : owed_) actions_[action].is_owed = actions_[action].enabled_at == node;
    std::erase_if(owed_, [this](u32 action) { return !actions_[action].is_owed; });
  }

 private:
  struct Action {
    bool is_owed = false;
    u32 enabled_at = Nodes::kNone;
  };

  [[nodiscard]] std::span<const Graph::Edge> edges_of(u32 node) const {
    return world_.graph().from(nodes_[node].state);
  }
  [[nodiscard]] bool is_owed(u32 label) const {
    return !owed_.empty() && actions_[world_.action_of(label)].is_owed;
  }

  void note_enabled(u32 node) {
    if (owed_.empty()) return;
    for (const Graph::Edge edge : edges_of(node))
      actions_[world_.action_of(edge.label)].enabled_at = node;
  }

  const Nodes& nodes_;
  const World& world_;
  u64 postponed_ = 0;
  std::vector<Action> actions_;  // None without fairness.
  std::vector<u32> owed_;
};

}  // namespace statewave::logic
