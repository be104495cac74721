// Steps through the tables of a network.
#include <limits>
#include <map>

#include "compiler/network/interpret.hpp"
#include "compiler/store/sorted.hpp"
#include "host/explore/stepping/stepper.hpp"

namespace statewave::explore {
namespace {

constexpr std::size_t kItemsInDetail = 6;

// Finds the rules, or the faults, that may hold in a state. Each is filed under the step that lets
// the fewest states pass.
class LeadIndex {
 public:
  template <class Item>
  LeadIndex(const Network& network, const std::vector<Item>& items) {
    const auto share = [&](const Step& step) {
      if (step.op == Op::kAbsent) return std::numeric_limits<double>::infinity();
      return static_cast<double>(network.tables[step.table].size()) / network.slots[step.slot].size;
    };
    std::map<std::pair<u32, u32>, std::vector<u32>> by_slot_and_table;
    for (u32 number = 0; number < items.size(); ++number) {
      const Steps& steps = items[number].steps;
      const auto lead = std::ranges::min_element(steps, {}, share);
      const bool has_lead = lead != steps.end() && lead->op != Op::kAbsent;
      (has_lead ? by_slot_and_table[{lead->slot, lead->table}] : unfiled_).push_back(number);
    }
    for (auto& [lead, members] : by_slot_and_table) {
      if (slots_.empty() || slots_.back().slot != lead.first) slots_.push_back({lead.first});
      for (const Row row : network.tables[lead.second]) {
        slots_.back().groups.push_back({row.from, static_cast<u32>(groups_.size())});
      }
      groups_.push_back(std::move(members));
    }
    for (OfSlot& slot : slots_) sort_and_drop_repeats(slot.groups);
  }

  template <class See>
  void for_each(const Valuation& state, const See& see) const {
    for (const u32 number : unfiled_) see(number);
    for (const OfSlot& slot : slots_) {
      for (const Row row :
           std::ranges::equal_range(slot.groups, state[slot.slot], {}, &Row::from)) {
        for (const u32 number : groups_[row.to]) see(number);
      }
    }
  }

 private:
  struct OfSlot {
    u32 slot = 0;
    Table groups;  // From a value to a group.
  };

  std::vector<u32> unfiled_;
  std::vector<std::vector<u32>> groups_;
  std::vector<OfSlot> slots_;
};

class TableStepper final : public Stepper {
 public:
  explicit TableStepper(Network network)
      : Stepper(network.initial_states, network.checks),
        network_(std::move(network)),
        rules_(network_, network_.rules),
        faults_(network_, network_.faults) {
    for (u32 label = 0; label < network_.labels.size(); ++label) {
      number_label(network_.labels[label]);
    }
    if (network_.labels.find(network_.hidden_label)) set_hidden(network_.hidden_label);
    for (u32 cause = 0; cause < network_.causes.size(); ++cause) {
      label_of_cause_.push_back(number_label(network_.causes[cause]));
    }
    by_label_.resize(labels().size());
    for (u32 rule = 0; rule < network_.rules.size(); ++rule) {
      by_label_[network_.rules[rule].label].push_back(rule);
    }
  }

  Assignments show(const Valuation& state) override {
    Assignments values;
    for (std::size_t i = 0; i < state.size(); ++i) {
      const Slot& slot = network_.slots[i];
      values.emplace_back(slot.name, slot.show ? slot.show(state[i]) : std::to_string(state[i]));
    }
    return values;
  }

  std::string describe_failure(u32 check, const Valuation& state) override {
    std::vector<std::string> parts;
    if (checks()[check].trigger != Check::kStuck) {
      for (const Fault& fault : network_.faults) {
        if (fault.check == check && holds(network_, fault.steps, state)) {
          parts.push_back(fault.detail);
        }
      }
      sort_and_drop_repeats(parts);
      return list_some(parts, kItemsInDetail, "; ");
    }
    for (std::size_t i = 0; i < state.size(); ++i) {
      const Slot& slot = network_.slots[i];
      const std::string pending = slot.pending ? slot.pending(state[i]) : "";
      if (!pending.empty()) parts.push_back(slot.name + " " + pending);
    }
    return (parts.empty() ? "nothing can happen" : "nothing can happen: ") +
           list_some(parts, kItemsInDetail, "; ");
  }

  std::optional<bool> has_finished(const Valuation& state) override {
    if (network_.finals.empty()) return std::nullopt;
    return std::ranges::any_of(network_.finals,
                               [&](const Steps& steps) { return holds(network_, steps, state); });
  }

