// Hashes of terms that do not depend on the order in which the terms were made.
#include "compiler/process/terms.hpp"

namespace statewave::process {

u64 Terms::digest_data(const Node& node) {
  using Numbered = Language::Numbered;
  const auto of_set = [this](u32 set) {
    return set == kNoSet ? 0 : language_.digest(Numbered::kSet, set);
  };
  u64 hash = 0;
  switch (node.kind) {
    case Kind::kOffer:
    case Kind::kDeferred:
      return language_.digest(Numbered::kClosure, node.data);
    case Kind::kError:
      return combine(errors_[node.data].diagnostic().line, errors_[node.data].diagnostic().column);
    case Kind::kRun:
    case Kind::kChaos:
      for (const Event event : list(node.data)) hash += language_.digest(Numbered::kEvent, event);
      return hash;
    case Kind::kInternal:
    case Kind::kChoice:
      for (const Term part : list(node.data)) hash += digest(part);
      return hash;
    case Kind::kException:
    case Kind::kHide:
    case Kind::kInterrupt:
    case Kind::kJointChoice:
      return of_set(node.data);
    case Kind::kRename:
      return language_.digest(Numbered::kRelation, node.data);
    case Kind::kPriority:
      for (const u32 set : list(node.data)) hash = combine(hash, of_set(set));
      return hash;
    case Kind::kParallel: {
      const Meeting sides = meeting(node.data);
      return sides.kind == Meeting::kLinked ? language_.digest(Numbered::kRelation, sides.first)
                                            : combine(of_set(sides.first), of_set(sides.second));
    }
    case Kind::kExplicit:
      return graphs_[node.data].edges.size();
    default:
      return node.data;
  }
}

u64 Terms::digest(Term term) {
  if (const auto known = digests_.find(term); known != digests_.end()) return known->second;
  language_.poll();
  const Node node = nodes_[term];
  u64 hash = combine(static_cast<u64>(node.kind), digest_data(node));
  if (node.left != kStop) hash = combine(hash, digest(node.left));
  const bool is_term = node.kind != Kind::kExplicit && node.right != kStop;
  return digests_[term] = combine(hash, is_term ? digest(node.right) : node.right);
}

}  // namespace statewave::process
