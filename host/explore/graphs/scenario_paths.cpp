// Lists and counts the paths of the automaton that keep to the bound on loops.
#include <fmt/format.h>

#include "compiler/store/tuples.hpp"
#include "host/explore/graphs/scenario_automaton.hpp"

namespace statewave::explore {
namespace {

using Branch = ScenarioAutomaton::Branch;

// A path from the start, for a depth-first search.
class ScenarioPath {
 public:
  struct Visit {
    u32 point = 0;
    u32 missing = 0;
    u32 next_branch = 0;
  };

  explicit ScenarioPath(ScenarioAutomaton& automaton)
      : automaton_(automaton), visits_{{0, automaton.all_required()}}, times_{1} {}

  // Takes the next branch of the last point after which a scenario may have at most `most_events`.
  bool advance(u64 most_events) {
    Visit& last = visits_.back();
    const std::span<Branch> branches = automaton_.branches(last.point);
    const auto fits = [&](u32 least_after) {
      const u64 least = visits_.size() + u64{least_after};
      if (least_after == kNone) return false;
      if (least > most_events) least_left_out_ = std::min(least_left_out_, least);
      return least <= most_events;
    };
    while (last.next_branch < branches.size()) {
      automaton_.pulse().beat();
      Branch& branch = branches[last.next_branch++];
      if (!fits(branch.least_events)) continue;
      const Visit next{automaton_.follow(last.point, branch),
                       automaton_.missing_after(last.missing, branch.label)};
      times_.resize(automaton_.points());
      if (times_[next.point] > automaton_.selection().loops) continue;
      if (!fits(automaton_.least_events(next.point, next.missing))) continue;
      ++times_[next.point];
      visits_.push_back(next);
      labels_.push_back(branch.label);
      return true;
    }
    return false;
  }

  // False at the start.
  bool retreat() {
    if (labels_.empty()) return false;
    --times_[visits_.back().point];
    visits_.pop_back();
    labels_.pop_back();
    return true;
  }

  [[nodiscard]] bool is_scenario() const {
    const Visit& last = visits_.back();
    return !labels_.empty() && automaton_.least_events(last.point, last.missing) == 0;
  }

  // Whether enough events are left for the bound on loops to rule out a scenario at that point.
  [[nodiscard]] bool may_run_out(u32 point) const {
    const Selection& selection = automaton_.selection();
    const u64 returns = u64{selection.loops} + 2 - times_[point];
    return labels_.size() + returns + automaton_.least_events(point, 0) <= selection.most_events;
  }

  [[nodiscard]] const std::vector<Visit>& visits() const { return visits_; }
  [[nodiscard]] const std::vector<u32>& labels() const { return labels_; }

  // No scenario that was left out for its length is shorter.
  [[nodiscard]] u64 least_left_out() const { return least_left_out_; }

 private:
  ScenarioAutomaton& automaton_;
  std::vector<Visit> visits_;
  std::vector<u32> labels_;
  std::vector<u32> times_;  // By point.
  u64 least_left_out_ = ~u64{0};
};

void add_digits(std::vector<u32>& sum, std::span<const u32> more) {
  constexpr u32 kBase = 1'000'000'000;
  u32 carry = 0;
  for (std::size_t i = 0; i < more.size() || carry != 0; ++i) {
    if (i == sum.size()) sum.push_back(0);
    sum[i] += carry + (i < more.size() ? more[i] : 0);
    carry = sum[i] / kBase;
    sum[i] %= kBase;
  }
}

// All that decides how a path can go on. False if that is too much to be worth remembering.
bool describe_future(const ScenarioAutomaton& automaton, const ScenarioPath& path,
                     std::vector<u32>& key) {
  constexpr std::ptrdiff_t kLongestPast = 128;
  const auto& visits = path.visits();
  const u32 stage = automaton.stage(visits.back().point);
  const bool bounds_loops = automaton.selection().loops < automaton.selection().most_events;
  key.assign(1, visits.back().point);
  for (auto visit = visits.rbegin() + 1;
       bounds_loops && visit != visits.rend() && automaton.stage(visit->point) == stage; ++visit) {
    if (visit - visits.rbegin() == kLongestPast) return false;
    if (path.may_run_out(visit->point)) key.push_back(visit->point);
  }
  std::sort(key.begin() + 1, key.end());
  key.push_back(visits.back().missing);
  if (automaton.selection().most_events != Selection().most_events) {
    key.push_back(static_cast<u32>(visits.size()));
  }
  return true;
}

}  // namespace

// Iterative deepening, which needs no more memory than one path.
void list_scenarios(ScenarioAutomaton& automaton,
                    const std::function<bool(std::span<const u32>)>& see) {
  for (u64 length = 1; length <= automaton.selection().most_events;) {
    ScenarioPath path(automaton);
    do {
      while (path.advance(length)) {
        if (path.labels().size() == length && path.is_scenario() && !see(path.labels())) return;
      }
    } while (path.retreat());
    length = path.least_left_out();
  }
}

void Tally::count(ScenarioAutomaton& automaton, u64 memo_bytes) {
  Tuples futures;
  Tuples numbers;
  std::vector<u32> number_of_future;
  std::vector<u32> key;
  ScenarioPath path(automaton);
  sums_.assign(1, {});
  for (;;) {
    const std::size_t last = path.labels().size();
    if (path.advance(automaton.selection().most_events)) {
      const std::optional<u32> known =
          describe_future(automaton, path, key) ? futures.find(key) : std::nullopt;
      if (known) {
        add_digits(sums_[last], numbers[number_of_future[*known]]);
        path.retreat();
      } else {
        if (sums_.size() == last + 1) sums_.emplace_back();
        sums_[last + 1].assign(path.is_scenario() ? 1 : 0, 1);
      }
      continue;
    }
    if (last == 0) break;
    if (futures.bytes() + numbers.bytes() < memo_bytes && describe_future(automaton, path, key) &&
        futures.insert(key).second) {
      number_of_future.push_back(numbers.intern(sums_[last]));
    }
    add_digits(sums_[last - 1], sums_[last]);
    sums_[last].clear();
    path.retreat();
  }
}

std::string Tally::decimal() const {
  std::vector<u32> total;
  for (const std::vector<u32>& sum : sums_) add_digits(total, sum);
  if (total.empty()) return "0";
  return fmt::format("{}{:09}", total.back(), fmt::join(total.rbegin() + 1, total.rend(), ""));
}

}  // namespace statewave::explore
