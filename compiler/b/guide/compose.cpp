#include "compiler/b/guide/compose.hpp"

#include <algorithm>

#include "compiler/b/code/frame.hpp"
#include "compiler/b/guide/csp_m.hpp"
#include "compiler/b/guide/recorder.hpp"
#include "compiler/b/guide/states.hpp"

namespace statewave::b {
namespace {

using enum Op;
using guide::Datum;
using Arguments = std::span<const Value>;

class Composer {
 public:
  Composer(Model& model, std::unique_ptr<guide::Guide> guide, Operation::Label label)
      : model_(model),
        terms_(model.at(model.place)),
        label_(label),
        states_(std::make_shared<guide::Recorder>(std::move(guide), model)),
        // No variable of B has such a name.
        variable_(model.tree.add(
            Symbol{Symbol::kVariable, "(guide)", model.place, model.types.integer()})) {}

  void compose() {
    for (u32 channel = 0; channel < model_.operations.size(); ++channel) guide_operation(channel);
    add_own_events();
    model_.variables.push_back(variable_);
    model_.initialisation =
        terms_.make(kInOrder, nullptr, {model_.initialisation, become(terms_.integer(0))});
    model_.guidance = {variable_, states_};
  }

 private:
  const Node* become(const Node* state) {
    return terms_.make(kAssign, nullptr, {terms_.use(variable_), state});
  }

  // `function` gets the guide's states, the present one and the values of `fields`.
  template <class Function>
  const Node* native(const Type* type, const Symbols& fields, Function function) {
    model_.natives.emplace_back(
        [states = states_, fields, function](Frame& frame, Arguments values) {
          std::vector<Datum> data;
          data.reserve(fields.size());
          for (std::size_t i = 0; i < fields.size(); ++i)
            data.push_back({fields[i]->type, values[i + 1]});
          return static_cast<Value>(function(frame, *states, static_cast<u32>(values[0]), data));
        });
    Nodes operands{terms_.use(variable_)};
    for (const Symbol* field : fields) operands.push_back(model_.tree.use(field, field->place));
    return terms_.make(kNative, type, std::move(operands),
                       static_cast<i64>(model_.natives.size() - 1));
  }

  const Node* admits(u32 channel, const Symbols& fields) {
    return native(model_.types.predicate(), fields,
                  [channel](Frame&, auto& states, u32 state, auto& data) {
                    return states.admits(state, channel, data);
                  });
  }

  // It may bound a parameter that the machine leaves open.
  const Node* asked_values(u32 channel, std::size_t field, const Type* type) {
    const Type* set = model_.types.set(type);
    const Node* is_free =
        native(model_.types.predicate(), {}, [=](Frame&, auto& states, u32 state, auto&) {
          return std::ranges::any_of(states.asks(state, channel, field),
                                     [](auto& asked) { return !asked; });
        });
    const Node* values = native(set, {}, [=](Frame& frame, auto& states, u32 state, auto&) {
      SetBuilder members(frame, set);
      for (const std::optional<Datum>& asked : states.asks(state, channel, field)) {
        if (asked && asked->type == type) members.add(asked->value);
      }
      return members.finish();
    });
    return terms_.make(kIf, set, {is_free, terms_.whole(type), values});
  }

  void guide_operation(u32 channel) {
    Operation& operation = model_.operations[channel];
    Symbols fields = operation.parameters;
    Nodes guards{admits(channel, {})};
    for (std::size_t i = 0; i < fields.size(); ++i) {
      guards.push_back(
          terms_.test(kIn, {terms_.use(fields[i]), asked_values(channel, i, fields[i]->type)}));
    }
    if (!fields.empty()) guards.push_back(admits(channel, fields));
    append(guards, operation.guards);
    operation.guards = std::move(guards);

    append(fields, operation.results);
    const Type* set = model_.types.set(variable_->type);
    const Node* successors =
        native(set, fields, [=](Frame& frame, auto& states, u32 state, auto& data) {
          SetBuilder members(frame, set);
          for (const u32 next : states.after(state, channel, data)) members.add(next);
          return members.finish();
        });
    const Symbol* next = terms_.fresh("next", variable_->type);
    const Node* step =
        terms_.binder(kAny, nullptr, {next},
                      {terms_.test(kIn, {terms_.use(next), successors}), become(terms_.use(next))});
    operation.body = terms_.make(kInOrder, nullptr, {operation.body, step});
    operation.label = label_;
  }

  void add_own_events() {
    const Symbol* event = terms_.fresh("event", variable_->type);
    const Symbol* next = terms_.fresh("next", variable_->type);
    const Node* step = terms_.tuple(terms_.uses({event, next}));
    const Type* relation = model_.types.set(step->type);
    const Node* steps = native(relation, {}, [=](Frame& frame, auto& states, u32 state, auto&) {
      SetBuilder pairs(frame, relation);
      for (const auto& [number, target] : states.own_steps(state)) pairs.add_pair(number, target);
      return pairs.finish();
    });
    model_.operations.push_back({.name = "the guide",
                                 .place = model_.place,
                                 .parameters = {event},
                                 .body = become(terms_.use(next)),
                                 .guards = {terms_.test(kIn, {step, steps})},
                                 .chosen = {next},
                                 .label = Operation::kGuideOnly});
  }

  Model& model_;
  Terms terms_;
  Operation::Label label_;
  std::shared_ptr<guide::Recorder> states_;
  const Symbol* variable_;
};

}  // namespace

void add_guide(Model& model, const Source& source, ReadContext& context) {
  if (guide::is_older_dialect(source)) {
    Composer(model, std::make_unique<guide::States>(guide::read_script(source, model, context)),
             Operation::kEvent)
        .compose();
  } else {
    Composer(model, guide::read_csp_m(source, model, context), Operation::kCall).compose();
  }
}

}  // namespace statewave::b
