// What a loop has yet to pass to be one that is sought.
#pragma once

#include <algorithm>
#include <utility>

#include "host/logic/nodes.hpp"

namespace statewave::logic {

// Each bit needs a step that does not postpone it. Under weak fairness, each claimant (an action or
// a label) that is enabled at the loop's start needs a step that takes it, or a state that does not
// enable it.
class Duties {
 public:
  Duties(const Nodes& nodes, Fairness fairness)
      : nodes_(nodes),
        world_(nodes.world()),
        fairness_(fairness),
        first_label_(fairness.to_actions ? static_cast<u32>(world_.labels().size()) : 0),
        claimants_(first_label_ + (fairness.to_labels ? world_.labels().size() : 0)) {}

  void begin(u32 node) {
    postponed_ = nodes_.product().marks();
    for (const u32 claimant : std::exchange(owed_, {})) claimants_[claimant].is_owed = false;
    if (claimants_.empty()) return;
    for (const Graph::Edge edge : edges_of(node)) {
      for_claimants(edge.label, [this](u32 claimant) {
        if (!std::exchange(claimants_[claimant].is_owed, true)) owed_.push_back(claimant);
      });
    }
  }

  [[nodiscard]] bool are_done() const { return postponed_ == 0 && owed_.empty(); }

  [[nodiscard]] bool is_helped_by(const Hop& hop) const {
    return (postponed_ & ~hop.postponed) != 0 || is_owed(hop.label);
  }

  bool is_helped_at(u32 node) {
    note_enabled(node);
    return std::ranges::any_of(
        owed_, [&](u32 claimant) { return claimants_[claimant].enabled_at != node; });
  }

  void take(const Hop& hop) {
    postponed_ &= hop.postponed;
    if (!is_owed(hop.label)) return;
    for_claimants(hop.label, [this](u32 claimant) {
      if (std::exchange(claimants_[claimant].is_owed, false)) std::erase(owed_, claimant);
    });
  }

  void visit(u32 node) {
    note_enabled(node);
    for (const u32 claimant : owed_)
      claimants_[claimant].is_owed = claimants_[claimant].enabled_at == node;
    std::erase_if(owed_, [this](u32 claimant) { return !claimants_[claimant].is_owed; });
  }

 private:
  struct Claimant {
    bool is_owed = false;
    u32 enabled_at = Nodes::kNone;
  };

  [[nodiscard]] std::span<const Graph::Edge> edges_of(u32 node) const {
    return world_.graph().from(nodes_[node].state);
  }

  template <class Visit>
  void for_claimants(u32 label, Visit use) const {
    if (fairness_.to_actions) use(world_.action_of(label));
    if (fairness_.to_labels) use(first_label_ + label);
  }

  [[nodiscard]] bool is_owed(u32 label) const {
    if (owed_.empty()) return false;
    bool found = false;
    for_claimants(label, [&](u32 claimant) { found |= claimants_[claimant].is_owed; });
    return found;
  }

  void note_enabled(u32 node) {
    if (owed_.empty()) return;
    for (const Graph::Edge edge : edges_of(node))
      for_claimants(edge.label, [&](u32 claimant) { claimants_[claimant].enabled_at = node; });
  }

  const Nodes& nodes_;
  const World& world_;
  Fairness fairness_;
  u32 first_label_;
  u64 postponed_ = 0;
  std::vector<Claimant> claimants_;  // The actions and then the labels, as far as they count.
  std::vector<u32> owed_;
};

}  // namespace statewave::logic
