#include "host/search/scout.hpp"

#include <algorithm>
#include <random>

#include "host/search/trace.hpp"

namespace statewave {
namespace {

class Scout {
 public:
  Scout(const Network& network, Evaluator::Session& session,
        const std::function<bool(u32)>& is_wanted)
      : network_(network),
        evaluator_(*network.evaluator),
        session_(session),
        is_wanted_(is_wanted) {}

  std::optional<Scouted> run(const std::function<void()>& poll) {
    std::vector<Valuation> best;
    u32 best_check = 0;
    for (std::size_t longest = kLongestWalk; rows_ < kMostRows && longest != 0;) {
      std::vector<Valuation> path{network_.initial_states.front()};
      std::optional<u32> check;
      for (;; path.push_back(choose())) {
        poll();
        check = expand(path.back());
        if (check || moves_.empty() || path.size() == longest || rows_ >= kMostRows) break;
      }
      if (!check) continue;
      longest = path.size() - 1;
      best = std::move(path);
      best_check = *check;
    }
    if (best.empty()) return std::nullopt;
    Counterexample example =
        explain_backwards(network_, session_, best_check, best.size() - 1, best.back(),
                          [&](std::size_t place, const Valuation&) { return best[place]; });
    example.is_scouted = true;
    return Scouted{best_check, std::move(example)};
  }

 private:
  static constexpr u64 kMostRows = 1 << 20;
  static constexpr std::size_t kLongestWalk = 2000;

  // Lists the rules that move, and returns the least wanted check that the state fails.
  std::optional<u32> expand(const Valuation& state) {
    std::vector<u32> failed;
    bool blocks = false;
    state_ = state;
    moves_.clear();
    for (std::size_t rule = 0; rule + 1 < evaluator_.chains().size(); ++rule) {
      u32 table = evaluator_.chains()[rule];
      do {
        answer_.clear();
        session_.evaluate(table++, state, answer_);
        ++rows_;
        blocks |= answer_.blocks;
        failed.insert(failed.end(), answer_.faults.begin(), answer_.faults.end());
      } while (answer_.passes);
      if (!answer_.moves.empty()) moves_.push_back(answer_);
    }
    const auto stuck = std::ranges::find(network_.checks, Check::kStuck, &Check::trigger);
    if (moves_.empty() && !blocks && stuck != network_.checks.end())
      failed.push_back(static_cast<u32>(stuck - network_.checks.begin()));
    // A step that never ends has cost as much as a whole budget of rows.
    if (std::ranges::any_of(failed, [this](u32 check) {
          return network_.checks[check].trigger == Check::kGivesUp;
        })) {
      rows_ = kMostRows;
    }
    std::erase_if(failed, std::not_fn(is_wanted_));
    return failed.empty() ? std::nullopt : std::optional(std::ranges::min(failed));
  }

  // Races have ordered the moves of an answer, so the choice is among their sorted targets.
  Valuation choose() {
    const Answer& answer = moves_[dice_() % moves_.size()];
    std::vector<Valuation> targets(answer.moves.size(), state_);
    for (std::size_t i = 0; i < targets.size(); ++i) {
      for (u32 write = answer.moves[i].first_write; write < answer.moves[i].end_write; ++write)
        targets[i][answer.writes[write].slot] = answer.writes[write].value;
    }
    rows_ += targets.size();
    std::ranges::sort(targets, std::bind_front(&Evaluator::less, &evaluator_));
    return std::move(targets[dice_() % targets.size()]);
  }

  const Network& network_;
  const Evaluator& evaluator_;
  Evaluator::Session& session_;
  const std::function<bool(u32)>& is_wanted_;
  std::mt19937_64 dice_;
  u64 rows_ = 0;
  Valuation state_;
  Answer answer_;
  std::vector<Answer> moves_;
};

}  // namespace

std::optional<Scouted> scout(const Network& network, Evaluator::Session& session,
                             const std::function<bool(u32)>& is_wanted,
                             const std::function<void()>& poll) {
  return Scout(network, session, is_wanted).run(poll);
}

}  // namespace statewave