 private:
  friend class DeepeningStepper;

  // The rows of one step that fit the state, and the one that is being taken.
  struct Wheel {
    u32 slot = 0;
    std::span<const Row> rows;
    std::size_t at = 0;
  };

  bool add_moves(const Valuation& state, u32 only, Choices& choices) override {
    const auto fire = [&](u32 number) {
      const Rule& rule = network_.rules[number];
      if (only == kNone || rule.label == only) add_moves_of(rule, state, choices);
    };
    if (only != kNone && by_label_[only].size() <= 2 * state.size()) {
      std::ranges::for_each(by_label_[only], fire);
    } else {
      rules_.for_each(state, fire);
    }
    if (only != kNone) return true;
    faults_.for_each(state, [&](u32 number) {
      const Fault& fault = network_.faults[number];
      if (holds(network_, fault.steps, state)) choices.failed.push_back(fault.check);
    });
    return !choices.moves.empty() || !choices.failed.empty() || has_finished(state) == true;
  }

  void add_moves_of(const Rule& rule, const Valuation& state, Choices& choices) {
    wheels_.clear();
    for (const Step& step : rule.steps) {
      const std::span<const Row> rows =
          std::ranges::equal_range(network_.tables[step.table], state[step.slot], {}, &Row::from);
      if (rows.empty() != (step.op == Op::kAbsent)) return;
      if (step.op == Op::kMove) wheels_.push_back({step.slot, rows});
    }
    const u32 cause = rule.cause ? label_of_cause_[*rule.cause] : kNone;
    for (;;) {
      const u64 first = choices.writes.size();
      for (const Wheel& wheel : wheels_) {
        choices.writes.push_back({wheel.slot, wheel.rows[wheel.at].to});
      }
      choices.moves.push_back({rule.label, cause, first, choices.writes.size()});
      auto wheel = wheels_.begin();
      for (; wheel != wheels_.end() && ++wheel->at == wheel->rows.size(); ++wheel) wheel->at = 0;
      if (wheel == wheels_.end()) return;
    }
  }

  Network network_;
  LeadIndex rules_;
  LeadIndex faults_;
  std::vector<std::vector<u32>> by_label_;
  std::vector<u32> label_of_cause_;
  std::vector<Wheel> wheels_;
};

// For tables that are filled in part. A fuller network must keep the numbers of values, and of the
// labels before its markers, which are the last.
class DeepeningStepper final : public Stepper {
 public:
  explicit DeepeningStepper(Network network) : Stepper(network.initial_states, network.checks) {
    for (u32 label = 0; label < network.first_marker; ++label) number_label(network.labels[label]);
    if (network.labels.find(network.hidden_label)) set_hidden(network.hidden_label);
    adopt(std::move(network));
  }

  Assignments show(const Valuation& state) override { return tables_->show(state); }

  std::string describe_failure(u32 check, const Valuation& state) override {
    return tables_for(state).describe_failure(check, state);
  }

  std::optional<bool> has_finished(const Valuation& state) override {
    return tables_for(state).has_finished(state);
  }

 private:
  void adopt(Network network) {
    deepen_ = network.deepen;
    end_marker_ = network.end_marker;
    tables_ = std::make_unique<TableStepper>(std::move(network));
  }

  TableStepper& tables_for(const Valuation& state) {
    while (deepen_) {
      tables_->list(state, scratch_);
      std::vector<bool> fired;
      for (const Choices::Move& move : scratch_.moves) {
        if (move.label < labels().size()) continue;
        fired.resize(end_marker_);
        fired[move.label] = true;
      }
      std::optional<Network> fuller = fired.empty() ? std::nullopt : deepen_(fired, 1);
      if (!fuller) break;
      adopt(std::move(*fuller));
    }
    return *tables_;
  }

  bool add_moves(const Valuation& state, u32 only, Choices& choices) override {
    return tables_for(state).add_moves(state, only, choices);
  }

  std::unique_ptr<TableStepper> tables_;
  decltype(Network::deepen) deepen_;
  u32 end_marker_ = 0;
  Choices scratch_;
};

}  // namespace

std::unique_ptr<Stepper> step_tables(Network network) {
  if (network.deepen) return std::make_unique<DeepeningStepper>(std::move(network));
  return std::make_unique<TableStepper>(std::move(network));
}

}  // namespace statewave::explore
