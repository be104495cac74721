// Steps through a model with safety formulas beside it. A last slot numbers the set of states that
// their monitor may be in, so no walk misses a violation by a wrong guess.
#include "host/explore/stepping/watched_stepper.hpp"

#include "compiler/logic/monitor.hpp"
#include "compiler/store/sorted.hpp"
#include "compiler/store/tuples.hpp"

namespace statewave::explore {
namespace {

std::vector<const logic::Mcl*> formulas_of(const logic::Specification& specification) {
  std::vector<const logic::Mcl*> formulas;
  for (const logic::Property& property : specification.properties()) {
    formulas.push_back(std::get_if<logic::Mcl>(&property.formula));
  }
  return formulas;
}

std::vector<Valuation> with_first_set(std::vector<Valuation> states) {
  for (Valuation& state : states) state.push_back(0);
  return states;
}

std::vector<Check> with_formulas(std::vector<Check> checks, const logic::Specification& given) {
  for (const logic::Property& property : given.properties()) {
    checks.push_back({property.name, property.kind()});
  }
  return checks;
}

class WatchedStepper final : public Stepper {
 public:
  WatchedStepper(std::unique_ptr<Stepper> model, const logic::Specification& specification)
      : Stepper(with_first_set(model->initial_states()),
                with_formulas(model->checks(), specification)),
        model_(std::move(model)),
        monitor_(
            formulas_of(specification),
            {.hidden_label = model_->hidden() == kNone ? "" : model_->labels()[model_->hidden()]}) {
    sets_.intern(monitor_.initial_states());
    learn_labels();
    if (model_->hidden() != kNone) set_hidden(model_->labels()[model_->hidden()]);
  }

  Assignments show(const Valuation& state) override { return model_->show(own(state)); }

  std::string describe_failure(u32 check, const Valuation& state) override {
    return check < model_->checks().size() ? model_->describe_failure(check, own(state))
                                           : logic::Monitor::kDetail;
  }

  std::optional<bool> has_finished(const Valuation& state) override {
    return model_->has_finished(own(state));
  }

 private:
  const Valuation& own(const Valuation& state) {
    own_.assign(state.begin(), state.end() - 1);
    return own_;
  }

  void learn_labels() {
    for (u32 label = labels().size(); label < model_->labels().size(); ++label) {
      number_label(model_->labels()[label]);
    }
  }

  u32 after(u32 set, u32 label) {
    const auto [edge, is_new] = edges_.insert(std::array{set, label});
    if (!is_new) return targets_[edge];
    const logic::Monitor::Letter letter = monitor_.letter_of(labels()[label]);
    std::vector<u32> states;
    for (const u32 state : sets_[set]) {
      std::ranges::copy(monitor_.after(state, letter), std::back_inserter(states));
    }
    sort_and_drop_repeats(states);
    return targets_.emplace_back(sets_.intern(states));
  }

  // The model has told of its own deadlock.
  bool add_moves(const Valuation& state, u32 only, Choices& choices) override {
    model_->list(own(state), choices, only);
    learn_labels();
    for (Choices::Move& move : choices.moves) {
      const u64 first = std::exchange(move.first_write, choices.writes.size());
      for (u64 i = first; i < move.end_write; ++i) choices.writes.push_back(choices.writes[i]);
      choices.writes.push_back({static_cast<u32>(own_.size()), after(state.back(), move.label)});
      move.end_write = choices.writes.size();
    }
    if (only != kNone) return true;
    for (const u32 watching : sets_[state.back()]) {
      for (const u32 formula : monitor_.broken_formulas(watching)) {
        choices.failed.push_back(static_cast<u32>(model_->checks().size()) + formula);
      }
    }
    return true;
  }

  std::unique_ptr<Stepper> model_;
  logic::Monitor monitor_;
  Tuples sets_;
  Tuples edges_;              // A set and a label.
  std::vector<u32> targets_;  // Of the edges.
  Valuation own_;
};

}  // namespace

bool can_watch(const logic::Specification& specification) {
  const std::vector<const logic::Mcl*> formulas = formulas_of(specification);
  return std::ranges::count(formulas, nullptr) == 0 && logic::Monitor::can_watch(formulas);
}

std::unique_ptr<Stepper> watch(std::unique_ptr<Stepper> model,
                               const logic::Specification& specification) {
  return std::make_unique<WatchedStepper>(std::move(model), specification);
}

}  // namespace statewave::explore
