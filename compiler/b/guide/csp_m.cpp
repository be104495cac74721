#include "compiler/b/guide/csp_m.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/b/values/value.hpp"
#include "compiler/csp/compile.hpp"
#include "compiler/csp/dots.hpp"
#include "compiler/syntax/lexer.hpp"

namespace statewave::b::guide {
namespace {

using CspValue = csp::Value;

// The value of B that is written like one of CSP-M, if the type has one. Throws a Mistake for a
// string that the machine cannot hold.
class Translator {
 public:
  explicit Translator(const Types& types) : types_(types) {}

  std::optional<Value> operator()(const CspValue& value, const Type* type) {
    if (type->kind == Type::kSet) return set(value, type);
    if (type->kind == Type::kPair && value.kind == CspValue::kTuple)
      return tuple(value.items, type);
    if (value.kind == (type == types_.boolean() ? CspValue::kBoolean : CspValue::kInteger) &&
        (type == types_.boolean() || type->kind == Type::kInteger)) {
      return from_integer(value.number);
    }
    if (type->kind != Type::kCarrier && type->kind != Type::kString) return std::nullopt;
    const auto [named, is_new] = names_.try_emplace(type);
    for (Value member = 0; is_new && member < std::max<u64>(type->count, type->elements.size());
         ++member) {
      named->second.emplace(show(type, member), member);
    }
    const auto found = named->second.find(csp::show(&value));
    if (found != named->second.end()) return found->second;
    if (type->kind == Type::kString) {
      throw csp::Mistake{csp::show(&value) +
                         " is no string that the machine names; no others are supported"};
    }
    return std::nullopt;
  }

 private:
  std::optional<Value> tuple(csp::Items items, const Type* type) {
    if (items.size() == 1) return (*this)(*items[0], type);
    if (type->kind != Type::kPair) return std::nullopt;
    const std::optional<Value> left = tuple(items.first(items.size() - 1), type->left);
    const std::optional<Value> right = (*this)(*items.back(), type->right);
    return left && right ? std::optional(make_pair(heap_, type, *left, *right)) : std::nullopt;
  }

  std::optional<Value> set(const CspValue& value, const Type* type) {
    const bool is_sequence = value.kind == CspValue::kList && type->domain != nullptr &&
                             type->left->left->kind == Type::kInteger;
    if (value.kind != CspValue::kSet && !is_sequence) return std::nullopt;
    SetBuilder members(heap_, type);
    for (std::size_t i = 0; i < value.items.size(); ++i) {
      const std::optional<Value> item =
          (*this)(*value.items[i], is_sequence ? type->left->right : type->left);
      if (!item) return std::nullopt;
      members.add(is_sequence ? make_pair(heap_, type->left, i + 1, *item) : *item);
    }
    return members.finish();
  }

  const Types& types_;
  Heap heap_;
  std::unordered_map<const Type*, std::unordered_map<std::string, Value>> names_;
};

void add_reader(Model& model, const Symbol* read, const Place& place) {
  const Terms terms = model.at(place);
  const Symbol* result = model.tree.add(Symbol{Symbol::kLocal, read->name, place, read->type});
  model.operations.push_back(
      {.name = read->name,
       .place = place,
       .results = {result},
       .body = terms.make(Op::kAssign, nullptr, terms.uses({result, read}))});
}

class CspGuide final : public Guide {
 public:
  CspGuide(const Source& source, Model& model, ReadContext& context)
      : model_(model), context_(context), translate_(model.types) {
    script_ = csp::load_main(source, context, "a guide starts there");
    script_->terms().show_in_order_of_digests();
    std::map<std::string, u32> unlisted;
    for (const Operation& operation : model.operations)
      unlisted.emplace(operation.name, unlisted.size());
    for (const csp::Node* node : script_->script().declarations) {
      if (!is_channel(node)) continue;
      const std::string name((*node)[0].name);
      const auto read = model.scope.find(name);
      if (const auto operation = unlisted.extract(name)) {
        channels_.emplace(node, operation.mapped());
      } else if (read != model.scope.end() && read->second->kind != Symbol::kFixed) {
        channels_.emplace(node, model.operations.size());
        add_reader(model, read->second, read->second->place);
      } else {
        warn(*node,
             in_quotes(name) + " is no operation of the machine, so the guide performs it alone");
      }
    }
    for (const auto& [name, number] : unlisted) {
      const Place& place = model.operations[number].place;
      context.warn(*place.source, place.begin,
                   "the guide has no channel for this operation, so it never runs");
    }
    number_of(script_->term_of(*script_->script().queries.back()));
  }

  std::vector<std::optional<Datum>> asks(u32 state, u32 channel, std::size_t field) override {
    std::vector<std::optional<Datum>> asked;
    for (const Offer& offer : offers(state, channel)) {
      asked.push_back(field < offer.fields.size() ? std::optional(offer.fields[field])
                                                  : std::nullopt);
    }
    return asked;
  }

  bool admits(u32 state, u32 channel, std::span<const Datum> fields) override {
    return !after(state, channel, fields).empty();
  }

