// What the terms ask of a script: the events of its prefixes, sets and renamings, and their names.
#include <algorithm>

#include "compiler/csp/dots.hpp"
#include "compiler/csp/interpreter.hpp"
#include "compiler/csp/patterns.hpp"
#include "compiler/csp/scopes.hpp"
#include "compiler/csp/sets.hpp"
#include "compiler/store/sorted.hpp"

namespace statewave::csp {

using process::Event;
using process::Term;

namespace {

constexpr std::size_t kLongestName = 60;

std::string clipped(std::string text) {
  std::size_t end = kLongestName;
  while (end < text.size() && !starts_character(text[end])) ++end;
  return end >= text.size() ? text : text.substr(0, end) + "...";
}

}  // namespace

Event Interpreter::number_event(Value* event) {
  if (!events_.find(event)) {
    expect_fit(heap_, event, true);
    if (!is_channel(atoms_of(event)[0]->node)) throw Mistake{show(event) + " is not an event"};
  }
  return events_.intern(event) + process::kFirstVisible;
}

Term Interpreter::resolve(u32 closure) {
  const Value* code = closures_[closure];
  return term_of(*code->node, code->scope);
}

const Values& Interpreter::inputs(Value* start, bool is_last) {
  const auto known = inputs_.find({start, is_last});
  if (known != inputs_.end()) return known->second;
  Values values = is_last ? remainders(heap_, start) : next_fields(heap_, start);
  if (values.empty() && fit_of(heap_, start) == Fit::kWhole)
    throw Mistake{show(start) + " has no more fields"};
  return inputs_[{start, is_last}] = std::move(values);
}

// An error after an event counts only if that event happens.
void Interpreter::fill(Offer& offer, std::size_t field, Value* start, Scope scope) {
  const Node& node = offer.node[field];
  if (field + 1 == offer.node.size()) {
    process::Step& step = offer.steps.emplace_back(process::Step{number_event(start)});
    expect_few(static_cast<double>(offer.steps.size()));
    try {
      step.target = term_of(node, scope);
    } catch (const InputError& error) {
      step.target = terms_.error(error);
    }
    return;
  }
  const auto extended = [&](Value* value) { return dot(heap_, {{start, value}}); };
  if (node.op != Op::kInput)
    return fill(offer, field + 1, extended(heap_.normal(evaluate(node, scope))), scope);
  at(node, [&] { expect_fit(heap_, start, false); });
  if (Value* constant = node.size() == 1 ? constant_of(heap_, node[0]) : nullptr) {
    if (fit_of(heap_, extended(constant)) != Fit::kWrong)
      fill(offer, field + 1, extended(constant), scope);
    return;
  }
  const Items values = at(node, [&] {
    return node.size() == 2 ? listed(heap_, as_set(heap_, evaluate(node[1], scope)))->items
                            : Items(inputs(start, field + 2 == offer.node.size()));
  });
  for (Value* value : values) {
    Scope inner = scope;
    if (match(heap_, node[0], value, inner)) fill(offer, field + 1, extended(value), inner);
  }
}

process::Steps Interpreter::offer(u32 closure) {
  const Value* code = closures_[closure];
  Offer offer{*code->node};
  at(offer.node,
     [&] { fill(offer, 1, heap_.normal(evaluate(offer.node[0], code->scope)), code->scope); });
  return std::move(offer.steps);
}

bool Interpreter::contains(u32 set, Event number) {
  return at(*subject_, [&] { return is_member(heap_, event(number), sets_[set]); });
}

const std::vector<Event>& Interpreter::images(u32 relation, Event number) {
  Relation& pairs = relations_[relation];
  if (const auto known = pairs.images.find(number); known != pairs.images.end())
    return known->second;
  std::vector<Event> found;
  Value* const source = event(number);
  const Items atoms = atoms_of(source);
  for (std::size_t length = 1; length <= atoms.size(); ++length) {
    for (auto [pair, end] = pairs.pairs.equal_range(dot(heap_, atoms.first(length))); pair != end;
         ++pair) {
      Values parts{pair->second};
      std::ranges::copy(atoms.subspan(length), std::back_inserter(parts));
      found.push_back(at(*pairs.node, [&] { return number_event(dot(heap_, parts)); }));
    }
  }
  sort_and_drop_repeats(found);
  return pairs.images[number] = std::move(found);
}

std::string Interpreter::show_closure(u32 closure) {
  const Value* code = closures_[closure];
  std::vector<std::string> values;
  for (const Symbol* symbol : captured_by(*code->node)) {
    values.push_back(std::string(symbol->name) + "=" + clipped(show(code->items[values.size()])));
  }
  const std::string text = code->node->place.text(kLongestName / 2);
  return values.empty() ? text : text + " {" + list_some(values, 4) + "}";
}

std::string Interpreter::name_of(Term term) {
  const auto found = names_.find(term);
  if (found == names_.end()) return "";
  std::string name(found->second.first);
  for (const Value* arguments : found->second.second) name += show(arguments);
  return clipped(name);
}

u64 Interpreter::digest(Numbered kind, u32 number) {
  if (kind == Numbered::kEvent)
    return number < process::kFirstVisible ? number : digest(event(number));
  const Numbering<Value*>& numbering = kind == Numbered::kClosure ? closures_
                                       : kind == Numbered::kSet   ? sets_
                                                                  : relation_keys_;
  return digest(numbering[number]);
}

// A set of processes is in the order of their numbers, so its members' order must not count.
u64 Interpreter::digest(const Value* value) {
  if (value->normal != nullptr) value = value->normal;
  if (value->kind == Value::kProcess) return terms_.digest(static_cast<Term>(value->number));
  if (const auto known = digests_.find(value); known != digests_.end()) return known->second;
  poll();
  u64 hash = process::combine(value->kind, static_cast<u64>(value->number));
  if (const Node* node = value->node) {
    hash = process::combine(hash, u64{node->place.begin} << 32 | node->place.end);
  }
  for (const Value* item : value->items) {
    hash = value->kind == Value::kSet ? hash + digest(item) : process::combine(hash, digest(item));
  }
  return digests_[value] = process::combine(hash, 0);
}

void Interpreter::poll() {
  at(*subject_, [&] { heap_.tick(); });
}

}  // namespace statewave::csp
