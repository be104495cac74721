// From the process operators of a script to terms.
#include <algorithm>

#include "compiler/csp/dots.hpp"
#include "compiler/csp/interpreter.hpp"
#include "compiler/csp/scopes.hpp"
#include "compiler/csp/sets.hpp"

namespace statewave::csp {

using process::Kind;
using process::Meeting;
using process::Term;
using process::Terms;
using enum Op;

namespace {

// In a balanced tree, so that a step of one operand makes few new terms.
template <class Item, class Join>
Item join_all(std::span<const Item> items, const Join& join) {
  if (items.size() == 1) return items[0];
  const Item left = join_all(items.first(items.size() / 2), join);
  return join(left, join_all(items.subspan(items.size() / 2), join));
}

}  // namespace

Term Interpreter::term_of(const Node& node, Scope scope) {
  if (subject_ == nullptr || scope == nullptr) subject_ = &node;
  return at(node, [&] { return terms_.start(as_term(evaluate(node, scope))); });
}

Term Interpreter::defer(const Node& node, Scope scope) {
  return terms_.make(node.op == kPrefix ? Kind::kOffer : Kind::kDeferred,
                     closures_.intern(heap_.closure(node, scope)));
}

// The types do not show every event that lacks a field, and such a one would match nothing.
u32 Interpreter::number_set(Value* set) {
  set = as_set(heap_, set);
  if (set->kind == Value::kSet && !sets_.find(set)) {
    for (Value* event : set->items) {
      if (!events_.find(event) && fit_of(heap_, event) == Fit::kPartial)
        expect_fit(heap_, event, true);
    }
  }
  return sets_.intern(set);
}

u32 Interpreter::set_at(const Node& node, Scope scope) {
  return at(node, [&] { return number_set(evaluate(node, scope)); });
}

u32 Interpreter::relation(const Node& pairs, Scope scope, bool is_inverse) {
  Values starts;
  generate(pairs.statements, scope, [&](Scope inner) {
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      starts.push_back(heap_.normal(evaluate(pairs[is_inverse ? i ^ 1 : i], inner)));
    }
  });
  const u32 number = relation_keys_.intern(heap_.intern({Value::kTuple, 0, starts}));
  if (number == relations_.size()) {
    Relation& made = relations_.emplace_back(Relation{&pairs});
    for (std::size_t i = 0; i < starts.size(); i += 2) made.pairs.emplace(starts[i], starts[i + 1]);
  }
  return number;
}

Term Interpreter::process(const Node& node, Scope scope) {
  const auto operand = [&](std::size_t i) { return term_of(node[i], scope); };
  switch (node.op) {
    case kPrefix:
      return defer(node, scope);
    case kGuard:
      return heap_.holds(evaluate(node[0], scope)) ? operand(1) : Terms::kStop;
    case kTrace: {
      Graph chain;
      for (Value* event : heap_.items_of(evaluate(node[0], scope))) {
        chain.edges.push_back({number_event(heap_.normal(event)), chain.states() + 1});
        chain.end_state();
      }
      chain.end_state();
      return terms_.state_of(std::move(chain));
    }
    case kHide: {
      const Term inner = operand(0);
      const u32 set = set_at(node[1], scope);
      if (node.number == 0) return terms_.make(Kind::kHide, set, inner);
      const Values parts{make_rule(heap_, Rule::kEverything, {}), sets_[set]};
      return terms_.make(Kind::kHide, number_set(make_rule(heap_, Rule::kDifference, parts)),
                         inner);
    }
    case kRename: {
      const Term inner = operand(0);
      return terms_.make(Kind::kRename, relation(node[1], scope, false), inner);
    }
    case kTimeout:
    case kException:
    case kInterrupt: {
      const Kind kind = node.op == kTimeout     ? Kind::kTimeout
                        : node.op == kException ? Kind::kException
                                                : Kind::kInterrupt;
      const Term left = operand(0);
      const Term right = node.op == kInterrupt ? operand(1) : defer(node[1], scope);
      return terms_.make(kind, node.size() == 3 ? set_at(node[2], scope) : process::kNoSet, left,
                         right);
    }
    case kAlphabetised:
      return alphabetised(node, scope);
    default:
      return combination(node, scope);
  }
}

Term Interpreter::combination(const Node& node, Scope scope) {
  std::vector<Term> operands;
  generate(node.statements, scope, [&](Scope inner) {
    for (std::size_t i = 0; i < count_processes(node); ++i) {
      const bool waits = node.op == kInternal || (node.op == kSequence && !operands.empty());
      operands.push_back(waits ? defer(node[i], inner) : term_of(node[i], inner));
    }
  });
  if (node.op == kExternal) return terms_.choice(operands);
  if (operands.empty() && (node.op == kInternal || node.op == kLinked))
    throw Mistake{"this operator needs at least one process"};
  if (operands.empty()) return node.op == kJointChoice ? Terms::kStop : Terms::kSkip;
  if (node.op == kInternal) return terms_.make(Kind::kInternal, terms_.add_list(operands));
  if (node.op == kSequence) {
    Term rest = operands.back();
    for (std::size_t i = operands.size() - 1; i-- > 0;)
      rest = terms_.make(Kind::kThen, 0, operands[i], rest);
    return terms_.start(rest);
  }
  Meeting meeting;
  if (node.op == kShared || node.op == kJointChoice) meeting.first = set_at(node.last(), scope);
  if (node.op == kLinked)
    meeting = {Meeting::kLinked, relation(node.last(), scope, false),
               relation(node.last(), scope, true)};
  const auto join = [&](Term left, Term right) {
    return node.op == kJointChoice ? terms_.make(Kind::kJointChoice, meeting.first, left, right)
                                   : terms_.parallel(meeting, left, right);
  };
  if (node.op != kLinked) return join_all<Term>(operands, join);
  // Linking is not associative where an event is at both ends of links.
  Term rest = operands.back();
  for (std::size_t i = operands.size() - 1; i-- > 0;) rest = join(operands[i], rest);
  return rest;
}

Term Interpreter::alphabetised(const Node& node, Scope scope) {
  using Side = std::pair<Term, u32>;
  std::vector<Side> sides;
  generate(node.statements, scope, [&](Scope inner) {
    for (std::size_t i = 0; i < node.size() / 2; ++i) {
      const Term term = term_of(node[i], inner);
      sides.emplace_back(term, set_at(node[i + node.size() / 2], inner));
    }
  });
  if (sides.empty()) return Terms::kSkip;
  if (sides.size() == 1) sides.emplace_back(Terms::kDone, number_set(make_set(heap_, {})));
  return join_all<Side>(
             sides,
             [&](Side left, Side right) {
               return Side(
                   terms_.parallel({Meeting::kAlphabets, left.second, right.second}, left.first,
                                   right.first),
                   sides.size() == 2
                       ? 0
                       : number_set(unite(heap_, {{sets_[left.second], sets_[right.second]}})));
             })
      .first;
}

}  // namespace statewave::csp