  std::vector<u32> after(u32 state, u32 channel, std::span<const Datum> fields) override {
    std::vector<u32> next;
    for (const Offer& offer : offers(state, channel)) {
      const auto [own, given] =
          std::ranges::mismatch(offer.fields, fields, [](const Datum& left, const Datum& right) {
            return equal(left.type, left.value, right.value);
          });
      if (own == offer.fields.end() || given == fields.end()) next.push_back(offer.next);
    }
    return next;
  }

  std::vector<std::pair<u32, u32>> own_steps(u32 state) override {
    std::vector<std::pair<u32, u32>> steps;
    for (const Offer& offer : offers(state, kOwn)) steps.emplace_back(offer.event, offer.next);
    return steps;
  }

  [[nodiscard]] u64 extent() const override { return states_.size() + expanded_; }

  // Their texts are clipped.
  bool precedes(u32 left, u32 right) override {
    return script_->terms().digest(states_[left].term) <
           script_->terms().digest(states_[right].term);
  }

  std::string show_state(u32 state) override { return script_->terms().show(states_[state].term); }

  std::string show_event(u32 event) override { return script_->terms().show_event(event); }

 private:
  static constexpr u32 kOwn = ~u32{0};

  struct Offer {
    u32 channel = kOwn;
    process::Event event = process::kTau;
    std::vector<Datum> fields;
    u32 next = 0;
  };

  struct State {
    process::Term term;
    std::optional<std::vector<Offer>> offers;
  };

  void warn(const csp::Node& channel, std::string message,
            std::source_location caller = std::source_location::current()) {
    if (warned_.insert(message).second)
      context_.warn(*channel.place.source, channel.place.begin, std::move(message), caller);
  }

  u32 number_of(process::Term term) {
    const auto [entry, is_new] = numbers_.try_emplace(term, states_.size());
    if (is_new) states_.push_back({term});
    return entry->second;
  }

  // The declaration of an event's channel, if that stands for an operation.
  const csp::Node* channel_of(process::Event event) {
    if (event < process::kFirstVisible) return nullptr;
    CspValue* const value = script_->event(event);
    const csp::Node* node = csp::atoms_of(value)[0]->node;
    return channels_.contains(node) ? node : nullptr;
  }

  // False if the machine has no such values.
  bool fill(Offer& offer, const csp::Node& channel) try {
    const Operation& operation = model_.operations[offer.channel = channels_[&channel]];
    Symbols wanted = operation.parameters;
    append(wanted, operation.results);
    CspValue* const event = script_->event(offer.event);
    for (csp::Items atoms = csp::atoms_of(event).subspan(1); !atoms.empty();) {
      if (offer.fields.size() == wanted.size()) {
        channel.place.fail(fmt::format(
            "this has a field too many: the operation has {}, counting parameters and results",
            wanted.size()));
      }
      const std::size_t length = csp::measure_fields(script_->heap(), atoms).value_or(atoms.size());
      const CspValue& field =
          *csp::dot(script_->heap(), std::exchange(atoms, atoms.subspan(length)).first(length));
      const Type* type = wanted[offer.fields.size()]->type;
      const std::optional<Value> value = translate_(field, type);
      if (!value) {
        warn(channel, fmt::format("{} is no value of the type {}, so no event with it happens",
                                  csp::show(&field), describe(type)));
        return false;
      }
      offer.fields.push_back({type, *value});
    }
    return true;
  } catch (const csp::Mistake& mistake) {
    channel.place.fail(mistake.message);
  }

  // They never change once they are there.
  std::span<const Offer> offers(u32 state, u32 channel) {
    std::optional<std::vector<Offer>>& known = states_[state].offers;
    if (!known) {
      std::vector<Offer> all;
      for (const process::Step& step : script_->terms().steps(states_[state].term)) {
        if (const csp::Node* hidden = channel_of(step.cause)) {
          warn(*hidden, fmt::format("the guide hides {}; a hidden event does not run its operation",
                                    in_quotes((*hidden)[0].name)));
        }
        Offer offer{.event = step.event, .next = number_of(step.target)};
        const csp::Node* declared = channel_of(step.event);
        if (declared == nullptr || fill(offer, *declared)) all.push_back(std::move(offer));
      }
      std::ranges::sort(all, {}, [](const Offer& offer) {
        return std::tuple(offer.channel, offer.event, offer.next);
      });
      known = std::move(all);
      ++expanded_;
    }
    return std::ranges::equal_range(*known, channel, {}, &Offer::channel);
  }

  Model& model_;
  ReadContext& context_;
  Translator translate_;
  std::shared_ptr<csp::Interpreter> script_;
  std::unordered_map<const csp::Node*, u32> channels_;
  std::deque<State> states_;
  u64 expanded_ = 0;
  std::unordered_map<process::Term, u32> numbers_;
  std::set<std::string> warned_;
};

}  // namespace

std::unique_ptr<Guide> read_csp_m(const Source& source, Model& model, ReadContext& context) {
  return std::make_unique<CspGuide>(source, model, context);
}

}  // namespace statewave::b::guide
