#include "compiler/csp/builtins.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/csp/dots.hpp"
#include "compiler/csp/operators.hpp"
#include "compiler/csp/sets.hpp"

namespace statewave::csp {
namespace {

using process::Kind;
using process::Terms;

struct Call {
  Interpreter& interpreter;
  Heap& heap;
  Items arguments;

  Value* operator[](std::size_t i) const { return arguments[i]; }
  [[nodiscard]] Value* set(std::size_t i) const { return as_set(heap, arguments[i]); }
  [[nodiscard]] Items members(std::size_t i) const { return listed(heap, set(i))->items; }
  [[nodiscard]] Value* normal(std::size_t i) const { return heap.normal(arguments[i]); }
  [[nodiscard]] Items entries() const { return heap.expect(arguments[0], Value::kMap)->items; }

  // An operator on the process that is the first argument.
  [[nodiscard]] Value* wrap(Kind kind, u32 data) const {
    return interpreter.as_process(
        interpreter.terms().make(kind, data, interpreter.as_term(arguments[0])));
  }
};

struct Builtin {
  std::vector<std::string_view> names;
  std::string_view type;
  Value* (*run)(const Call&);
};

Value* filled(const Call& call) {
  Value* list = call.heap.open_list(call[0]);
  if (list->items.empty()) throw Mistake{"the list is empty"};
  return list;
}

Value* flatten(Heap& heap, Value* lists) {
  lists = heap.open_list(lists);
  if (lists->items.empty()) return lists;
  return heap.concatenate(
      lists->items[0], heap.thunk([&heap, lists] { return flatten(heap, heap.tail_of(lists)); }));
}

Value* is_element(const Call& call) {
  u64 count = 0;
  for (Value* list = call.heap.open_list(call[1]); !list->items.empty();
       list = call.heap.open_list(call.heap.tail_of(list))) {
    if (are_equal(call.heap, call[0], list->items[0])) return call.heap.boolean(true);
    expect_few(static_cast<double>(++count));
  }
  return call.heap.boolean(false);
}

Value* intersect_all(const Call& call) {
  const Items sets = call.members(0);
  if (sets.empty()) throw Mistake{"there is no set to intersect"};
  Value* result = as_set(call.heap, sets[0]);
  for (Value* set : sets.subspan(1)) result = intersect(call.heap, result, as_set(call.heap, set));
  return result;
}

Value* all_events(const Call& call) {
  Values sets;
  for (const Node* node : call.interpreter.script().declarations) {
    if (!is_channel(node)) continue;
    sets.push_back(make_rule(call.heap, Rule::kExtensions, {{node->declared[0]->value}}));
  }
  return make_rule(call.heap, Rule::kUnion, sets);
}

Value* find_in_map(const Call& call) {
  const Items entries = call.entries();
  const Value* key = call.normal(1);
  for (std::size_t i = 0; i < entries.size(); i += 2) {
    if (entries[i] == key) return entries[i + 1];
  }
  return nullptr;
}

Value* look_up_in_map(const Call& call) {
  Value* found = find_in_map(call);
  if (found == nullptr) throw Mistake{show(call[1]) + " is no key of the map"};
  return found;
}

Value* delete_from_map(const Call& call) {
  Values kept;
  for (Items rest = call.entries(); !rest.empty(); rest = rest.subspan(2)) {
    if (rest[0] != call.normal(1)) kept.insert(kept.end(), {rest[0], rest[1]});
  }
  return make_map(call.heap, kept);
}

Value* update_map(Heap& heap, Items entries, const Values& pairs) {
  Values all(entries.begin(), entries.end());
  for (Value* pair : pairs)
    std::ranges::copy(heap.expect(pair, Value::kTuple)->items, std::back_inserter(all));
  return make_map(heap, all);
}

Value* list_map(const Call& call) {
  Values pairs;
  for (Items rest = call.entries(); !rest.empty(); rest = rest.subspan(2))
    pairs.push_back(call.heap.tuple(rest.first(2)));
  return call.heap.list(pairs);
}

template <std::size_t kFrom>
Value* image(const Call& call) {
  Values images;
  for (const Value* pair : call.members(0)) {
    if (pair->items[kFrom] == call.normal(1)) images.push_back(pair->items[1 - kFrom]);
  }
  return make_set(call.heap, images);
}

Value* transpose(const Call& call) {
  Values pairs;
  for (const Value* pair : call.members(0))
    pairs.push_back(call.heap.tuple({{pair->items[1], pair->items[0]}}));
  return make_set(call.heap, pairs);
}

Value* as_text(const Call& call) {
  Values letters;
  for (const char letter : show(call.normal(0)))
    letters.push_back(call.heap.intern({Value::kCharacter, static_cast<u8>(letter)}));
  return call.heap.list(letters);
}

template <Kind kKind>
Value* over_events(const Call& call) {
  std::vector<u32> events;
  for (Value* event : call.members(0)) events.push_back(call.interpreter.number_event(event));
  Terms& terms = call.interpreter.terms();
  return call.interpreter.as_process(terms.make(kKind, terms.add_list(events)));
}

// Under an operator that sees hidden steps, only the strong compression changes no outcome.
template <process::Compression kCompression>
Value* compress(const Call& call) {
  return call.wrap(Kind::kCompress,
                   call.interpreter.script().sees_hidden_steps ? process::kStrongly : kCompression);
}

Value* prioritise(const Call& call) {
  std::vector<u32> sets;
  for (Value* set : call.heap.items_of(call[1])) sets.push_back(call.interpreter.number_set(set));
  return call.wrap(Kind::kPriority, call.interpreter.terms().add_list(sets));
}

template <Rule kRule>
Value* rule(const Call& call) {
  Values sets;
  for (std::size_t i = 0; i < call.arguments.size(); ++i) sets.push_back(call.set(i));
  return make_rule(call.heap, kRule, sets);
}

template <process::Term kTerm>
Value* constant(const Call& call) {
  return call.interpreter.as_process(kTerm);
}

const std::vector<Builtin>& builtins() {
  using C = const Call&;
  static const std::vector<Builtin> all{
      {{"true", "True"}, "Bool", [](C c) { return c.heap.boolean(true); }},
      {{"false", "False"}, "Bool", [](C c) { return c.heap.boolean(false); }},
      {{"Bool"},
       "{Bool}",
       [](C c) { return make_set(c.heap, {c.heap.boolean(false), c.heap.boolean(true)}); }},
      {{"Int"}, "{Int}", rule<Rule::kIntegers>},
      {{"Char"}, "{Char}", rule<Rule::kEverything>},
      {{"Proc"}, "{Proc}", rule<Rule::kEverything>},
      {{"Events"}, "{Event}", all_events},

      {{"union"}, "({a}, {a}) -> {a}", [](C c) { return unite(c.heap, {{c.set(0), c.set(1)}}); }},
      {{"inter"}, "({a}, {a}) -> {a}", [](C c) { return intersect(c.heap, c.set(0), c.set(1)); }},
      {{"diff"}, "({a}, {a}) -> {a}", [](C c) { return subtract(c.heap, c.set(0), c.set(1)); }},
      {{"Union"}, "({{a}}) -> {a}", [](C c) { return unite(c.heap, c.members(0)); }},
      {{"Inter"}, "({{a}}) -> {a}", intersect_all},
      {{"member"},
       "(a, {a}) -> Bool",
       [](C c) { return c.heap.boolean(is_member(c.heap, c.normal(0), c.set(1))); }},
      {{"card"}, "({a}) -> Int", [](C c) { return c.heap.integer(std::ssize(c.members(0))); }},
      {{"empty"},
       "({a}) -> Bool",
       [](C c) { return c.heap.boolean(is_subset(c.heap, c.set(0), make_set(c.heap, {}))); }},
      {{"set"}, "(<a>) -> {a}", [](C c) { return make_set(c.heap, c.heap.items_of(c[0])); }},
      {{"seq"}, "({a}) -> <a>", [](C c) { return c.heap.list(c.members(0)); }},
      {{"Set"}, "({a}) -> {{a}}", rule<Rule::kSubsets>},
      {{"Seq"}, "({a}) -> {<a>}", rule<Rule::kSequences>},
      {{"productions"},
       "(a) -> {b}",
       [](C c) { return make_rule(c.heap, Rule::kExtensions, {{c.normal(0)}}); }},
      {{"extensions"},
       "(a) -> {b}",
       [](C c) { return make_set(c.heap, remainders(c.heap, c.normal(0))); }},
      {{"relational_image"}, "({(a, b)}) -> (a) -> {b}", image<0>},
      {{"relational_inverse_image"}, "({(a, b)}) -> (b) -> {a}", image<1>},
      {{"transpose"}, "({(a, b)}) -> {(b, a)}", transpose},

      {{"length"}, "(<a>) -> Int", [](C c) { return operate(c.heap, Op::kLength, c[0], c[0]); }},
      {{"null"},
       "(<a>) -> Bool",
       [](C c) { return c.heap.boolean(c.heap.open_list(c[0])->items.empty()); }},
      {{"head"}, "(<a>) -> a", [](C c) { return filled(c)->items[0]; }},
      {{"tail"}, "(<a>) -> <a>", [](C c) { return c.heap.tail_of(filled(c)); }},
      {{"concat"}, "(<<a>>) -> <a>", [](C c) { return flatten(c.heap, c[0]); }},
      {{"elem"}, "(a, <a>) -> Bool", is_element},
      {{"show"}, "(a) -> <Char>", as_text},
      {{"error"},
       "(<Char>) -> a",
       [](C c) -> Value* { throw Mistake{"the script says " + show(c.normal(0))}; }},

      {{"emptyMap"}, "(| k => v |)", [](C c) { return make_map(c.heap, {}); }},
      {{"Map"}, "({k}, {v}) -> {(| k => v |)}", rule<Rule::kMaps>},
      {{"mapMember"},
       "((| k => v |), k) -> Bool",
       [](C c) { return c.heap.boolean(find_in_map(c) != nullptr); }},
      {{"mapLookup"}, "((| k => v |), k) -> v", look_up_in_map},
      {{"mapDelete"}, "((| k => v |), k) -> (| k => v |)", delete_from_map},
      {{"mapToList"}, "((| k => v |)) -> <(k, v)>", list_map},
      {{"mapFromList"},
       "(<(k, v)>) -> (| k => v |)",
       [](C c) { return update_map(c.heap, {}, c.heap.items_of(c[0])); }},
      {{"mapUpdate"},
       "((| k => v |), k, v) -> (| k => v |)",
       [](C c) { return update_map(c.heap, c.entries(), {c.heap.tuple(c.arguments.subspan(1))}); }},
      {{"mapUpdateMultiple"},
       "((| k => v |), <(k, v)>) -> (| k => v |)",
       [](C c) { return update_map(c.heap, c.entries(), c.heap.items_of(c[1])); }},

      {{"STOP"}, "Proc", constant<Terms::kStop>},
      {{"SKIP"}, "Proc", constant<Terms::kSkip>},
      {{"DIV"}, "Proc", constant<Terms::kDiv>},
      {{"RUN"}, "({Event}) -> Proc", over_events<Kind::kRun>},
      {{"CHAOS"}, "({Event}) -> Proc", over_events<Kind::kChaos>},
      {{"chase", "chase_nocache"}, "(Proc) -> Proc", [](C c) { return c.wrap(Kind::kChase, 0); }},
      {{"prioritise", "prioritise_nocache"}, "(Proc, <{Event}>) -> Proc", prioritise},
      {{"sbisim", "explicate"}, "(Proc) -> Proc", compress<process::kStrongly>},
      {{"diamond", "dbisim", "wbisim", "tau_loop_factor"},
       "(Proc) -> Proc",
       compress<process::kWeakly>},
      {{"normal", "normalise", "lazynorm", "model_compress"},
       "(Proc) -> Proc",
       compress<process::kNormally>},
      {{"lazyenumerate"}, "(Proc) -> Proc", [](C c) { return c[0]; }},
  };
  return all;
}

}  // namespace

std::string builtin_signatures() {
  std::string text;
  for (const Builtin& builtin : builtins()) {
    for (const std::string_view name : builtin.names)
      text += fmt::format("{} :: {}\n", name, builtin.type);
  }
  return text;
}

Value* call_builtin(Interpreter& interpreter, std::string_view name, Items arguments) {
  static const auto by_name = [] {
    std::unordered_map<std::string_view, const Builtin*> table;
    for (const Builtin& builtin : builtins()) {
      for (const std::string_view spelling : builtin.names) table.emplace(spelling, &builtin);
    }
    return table;
  }();
  return by_name.at(name)->run({interpreter, interpreter.heap(), arguments});
}

Value* make_map(Heap& heap, Items entries) {
  std::map<Value*, Value*, decltype(&less)> by_key(less);
  for (; !entries.empty(); entries = entries.subspan(2))
    by_key[heap.normal(entries[0])] = entries[1];
  Values items;
  for (const auto& [key, value] : by_key) items.insert(items.end(), {key, heap.normal(value)});
  return heap.intern({Value::kMap, 0, items});
}

}  // namespace statewave::csp
