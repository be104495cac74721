// Steps through a model by asking its evaluator.
#include "host/explore/stepping/stepper.hpp"

namespace statewave::explore {
namespace {

class EvaluatorStepper final : public Stepper {
 public:
  EvaluatorStepper(Network network, bool may_hide, std::function<void()> poll)
      : Stepper(std::move(network.initial_states), std::move(network.checks)),
        evaluator_(std::move(network.evaluator)),
        session_(evaluator_->open(std::move(poll))) {
    if (may_hide) set_hidden(network.hidden_label);
  }

  Assignments show(const Valuation& state) override { return evaluator_->show(state); }

  std::string describe_failure(u32 check, const Valuation& state) override {
    return session_->describe_failure(check, state);
  }

  bool faults_on(const Valuation& state, std::string_view event) override {
    return std::ranges::any_of(session_->faulting_steps(state), [&](const FaultingStep& step) {
      return event_key(step.label) == event_key(event);
    });
  }

  std::optional<bool> has_finished(const Valuation& /*state*/) override { return std::nullopt; }

 private:
  // No two rules share a visible label, so one that has turned up needs only its own.
  bool add_moves(const Valuation& state, u32 only, Choices& choices) override {
    if (only != kNone && only != hidden()) return run_rule(rule_of_[only], state, only, choices);
    bool blocks = false;
    for (u32 rule = 0; rule + 1 < evaluator_->chains().size(); ++rule) {
      blocks |= run_rule(rule, state, only, choices);
    }
    return blocks;
  }

  // Whether a fault kept a transition from happening.
  bool run_rule(u32 rule, const Valuation& state, u32 only, Choices& choices) {
    bool blocks = false;
    u32 table = evaluator_->chains()[rule];
    do {
      answer_.clear();
      session_->evaluate(table++, state, answer_);
      blocks |= answer_.blocks;
      for (const u32 check : answer_.faults) {
        if (checks()[check].trigger == Check::kGivesUp) {
          choices.obstacle = check;
        } else if (only == kNone) {
          choices.failed.push_back(check);
        }
      }
    } while (answer_.passes);
    for (const Answer::Move& move : answer_.moves) {
      const u32 label = own_label(move.label, rule);
      if (only != kNone && label != only) continue;
      const u64 first = choices.writes.size();
      choices.writes.insert(choices.writes.end(), answer_.writes.begin() + move.first_write,
                            answer_.writes.begin() + move.end_write);
      choices.moves.push_back({label, kNone, first, choices.writes.size()});
    }
    return blocks;
  }

  u32 own_label(u32 label, u32 rule) {
    if (label >= own_labels_.size()) own_labels_.resize(label + 1, kNone);
    if (own_labels_[label] == kNone) {
      own_labels_[label] = number_label(evaluator_->show_label(label));
      rule_of_.resize(labels().size(), rule);
    }
    return own_labels_[label];
  }

  std::shared_ptr<Evaluator> evaluator_;
  std::unique_ptr<Evaluator::Session> session_;
  Answer answer_;
  std::vector<u32> own_labels_;  // By the evaluator's numbers.
  std::vector<u32> rule_of_;     // By label.
};

}  // namespace

std::unique_ptr<Stepper> step_evaluator(Network network, bool may_hide,
                                        std::function<void()> poll) {
  return std::make_unique<EvaluatorStepper>(std::move(network), may_hide, std::move(poll));
}

}  // namespace statewave::explore
