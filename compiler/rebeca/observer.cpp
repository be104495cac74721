// The predicates of temporal properties, as expressions in the scope of a property file.
#include <algorithm>

#include "compiler/rebeca/coder.hpp"
#include "compiler/rebeca/evaluator.hpp"

namespace statewave::rebeca {
namespace {

class ActorObserver final : public Observer {
 public:
  ActorObserver(std::shared_ptr<CompiledModel> model, ReadContext& context)
      : model_(std::move(model)),
        program_(model_->program),
        bench_{program_, context},
        view_(*model_->store),
        machine_(program_, &view_, [] {}) {}

  Predicate compile(const std::string& predicate) override try {
    const Query query =
        Coder(bench_, Coder::kProperty)
            .compile_query(parse_expression(program_.sources.emplace_back("predicate", predicate)));
    if (!query.type.is_boolean())
      throw BadFormula("expected a condition, but this is of type " +
                       program_.show_type(query.type));
    const std::vector<u32>& slot_of = model_->store->slot_of_cell;
    std::set<u32> slots;
    for (const auto& [first, end] : query.ranges)
      slots.insert(slot_of.begin() + first, slot_of.begin() + end);
    return {{slots.begin(), slots.end()}, [this, query](const Valuation& state) {
              view_.enter(state);
              if (machine_.run(query) != Machine::kDone)
                throw BadFormula(machine_.describe_trouble());
              return machine_.result().front() != 0;
            }};
  } catch (const InputError& error) {
    throw BadFormula(error.what());
  }

  std::vector<std::string> list_members(const std::string& set,
                                        std::span<const Valuation> /*states*/) override {
    const auto found = program_.class_numbers.find(set);
    if (found == program_.class_numbers.end())
      throw BadFormula("a set is here the name of a class; or list the values, as in (1, 2, 3)");
    std::vector<std::string> names;
    for (const Rebec& rebec : program_.rebecs) {
      if (program_.is_a(rebec.of_class, found->second)) names.emplace_back(rebec.name);
    }
    return names;
  }

  [[nodiscard]] bool is_value(std::string_view name) const override {
    return program_.rebec_numbers.contains(name);
  }

  [[nodiscard]] bool has_actors() const override { return true; }

 private:
  std::shared_ptr<CompiledModel> model_;
  Program& program_;
  Workbench bench_;
  StateView view_;
  Machine machine_;
};

}  // namespace

std::shared_ptr<Observer> make_observer(std::shared_ptr<CompiledModel> model,
                                        ReadContext& context) {
  return std::make_shared<ActorObserver>(std::move(model), context);
}

}  // namespace statewave::rebeca
