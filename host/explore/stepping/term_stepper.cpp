// Steps through a process by its terms, which serves where no table could hold it.
#include "host/explore/stepping/stepper.hpp"

namespace statewave::explore {
namespace {

class TermStepper final : public Stepper {
 public:
  TermStepper(std::shared_ptr<process::Terms> terms, process::Term start)
      : Stepper({Valuation{start}}, {{"no deadlock", "deadlock", Check::kStuck}}),
        terms_(std::move(terms)) {
    set_hidden(terms_->show_event(process::kTau));
  }

  Assignments show(const Valuation& state) override {
    return {{"(process)", terms_->show(state[0])}};
  }

  std::string describe_failure(u32 /*check*/, const Valuation& /*state*/) override {
    return "nothing can happen";
  }

  std::optional<bool> has_finished(const Valuation& state) override {
    return state[0] == process::Terms::kDone;
  }

 private:
  bool add_moves(const Valuation& state, u32 only, Choices& choices) override {
    for (const process::Step& step : terms_->steps(state[0])) {
      const u32 label = label_of(step.event);
      if (only != kNone && label != only) continue;
      const u32 cause = step.cause == process::kTau ? kNone : label_of(step.cause);
      choices.moves.push_back({label, cause, choices.writes.size(), choices.writes.size() + 1});
      choices.writes.push_back({0, step.target});
    }
    return state[0] == process::Terms::kDone;
  }

  u32 label_of(process::Event event) {
    if (event >= labels_of_events_.size()) labels_of_events_.resize(event + 1, kNone);
    u32& label = labels_of_events_[event];
    if (label == kNone) label = number_label(terms_->show_event(event));
    return label;
  }

  std::shared_ptr<process::Terms> terms_;
  std::vector<u32> labels_of_events_;
};

}  // namespace

std::unique_ptr<Stepper> step_terms(std::shared_ptr<process::Terms> terms, process::Term start) {
  return std::make_unique<TermStepper>(std::move(terms), start);
}

}  // namespace statewave::explore
