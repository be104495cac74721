// Joins a monitor to a network's tables, or to its evaluator.
#include <algorithm>
#include <set>
#include <utility>

#include "compiler/logic/monitor.hpp"

namespace statewave::logic {
namespace {

// The monitor has the last slot, the last checks, and a last rule that holds its faults.
class MonitoredEvaluator final : public Evaluator {
 public:
  MonitoredEvaluator(const Network& network, std::shared_ptr<const Monitor> monitor)
      : inner_(network.evaluator),
        monitor_(std::move(monitor)),
        slot_(static_cast<u32>(network.slots.size())),
        first_check_(static_cast<u32>(network.checks.size())),
        chains_(inner_->chains()) {
    chains_.push_back(chains_.back() + 1);
  }

  [[nodiscard]] const std::vector<u32>& chains() const override { return chains_; }
  std::unique_ptr<Session> open(std::function<void()> poll) override {
    return std::make_unique<Follower>(*this, inner_->open(std::move(poll)));
  }
  [[nodiscard]] u32 count_values(u32 slot) const override {
    return slot == slot_ ? monitor_->size() : inner_->count_values(slot);
  }
  [[nodiscard]] bool less(const Valuation& left, const Valuation& right) const override {
    if (std::equal(left.begin(), left.end() - 1, right.begin())) return left.back() < right.back();
    return inner_->less(own(left), own(right));
  }
  [[nodiscard]] Assignments show(const Valuation& state) const override {
    return inner_->show(own(state));
  }
  [[nodiscard]] std::string show_label(u32 label) const override {
    return inner_->show_label(label);
  }
  [[nodiscard]] u64 bytes() const override { return inner_->bytes(); }
  [[nodiscard]] u32 count_labels() const override { return inner_->count_labels(); }
  [[nodiscard]] std::vector<std::string> fired() const override { return inner_->fired(); }
  [[nodiscard]] std::vector<std::string> never_fired() const override {
    return inner_->never_fired();
  }
  [[nodiscard]] Numbers save(Bookmark& bookmark) const override { return inner_->save(bookmark); }
  void restore(NumberReader& reader, Bookmark& bookmark) override {
    inner_->restore(reader, bookmark);
  }
  [[nodiscard]] std::optional<u64> start_time() const override { return inner_->start_time(); }
  std::vector<u32> finish() override { return inner_->finish(); }
  void add_warnings(ReadContext& context) const override { inner_->add_warnings(context); }

 private:
  static Valuation own(const Valuation& state) { return {state.begin(), state.end() - 1}; }

  class Follower final : public Session {
   public:
    Follower(const MonitoredEvaluator& owner, std::unique_ptr<Session> inner)
        : owner_(owner), monitor_(*owner.monitor_), inner_(std::move(inner)) {}

    void evaluate(u32 table, const Valuation& state, Answer& answer) override {
      if (table + 1 == owner_.chains_.back()) {
        answer.reads = {owner_.slot_};
        for (const u32 formula : monitor_.broken_formulas(state.back())) {
          answer.faults.push_back(owner_.first_check_ + formula);
        }
        return;
      }
      state_.assign(state.begin(), state.end() - 1);
      inner_->evaluate(table, state_, answer);
      if (!answer.moves.empty()) follow(state.back(), answer);
    }

    std::string label_between(const Valuation& source, const Valuation& target,
                              const LabelTest& accept) override {
      return inner_->label_between(own(source), own(target), [&](const std::string& label) {
        const std::vector<u32> next = monitor_.after(source.back(), monitor_.letter_of(label));
        return std::ranges::count(next, target.back()) != 0 && (!accept || accept(label));
      });
    }

    std::string describe_failure(u32 check, const Valuation& state) override {
      return check < owner_.first_check_ ? inner_->describe_failure(check, own(state))
                                         : Monitor::kDetail;
    }

    std::vector<FaultingStep> faulting_steps(const Valuation& state) override {
      return inner_->faulting_steps(own(state));
    }

    u64 time_between(const Valuation& source, const Valuation& target,
                     const std::string& label) override {
      return inner_->time_between(own(source), own(target), label);
    }

   private:
    void follow(u32 from, Answer& answer) {
      answer.reads.push_back(owner_.slot_);
      const std::vector<SlotValue> writes = std::exchange(answer.writes, {});
      for (const Answer::Move& move : std::exchange(answer.moves, {})) {
        for (const u32 to : monitor_.after(from, letter_of(move.label))) {
          const auto first = static_cast<u32>(answer.writes.size());
          answer.writes.insert(answer.writes.end(), writes.begin() + move.first_write,
                               writes.begin() + move.end_write);
          if (to != from) answer.writes.push_back({owner_.slot_, to});
          answer.moves.push_back({move.label, first, static_cast<u32>(answer.writes.size())});
        }
      }
    }

    const Monitor::Letter& letter_of(u32 label) {
      if (label >= by_label_.size()) by_label_.resize(label + 1);
      if (by_label_[label] == nullptr) {
        by_label_[label] = &*letters_.insert(monitor_.letter_of(owner_.show_label(label))).first;
      }
      return *by_label_[label];
    }

    const MonitoredEvaluator& owner_;
    const Monitor& monitor_;
    std::unique_ptr<Session> inner_;
    Valuation state_;
    std::set<Monitor::Letter> letters_;
    std::vector<const Monitor::Letter*> by_label_;
  };

  std::shared_ptr<Evaluator> inner_;
  std::shared_ptr<const Monitor> monitor_;
  u32 slot_;
  u32 first_check_;
  std::vector<u32> chains_;
};

void add_monitor_tables(Network& network, const Monitor& monitor) {
  const auto slot = static_cast<u32>(network.slots.size());
  std::map<Monitor::Letter, u32> tables;
  std::vector<u32> table_of(network.labels.size());
  for (u32 label = 0; label < table_of.size(); ++label) {
    const auto [entry, is_new] = tables.try_emplace(monitor.letter_of(network.labels[label]));
    if (is_new) {
      Table rows;
      for (u32 from = 0; from < monitor.size(); ++from) {
        for (const u32 to : monitor.after(from, entry->first)) rows.push_back({from, to});
      }
      entry->second = network.add_table(std::move(rows));
    }
    table_of[label] = entry->second;
  }
  for (Rule& rule : network.rules) {
    if (!network.is_marker(rule.label))
      rule.steps.push_back({Op::kMove, slot, table_of[rule.label]});
  }
  std::map<u32, Table> broken;
  for (u32 state = 0; state < monitor.size(); ++state) {
    for (const u32 formula : monitor.broken_formulas(state))
      broken[formula].push_back({state, state});
  }
  for (auto& [formula, states] : broken) {
    network.faults.push_back({{{Op::kPresent, slot, network.add_table(std::move(states))}},
                              static_cast<u32>(network.checks.size()) + formula,
                              Monitor::kDetail});
  }
}

}  // namespace

void add_monitor(Network& network, const std::shared_ptr<const Monitor>& monitor,
                 const std::vector<Check>& checks) {
  if (network.evaluator) {
    network.evaluator = std::make_shared<MonitoredEvaluator>(network, monitor);
  } else {
    add_monitor_tables(network, *monitor);
  }
  network.slots.push_back({.name = "(monitor)", .size = monitor->size(), .is_monitor = true});
  network.checks.insert(network.checks.end(), checks.begin(), checks.end());
  for (const Valuation& state : std::exchange(network.initial_states, {})) {
    for (const u32 first : monitor->initial_states()) {
      network.initial_states.emplace_back(state).push_back(first);
    }
  }
}

}  // namespace statewave::logic
