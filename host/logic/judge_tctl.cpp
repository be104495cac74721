#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "host/logic/judge.hpp"
#include "host/logic/timed_until.hpp"

namespace statewave::logic {
namespace {

class TctlJudge {
 public:
  TctlJudge(World& world, const Tctl& tctl)
      : world_(world),
        terms_(tctl.terms),
        timed_(world, tctl.time_event),
        loan_(world.allowance(), (terms_.size() + 1) * world.bytes_of_set()),
        everywhere_(world.graph().states(), true) {}

  Judgement run() {
    for (const Term& term : terms_) sets_.push_back(solve(term));
    const std::vector<u32>& initial = world_.initial_states();
    const auto bad = std::ranges::find_if(initial, [&](u32 state) { return !sets_.back()[state]; });
    if (bad == initial.end()) return {};
    run_.states = {*bad};
    std::string detail = explain(static_cast<u32>(terms_.size() - 1));
    return {false, std::move(run_), std::move(detail)};
  }

 private:
  using Term = Tctl::Term;
  using Time = TimedUntil::Time;

  // A run that waits out a long bound is not shown.
  static constexpr std::size_t kLongestWait = 100'000;

  [[nodiscard]] TimedUntil until_of(const Term& term) const {
    const Bits& before = term.operands.size() == 2 ? sets_[term.operands.front()] : everywhere_;
    return {timed_, term, before, sets_[term.operands.back()]};
  }

  Bits solve(const Term& term) {
    if (term.kind == Term::kPredicate) {
      const Place& place = term.place;
      const Truth& truth = world_.where(
          std::string(place.source->text().substr(place.begin, place.end - place.begin)), place);
      if (!truth.is_undefined.words.empty()) place.fail(truth.trouble);
      return truth.holds;
    }
    if (term.kind == Term::kNot || term.kind == Term::kAnd) {
      Bits all = everywhere_;
      for (const u32 operand : term.operands) {
        std::ranges::transform(all.words, sets_[operand].words, all.words.begin(), std::bit_and());
      }
      if (term.kind == Term::kNot) all.flip_all();
      return all;
    }
    const TimedUntil until = until_of(term);
    return world_.select([&](u32 state) { return until.holds(state, term.bound.time); });
  }

  [[nodiscard]] bool holds_here(u32 term) const { return sets_[term][run_.states.back()]; }

  // Whether one run can show why the term has its value at the end of the run.
  [[nodiscard]] bool can_be_shown(u32 number) const {
    const Term& term = terms_[number];
    if (term.kind == Term::kPredicate) return false;
    if (term.kind == Term::kNot || term.kind == Term::kAnd) return cause_of(number).has_value();
    return holds_here(number) == (term.kind == Term::kSomeUntil);
  }

  [[nodiscard]] std::optional<u32> cause_of(u32 number) const {
    for (const u32 operand : terms_[number].operands) {
      const bool decides =
          terms_[number].kind == Term::kNot || holds_here(operand) == holds_here(number);
      if (decides && can_be_shown(operand)) return operand;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::string describe(u32 number) const {
    return fmt::format("'{}' is {}", terms_[number].place.text(), holds_here(number));
  }

  // Lengthens the run as far as one run explains the term. A term that stands for the same text as
  // its operand was made by the reader, and the user knows only the outer one.
  std::string explain(u32 number, std::string said = "") {
    const Term& term = terms_[number];
    if (said.empty()) said = describe(number);
    if (!can_be_shown(number)) return said;
    const auto go_on = [&](u32 operand) {
      const Place& inner = terms_[operand].place;
      const bool is_same = inner.begin == term.place.begin && inner.end == term.place.end;
      return explain(operand, is_same ? said : "");
    };
    if (term.kind == Term::kNot || term.kind == Term::kAnd)
      return go_on(cause_of(number).value_or(0));
    const std::size_t start = run_.labels.size();
    const std::string where = start == 0 ? "at the start" : fmt::format("after step {}", start);
    if (term.kind == Term::kEveryUntil) {
      const std::string reason = follow_failure(term);
      return reason.empty() ? said : fmt::format("{}, so {} {}", reason, said, where);
    }
    if (!follow_success(term)) return said;
    u32 goal = term.operands.back();
    const Place& inner = terms_[goal].place;
    if (inner.begin == term.place.begin && inner.end == term.place.end)
      goal = terms_[goal].operands.front();
    return explain(goal);
  }

  // By a shortest path. False if that is too long to find.
  bool follow_success(const Term& term) {
    struct Visit {
      u32 state;
      Time left;
      std::size_t parent;
      u32 label;
    };
    constexpr u64 kBytesPerVisit = 112;
    const TimedUntil until = until_of(term);
    Loan loan(world_.allowance());
    std::vector<Visit> visits{{run_.states.back(), term.bound.time, 0, 0}};
    std::set<std::pair<u32, Time>> seen;
    std::size_t last = 0;
    for (; !until.is_met(visits[last].state, visits[last].left); ++last) {
      world_.tick();
      if (visits.size() > 4 * u64{world_.graph().states()} + kLongestWait) return false;
      loan.raise_to(visits.size() * kBytesPerVisit);
      for (const Graph::Edge edge : world_.graph().from(visits[last].state)) {
        const Time left = until.left_after(edge, visits[last].left);
        if (until.holds(edge.target, left) && seen.emplace(edge.target, left).second)
          visits.push_back({edge.target, left, last, edge.label});
      }
    }
    std::vector<std::size_t> path;
    for (; last != 0; last = visits[last].parent) path.push_back(last);
    for (std::size_t i = path.size(); i-- > 0;)
      take({visits[path[i]].label, visits[path[i]].state});
    return true;
  }

  // Goes on by the first edge after which it still fails, and says how that ends.
  std::string follow_failure(const Term& term) {
    const TimedUntil until = until_of(term);
    const std::size_t start = run_.labels.size();
    std::map<std::pair<u32, Time>, std::size_t> places;
    for (Time left = term.bound.time; run_.labels.size() - start < kLongestWait;) {
      const u32 state = run_.states.back();
      if (until.is_lost(state, left)) {
        if (left < 0 && term.bound.kind != Tctl::Bound::kAtLeast) return "the time is up";
        if (world_.graph().from(state).empty()) return "nothing can happen";
        return describe(term.operands.front());
      }
      // Under a bound from above no goal lies on the way, so any loop will do.
      const Time key = term.bound.kind == Tctl::Bound::kAtMost ? 0 : left;
      const auto [earlier, is_new] = places.try_emplace({state, key}, run_.labels.size());
      if (!is_new) {
        run_.loop_start = earlier->second;
        return describe_loop(run_, false);
      }
      const Graph::Edge edge =
          *std::ranges::find_if(world_.graph().from(state), [&](Graph::Edge next) {
            return !until.holds(next.target, until.left_after(next, left));
          });
      left = until.left_after(edge, left);
      take(edge);
    }
    run_.labels.resize(start);
    run_.states.resize(start + 1);
    return "";
  }

  void take(Graph::Edge edge) {
    run_.labels.push_back(edge.label);
    run_.states.push_back(edge.target);
  }

  World& world_;
  const std::vector<Term>& terms_;
  TimedGraph timed_;
  Loan loan_;
  Bits everywhere_;
  std::vector<Bits> sets_;  // By term.
  Run run_;
};

}  // namespace

Judgement judge(World& world, const Tctl& tctl) {
  return TctlJudge(world, tctl).run();
}

}  // namespace statewave::logic
