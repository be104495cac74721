#include "compiler/process/terms.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/logic/events.hpp"
#include "compiler/network/network.hpp"
#include "compiler/process/compress.hpp"
#include "compiler/process/rendezvous.hpp"
#include "compiler/store/sorted.hpp"

namespace statewave::process {

u64 Terms::Hash::operator()(const Node& node) const {
  return mix_hash(mix_hash(1, u64{node.left} << 32 | node.right),
                  u64{node.data} << 8 | static_cast<u8>(node.kind));
}

u64 Terms::Hash::operator()(const Meeting& meeting) const {
  return mix_hash(mix_hash(1, u64{meeting.first} << 32 | meeting.second), meeting.kind);
}

Terms::Terms(Language& language) : language_(language) {
  for (const Kind kind : {Kind::kStop, Kind::kDone, Kind::kSkip, Kind::kDiv}) add({kind});
}

Terms::Terms(Rendezvous& language) : Terms(static_cast<Language&>(language)) {
  rendezvous_ = &language;
}

Term Terms::add(Node node) {
  const Term term = nodes_.intern(node);
  if (term == steps_.size()) steps_.emplace_back();
  return term;
}

Term Terms::make(Kind kind, u32 data, Term left, Term right) {
  Node node{kind, kind == Kind::kHole, kind == Kind::kAwaiting, data, left, right};
  if (kind >= Kind::kSequence) node.has_hole = nodes_[node.left = start(left)].has_hole;
  if (kind >= Kind::kInterrupt) node.has_hole |= nodes_[node.right = start(right)].has_hole;
  if (rendezvous_ != nullptr && kind >= Kind::kSequence) {
    node.awaits |=
        nodes_[node.left].awaits || (kind == Kind::kParallel && nodes_[node.right].awaits);
  }
  // Hiding twice is hiding once, which keeps recursion through hiding finite. A Rendezvous renames
  // only to gates that it leaves alone, so the same goes for that.
  const bool is_idempotent =
      kind == Kind::kHide || (kind == Kind::kRename && rendezvous_ != nullptr);
  for (Term inner = node.left; is_idempotent && nodes_[inner].kind == kind;
       inner = nodes_[inner].left) {
    if (nodes_[inner].data == data) return node.left;
  }
  return add(node);
}

Term Terms::choice(const std::vector<Term>& operands) {
  std::vector<Term> parts;
  for (const Term operand : operands) {
    const Term part = start(operand);
    if (nodes_[part].kind == Kind::kChoice) {
      std::ranges::copy(list(nodes_[part].data), std::back_inserter(parts));
    } else if (part != kStop) {
      parts.push_back(part);
    }
  }
  sort_and_drop_repeats(parts);
  if (parts.size() < 2) return parts.empty() ? kStop : parts[0];
  const bool has_hole =
      std::ranges::any_of(parts, [this](Term part) { return nodes_[part].has_hole; });
  return add({Kind::kChoice, has_hole, false, add_list(parts)});
}

Term Terms::parallel(const Meeting& meeting, Term left, Term right) {
  return make(Kind::kParallel, meetings_.intern(meeting), left, right);
}

Term Terms::error(const InputError& error) {
  errors_.push_back(error);
  return add({Kind::kError, false, false, static_cast<u32>(errors_.size() - 1)});
}

Term Terms::state_of(Graph graph) {
  graphs_.push_back(std::move(graph));
  return add({Kind::kExplicit, false, false, static_cast<u32>(graphs_.size() - 1)});
}

Term Terms::start(Term term) {
  if (const Node node = nodes_[term]; node.kind == Kind::kThen)
    return make(Kind::kSequence, 0, node.left, node.right);
  if (nodes_[term].kind != Kind::kDeferred) return term;
  if (const auto known = resolved_.find(term); known != resolved_.end()) return known->second;
  try {
    const Term started = language_.resolve(nodes_[term].data);
    return resolved_[term] = started;
  } catch (const InputError& failure) {
    return resolved_.try_emplace(term, error(failure)).first->second;
  }
}

// A compression that its own operand leads back to finds that operand here.
Term Terms::compressed(Term term) {
  const Node node = nodes_[term];
  const auto [entry, is_new] = resolved_.try_emplace(term, node.left);
  Term& result = entry->second;
  if (is_new) result = compress(*this, node.left, static_cast<Compression>(node.data));
  return result;
}

void Terms::set_holes(const std::map<Term, std::vector<Event>>& holes) {
  holes_ = &holes;
  if (!steps_with_holes_.empty()) steps_with_holes_.clear();
}

bool Terms::contains(u32 set, Event event) {
  if (set == kNoSet || event < kFirstVisible) return false;
  if (set >= membership_.size()) membership_.resize(set + 1);
  if (event >= membership_[set].size()) membership_[set].resize(event + 1);
  if (membership_[set][event] == 0) {
    const bool is_member = language_.contains(set, event);
    membership_[set][event] = is_member ? 2 : 1;
  }
  return membership_[set][event] == 2;
}

Terms::Role Terms::role(const Meeting& meeting, bool on_left, Event event) {
  if (event < kFirstVisible) return kAlone;
  if (meeting.kind == Meeting::kShared) return contains(meeting.first, event) ? kJoint : kAlone;
  const u32 own = on_left ? meeting.first : meeting.second;
  if (meeting.kind == Meeting::kLinked)
    return language_.images(own, event).empty() ? kAlone : kJoint;
  if (!contains(own, event)) return kBlocked;
  return contains(on_left ? meeting.second : meeting.first, event) ? kJoint : kAlone;
}

std::span<const Event> Terms::partners(const Meeting& meeting, const Event& event) {
  if (meeting.kind == Meeting::kLinked) return language_.images(meeting.first, event);
  return {&event, 1};
}

std::span<const Event> Terms::renamed(u32 relation, const Event& event) {
  if (event < kFirstVisible || language_.images(relation, event).empty()) return {&event, 1};
  return language_.images(relation, event);
}

std::string Terms::show_event(Event event) {
  if (event == kTau && rendezvous_ != nullptr) return kHiddenName;
  return event == kTau ? kHiddenLabel : event == kTick ? "✓" : language_.show_event(event);
}

std::string Terms::show(Term term, u32 depth) {
  constexpr u32 kDeepest = 3;
  constexpr const char* kConstants[] = {"STOP", "Ω", "SKIP", "DIV"};
  if (term == kStop && rendezvous_ != nullptr) return "stop";
  if (term <= kDiv) return kConstants[term];
  if (std::string name = language_.name_of(term); !name.empty()) return name;
  if (depth == kDeepest) return "...";
  const Node node = nodes_[term];
  const auto part = [&](Term operand) { return show(operand, depth + 1); };
  const auto bracket = [&](const std::string& text) {
    return depth == 0 ? text : fmt::format("({})", text);
  };
  const auto infix = [&](std::string_view symbol) {
    return bracket(fmt::format("{} {} {}", part(node.left), symbol, part(node.right)));
  };
  switch (node.kind) {
    case Kind::kOffer:
    case Kind::kAwaiting:
    case Kind::kDeferred:
      return language_.show_closure(node.data);
    case Kind::kError:
      return "an error";
    case Kind::kRun:
      return "RUN";
    case Kind::kChaos:
      return "CHAOS";
    case Kind::kExplicit:
      return fmt::format("state {}", node.right);
    case Kind::kHole:
      return show(node.right, depth);
    case Kind::kInternal:
    case Kind::kChoice: {
      std::vector<Term> operands(list(node.data).begin(), list(node.data).end());
      if (shows_by_digest_) {
        std::ranges::sort(operands, {}, [this](Term operand) { return digest(operand); });
      }
      std::vector<std::string> parts(operands.size());
      for (u32 i = 0; i < std::min<u64>(parts.size(), kDeepest); ++i) parts[i] = part(operands[i]);
      return bracket(list_some(parts, kDeepest, node.kind == Kind::kChoice ? " [] " : " |~| "));
    }
    case Kind::kThen:
    case Kind::kSequence:
      return infix(rendezvous_ != nullptr ? ">>" : ";");
    case Kind::kTimeout:
      return infix("[>");
    case Kind::kException:
      return infix("[|...|>");
    case Kind::kInterrupt:
      return infix(rendezvous_ != nullptr ? "[>" : "/\\");
    case Kind::kJointChoice:
      return infix("[+...+]");
    case Kind::kParallel:
      return infix("||");
    default:
      language_.poll();
      return show(node.left, depth);
  }
}

}  // namespace statewave::process
