#include "host/explore/stepping/retrace.hpp"

#include <fmt/core.h>

#include <set>

#include "compiler/store/sorted.hpp"
#include "host/explore/pulse.hpp"

namespace statewave::explore {
namespace {

// What counts of a step besides its label.
struct Rigour {
  bool values = true;
  bool causes = true;
};

class Retracer {
 public:
  Retracer(Stepper& stepper, const Recording& recording, Rigour rigour,
           const std::function<void()>& poll)
      : stepper_(stepper), recording_(recording), rigour_(rigour), pulse_(poll) {}

  Replay run() {
    if (start() && take_steps(0, recording_.loop_start.value_or(recording_.steps.size())) &&
        repeat_loop()) {
      describe_end();
    }
    replay_.unknown_names.assign(unknown_names_.begin(), unknown_names_.end());
    return std::move(replay_);
  }

 private:
  using States = std::vector<Valuation>;

  static constexpr u32 kMostTurns = 1000;

  bool start() {
    for (const auto& [name, value] : stepper_.show(stepper_.initial_states().front())) {
      names_.intern(name);
    }
    for (const Valuation& state : stepper_.initial_states()) {
      pulse_.beat();
      if (!rigour_.values || !recording_.initial ||
          agrees(stepper_.show(state), *recording_.initial, state)) {
        states_.push_back(state);
      }
    }
    sort_and_drop_repeats(states_);
    return !states_.empty() || refuse("the model starts with " + mismatch_);
  }

  // Whether the state has the expected values, once the changes are made to those.
  bool agrees(Assignments expected, const Assignments& changes, const Valuation& state) {
    for (const auto& [name, value] : changes) {
      if (const std::optional<u32> place = names_.find(name)) {
        expected[*place].second = value;
      } else if (name != kTimeName) {
        unknown_names_.insert(name);
      }
    }
    const Assignments found = stepper_.show(state);
    const auto [ours, theirs] = std::ranges::mismatch(found, expected);
    if (ours != found.end() && mismatch_.empty()) {
      mismatch_ =
          fmt::format("{} = {}, where the trace has {}", ours->first, ours->second, theirs->second);
    }
    return ours == found.end();
  }

  void list(const Valuation& state, u32 only) {
    pulse_.beat();
    stepper_.list(state, choices_, only);
    if (choices_.obstacle && obstacle_.empty()) {
      obstacle_ = stepper_.describe_failure(*choices_.obstacle, state);
    }
  }

  // A trace that ends with a forbidden event gives no changes for that one.
  [[nodiscard]] bool may_be_forbidden(const Recording::Step& step) const {
    return &step == &recording_.steps.back() && !recording_.loop_start &&
           (!step.changes || step.changes->empty());
  }

  [[nodiscard]] const Assignments* changes_of(const Recording::Step& step) const {
    return rigour_.values && step.changes && !may_be_forbidden(step) ? &*step.changes : nullptr;
  }

  void add_targets(const Valuation& state, const Recording::Step& step, States& targets) {
    if (may_be_forbidden(step) && stepper_.faults_on(state, step.label)) targets.push_back(state);
    std::optional<u32> label = stepper_.find_label(step.label);
    list(state, label.value_or(kNone));
    if (!label) label = stepper_.find_label(step.label);
    const bool has_cause = rigour_.causes && !step.hides.empty();
    const std::optional<u32> cause = has_cause ? stepper_.find_label(step.hides) : std::nullopt;
    const Assignments* changes = changes_of(step);
    const Assignments before = changes != nullptr ? stepper_.show(state) : Assignments();
    for (const Choices::Move& move : choices_.moves) {
      if (move.label != label || (has_cause && move.cause != cause)) continue;
      Valuation target = state;
      choices_.apply(move, target);
      if (changes == nullptr || agrees(before, *changes, target)) {
        targets.push_back(std::move(target));
      }
    }
  }

  bool take_steps(u64 begin, u64 end) {
    for (u64 number = begin; number < end; ++number) {
      const Recording::Step& step = recording_.steps[number];
      States targets;
      mismatch_.clear();
      for (const Valuation& state : states_) add_targets(state, step, targets);
      if (targets.empty()) {
        replay_.refused = step.label;
        list_possible();
        return refuse(mismatch_.empty() ? "" : "it leads to " + mismatch_);
      }
      sort_and_drop_repeats(targets);
      states_ = std::move(targets);
      replay_.steps = std::max(replay_.steps, number + 1);
    }
    return true;
  }

  // Once some turns have led from a set of states to all of those again, turns can go on for ever.
  bool repeat_loop() {
    if (!recording_.loop_start) return true;
    std::vector<States> earlier;
    const auto is_back = [this](const States& set) { return std::ranges::includes(states_, set); };
    while (std::ranges::none_of(earlier, is_back)) {
      if (earlier.size() == kMostTurns) {
        obstacle_ = fmt::format("the loop has not come back after {} turns", kMostTurns);
        return refuse("");
      }
      earlier.push_back(states_);
      if (take_steps(*recording_.loop_start, recording_.steps.size())) continue;
      if (earlier.size() > 1) {
        replay_.detail = fmt::format("the loop breaks off in turn {}{}{}", earlier.size(),
                                     replay_.detail.empty() ? "" : ": ", replay_.detail);
      }
      return false;
    }
    return true;
  }

  void list_possible() {
    std::vector<u32> labels;
    for (const Valuation& state : states_) {
      list(state, kNone);
      for (const Choices::Move& move : choices_.moves) labels.push_back(move.label);
    }
    sort_and_drop_repeats(labels);
    for (const u32 label : labels) replay_.possible.push_back(stepper_.labels()[label]);
    std::ranges::sort(replay_.possible);
  }

  bool refuse(std::string detail) {
    replay_.verdict = obstacle_.empty() ? Verdict::kFail : Verdict::kIncomplete;
    replay_.detail = obstacle_.empty() ? std::move(detail) : obstacle_;
    return false;
  }

  void describe_end() {
    for (const Valuation& state : states_) {
      list(state, kNone);
      replay_.failed.insert(replay_.failed.end(), choices_.failed.begin(), choices_.failed.end());
      if (replay_.may_have_finished != true) {
        replay_.may_have_finished = stepper_.has_finished(state);
      }
    }
    sort_and_drop_repeats(replay_.failed);
  }

  Stepper& stepper_;
  const Recording& recording_;
  Rigour rigour_;
  Pulse pulse_;
  Names names_;  // Of the values that a state shows, in their order.
  States states_;
  Choices choices_;
  std::string mismatch_;
  std::string obstacle_;
  std::set<std::string> unknown_names_;
  Replay replay_;
};

}  // namespace

bool Recording::is_exact() const {
  return initial || loop_start ||
         std::ranges::any_of(steps, [](const Step& step) { return step.changes.has_value(); });
}

// Of two hidden events with one target, a process keeps either as the cause.
Replay retrace(Stepper& stepper, const Recording& recording, bool values_bind,
               const std::function<void()>& poll) {
  const auto attempt = [&](Rigour rigour) {
    return Retracer(stepper, recording, rigour, poll).run();
  };
  if (values_bind) return attempt({.causes = false});
  Replay replay;
  for (const Rigour rigour : {Rigour(), Rigour{false, true}, Rigour{false, false}}) {
    replay = attempt(rigour);
    if (replay.verdict == Verdict::kPass) break;
  }
  replay.unknown_names.clear();
  return replay;
}

}  // namespace statewave::explore
