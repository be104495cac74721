#include <fmt/core.h>

#include <algorithm>

#include "compiler/logic/watcher.hpp"
#include "compiler/syntax/lexer.hpp"
#include "host/logic/finder.hpp"
#include "host/logic/instances.hpp"
#include "host/logic/judge.hpp"

namespace statewave::logic {
namespace {

class WatcherProduct final : public LetterProduct {
 public:
  WatcherProduct(World& world, Watcher& watcher, Alphabet alphabet)
      : LetterProduct(world, std::move(alphabet)), watcher_(watcher), loan_(world.allowance()) {}

 private:
  const std::vector<u32>& after_state(Situation situation) {
    loan_.raise_to(watcher_.bytes());
    return watcher_.after(situation.mode, {Watcher::Letter::kState, situation.state_bits});
  }

  bool is_goal(Situation situation, bool is_end) override {
    return std::ranges::any_of(after_state(situation), [&](u32 mode) {
      return watcher_.has_found(mode) || (is_end && watcher_.is_waiting(mode));
    });
  }

  std::vector<Step> find_steps(Situation situation, u64 event_bits, bool is_hidden) override {
    const Watcher::Letter letter{is_hidden ? Watcher::Letter::kHidden : Watcher::Letter::kEvent,
                                 event_bits};
    std::set<u32> modes;
    for (const u32 mode : after_state(situation)) {
      for (const u32 next : watcher_.after(mode, letter)) modes.insert(next);
    }
    std::vector<Step> found;
    found.reserve(modes.size());
    for (const u32 mode : modes) found.push_back({mode, watcher_.is_waiting(mode) ? 0U : 1U});
    return found;
  }

  Watcher& watcher_;
  Loan loan_;
};

class PatternJudge {
 public:
  PatternJudge(World& world, const Pattern& pattern)
      : world_(world),
        pattern_(pattern),
        shape_(pattern.shape),
        instances_(world, pattern),
        watcher_(shape_) {}

  Judgement run() {
    const std::vector<Binding> ranges = instances_.of_ranges();
    if (ranges.empty()) return vacuous("'for each' has no values");
    if (shape_.body == Pattern::kSometimes) return find_witnesses(ranges);
    std::vector<Binding> all;
    for (const Binding& range : ranges)
      std::ranges::move(instances_.complete(range), std::back_inserter(all));
    if (std::optional<Found> found = find_shortest(all)) {
      std::string detail = describe(found->run) + with(found->binding);
      return {false, std::move(found->run), std::move(detail)};
    }
    return check_trigger(all);
  }

 private:
  struct Found {
    Run run;
    Binding binding;
  };

  std::optional<Found> find_shortest(const std::vector<Binding>& bindings) {
    std::optional<Found> best;
    Quest quest{Watcher::kStart, {.to_actions = world_.specification().is_fair()}};
    for (const Binding& binding : bindings) {
      std::optional<Alphabet> alphabet = instances_.alphabet_for(binding);
      if (!alphabet) continue;
      const Loan loan(world_.allowance(), world_.bytes_of_set());
      Truth lost;
      if (shape_.body >= Pattern::kStaysReachable) {
        lost.holds = where_lost(*alphabet);
        alphabet->tests.push_back({Watcher::kIsLost, &lost});
      }
      WatcherProduct product(world_, watcher_, std::move(*alphabet));
      std::optional<Run> run = find_run(world_, product, quest);
      if (!run || run->labels.size() >= quest.shorter_than) continue;
      quest.shorter_than = run->labels.size();
      best = {std::move(*run), binding};
    }
    return best;
  }

  Bits where_lost(const Alphabet& alphabet) {
    Watcher seeker(
        {.body = Pattern::kSometimes, .subject = shape_.object, .closing = shape_.closing});
    WatcherProduct product(world_, seeker, alphabet);
    Bits states = find_all(world_, product, Watcher::kStart);
    states.flip_all();
    return states;
  }

  // The variables of "for each" need a run for every value, and the others for some.
  Judgement find_witnesses(const std::vector<Binding>& ranges) {
    Judgement judgement;
    for (const Binding& range : ranges) {
      std::optional<Found> found = find_shortest(instances_.complete(range));
      const std::string subject = in_quotes(shape_.subject.place.text());
      if (!found)
        return {false,
                {},
                fmt::format("no run has {}{}{}", subject, has_scope() ? " in this scope" : "",
                            with(range))};
      if (!judgement.run)
        judgement = {true, std::move(found->run), subject + " has happened" + with(found->binding)};
    }
    return judgement;
  }

  [[nodiscard]] bool has_scope() const { return !shape_.opening.empty() || shape_.must_close; }

  Judgement check_trigger(const std::vector<Binding>& bindings) {
    Pattern::Shape shape = shape_;
    shape.body = Pattern::kNever;
    shape.object = {};
    if (shape_.body == Pattern::kNever) shape.subject = {};
    if (!has_scope() && shape.subject.empty()) return {};
    Watcher watcher(shape);
    for (const Binding& binding : bindings) {
      std::optional<Alphabet> alphabet = instances_.alphabet_for(binding);
      if (!alphabet) continue;
      WatcherProduct product(world_, watcher, std::move(*alphabet));
      if (find_run(world_, product, {Watcher::kStart})) return {};
    }
    if (!shape.subject.empty()) {
      return vacuous(in_quotes(shape.subject.place.text()) + " never happens" +
                     (has_scope() ? " in its scope" : ""));
    }
    return vacuous(shape.must_close ? "no run has the whole of its scope"
                                    : in_quotes(shape.opening.place.text()) + " never happens");
  }

  [[nodiscard]] Judgement vacuous(const std::string& reason) const {
    world_.specification().warn(pattern_.place, "this property holds only because " + reason);
    return {.is_vacuous = true};
  }

  [[nodiscard]] std::string describe(const Run& run) const {
    const std::string subject =
        shape_.subject.empty() ? "" : in_quotes(shape_.subject.place.text());
    const std::string object = shape_.object.empty() ? "" : in_quotes(shape_.object.place.text());
    const std::string since = subject.empty() ? "" : " after " + subject;
    if (run.loop_start) {
      return fmt::format("{}, so {} never comes{}",
                         describe_loop(run, world_.specification().is_fair()), object, since);
    }
    const bool has_ended = world_.graph().from(run.states.back()).empty();
    switch (shape_.body) {
      case Pattern::kLeadsTo:
        return fmt::format("{}, and {} has not come{}",
                           has_ended ? "nothing can happen" : "the scope is over", object, since);
      case Pattern::kRightAfter:
        return fmt::format("{} has not come right after {}", object, subject);
      case Pattern::kNeedsEarlier:
        return fmt::format("{} has happened with no {} before it", subject, object);
      case Pattern::kOnlyRightAfter:
        return fmt::format("{} has happened, and not right after {}", subject, object);
      case Pattern::kNever:
        return shape_.is_always ? subject + " has not held" : subject + " has happened";
      default:
        return object + " can no longer be reached";
    }
  }

  static std::string with(const Binding& binding) {
    std::string text;
    for (const auto& [name, value] : binding)
      text += fmt::format("{}{} = {}", text.empty() ? ", with " : ", ", name, value);
    return text;
  }

  World& world_;
  const Pattern& pattern_;
  const Pattern::Shape& shape_;
  Instances instances_;
  Watcher watcher_;
};

}  // namespace

Judgement judge(World& world, const Pattern& pattern) {
  return PatternJudge(world, pattern).run();
}

}  // namespace statewave::logic
