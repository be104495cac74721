// The parallel operators: by vectors, and on shared names.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "compiler/lts/part.hpp"

namespace statewave::lts {
namespace {

using Ways = std::vector<const Rule*>;  // Of one operand, to take part in an event.

std::string_view key_of(std::string_view label, Composition::Mode mode) {
  return mode == Composition::kGate ? gate_of(label) : label;
}

// Adds a rule for each combination.
void join(Workbench& bench, const std::vector<const Ways*>& columns, const Rule& head,
          const Place& place, Part& whole) {
  double count = 1;
  double longest = 0;
  for (const Ways* ways : columns) {
    count *= static_cast<double>(ways->size());
    longest += static_cast<double>(std::ranges::max(*ways, {}, [](const Rule* rule) {
                                     return rule->steps.size();
                                   })->steps.size());
  }
  bench.budget.spend(count * longest, place);
  for (std::size_t number = 0; number < static_cast<std::size_t>(count); ++number) {
    Steps& steps = whole.rules.emplace_back(head).steps;
    for (std::size_t rest = number; const Ways* ways : columns) {
      std::ranges::copy((*ways)[rest % ways->size()]->steps, std::back_inserter(steps));
      rest /= ways->size();
    }
  }
}

Part part_around(const std::vector<Part>& operands) {
  return {.first_slot = operands.front().first_slot,
          .has_lotos = std::ranges::any_of(operands, &Part::has_lotos)};
}

class VectorJoiner {
 public:
  VectorJoiner(Workbench& bench, Parameters& scope, const Composition& node,
               std::vector<Part> operands)
      : bench_(bench),
        scope_(scope),
        node_(node),
        operands_(std::move(operands)),
        whole_(part_around(operands_)) {
    for (const Part& operand : operands_) {
      auto& gates = gates_.emplace_back();
      for (const Rule& rule : operand.rules) {
        if (rule.label == Workbench::kHiddenText) continue;
        const std::string_view label = bench.texts[rule.label];
        const std::string_view gate = key_of(label, node.mode);
        gates[gate][label.substr(gate.size())].push_back(&rule);
      }
    }
  }

  Part run() {
    scope_.for_each(node_.vectors, [this](const SyncVector& vector) { add_vector(vector); });
    for (u32 number = 0; number < operands_.size(); ++number) {
      const auto add_hidden = [&] {
        for (Rule& rule : operands_[number].rules) {
          if (rule.label == Workbench::kHiddenText && !rule.steps.empty())
            whole_.rules.push_back({std::exchange(rule.steps, {}), rule.label, rule.cause});
        }
      };
      add_hidden();
      if (names_tau_.contains(number)) continue;
      hide_tau(bench_, scope_, operands_[number]);
      add_hidden();
    }
    std::erase_if(whole_.idle_results,
                  [this](const std::string& result) { return given_.contains(result); });
    return std::move(whole_);
  }

 private:
  // For each offer of one gate. In label mode the whole label counts as the gate.
  using Offers = std::map<std::string_view, Ways>;

  struct Mover {
    u64 component;
    std::string action;
    std::size_t offset;
  };

  std::vector<Mover> movers_of(const SyncVector& vector) {
    std::vector<Mover> movers;
    std::set<u64> moved;
    u64 width = 0;
    scope_.for_each(vector.columns, [&](const Column& column) {
      width += column.idle;
      if (column.idle != 0) return;
      const auto number =
          column.component ? scope_.integer(column.component) : static_cast<std::int64_t>(width++);
      const std::size_t offset = column.action.offset;
      if (column.component && static_cast<u64>(number) >= operands_.size()) {
        scope_.source().fail(
            offset, fmt::format("there is no component {}: they are numbered from 0 to {}", number,
                                operands_.size() - 1));
      }
      if (!moved.insert(static_cast<u64>(number)).second)
        scope_.source().fail(offset,
                             fmt::format("component {} moves twice in this vector", number));
      movers.push_back({static_cast<u64>(number), scope_.expand(column.action), offset});
    });
    if (movers.empty()) scope_.source().fail(vector.offset, "no component moves in this vector");
    if (width != 0 && width != operands_.size()) {
      scope_.source().fail(
          vector.offset,
          fmt::format("this vector has {} columns, but the network has {} components", width,
                      operands_.size()));
    }
    return movers;
  }

  const Offers* offers_of(const Mover& mover) {
    if (mover.action == kHidden) {
      bench_.context.warn(
          scope_.source(), mover.offset,
          "the hidden action 'i' always fires alone, so this vector never matches it");
    } else if (key_of(mover.action, node_.mode) != mover.action) {
      bench_.context.warn(
          scope_.source(), mover.offset,
          fmt::format("{} is no gate, so this vector never fires; 'label par' matches "
                      "whole labels",
                      in_quotes(mover.action)));
    }
    if (mover.action == "tau") names_tau_.insert(mover.component);
    const auto& gates = gates_[mover.component];
    auto found = gates.find(mover.action);
    if (found == gates.end() && operands_[mover.component].has_lotos) {
      found = std::ranges::find(gates, capitals(mover.action),
                                [](const auto& entry) { return capitals(entry.first); });
    }
    return found == gates.end() ? nullptr : &found->second;
  }

  void add_vector(const SyncVector& vector) {
    std::vector<const Offers*> columns;
    for (const Mover& mover : movers_of(vector)) columns.push_back(offers_of(mover));
    const std::string result = scope_.expand(vector.result);
    if (!given_.contains(result)) whole_.idle_results.push_back(result);
    if (std::ranges::count(columns, nullptr) != 0) return;
    for (const auto& entry : *std::ranges::min(columns, {}, &Offers::size)) {
      std::vector<const Ways*> ways;
      for (const Offers* offers : columns) {
        if (const auto found = offers->find(entry.first); found != offers->end())
          ways.push_back(&found->second);
      }
      if (ways.size() != columns.size()) continue;
      const u32 label =
          bench_.texts.intern(result == kHidden ? result : result + std::string(entry.first));
      join(bench_, ways, {{}, label}, scope_.place_of(vector.offset), whole_);
      given_.insert(result);
    }
  }

  Workbench& bench_;
  Parameters& scope_;
  const Composition& node_;
  std::vector<Part> operands_;
  Part whole_;
  std::vector<std::map<std::string_view, Offers>> gates_;  // By operand.
  std::set<std::string> given_;  // The results of vectors that have a rule.
  std::set<u64> names_tau_;      // The components for which a vector does.
};

class NameJoiner {
 public:
  NameJoiner(Workbench& bench, Parameters& scope, const Composition& node,
             std::vector<Part> operands)
      : bench_(bench),
        scope_(scope),
        node_(node),
        operands_(std::move(operands)),
        whole_(part_around(operands_)) {}

  Part run(const std::vector<std::vector<std::string>>& interfaces) {
    scope_.for_each(node_.shared, [this](const SyncName& name) { share(name); });
    for (u32 number = 0; number < operands_.size(); ++number) {
      for (const std::string& name : interfaces[number])
        meeting_of(name, node_.offset).members.insert(number);
    }
    std::map<u32, std::map<u32, Ways>> waiting;  // By label and operand.
    for (u32 number = 0; number < operands_.size(); ++number) {
      if (!meetings_.contains(folded("tau"))) hide_tau(bench_, scope_, operands_[number]);
      for (Rule& rule : operands_[number].rules) {
        if (is_joint(rule.label, number)) {
          waiting[rule.label][number].push_back(&rule);
        } else {
          whole_.rules.push_back(std::move(rule));
        }
      }
    }
    for (const auto& [label, ways] : waiting) add_label(label, ways);
    for (const auto& [name, meeting] : meetings_) {
      if (meeting.is_used) continue;
      bench_.context.warn(scope_.source(), meeting.offset, "no operand has " + in_quotes(name));
    }
    return std::move(whole_);
  }

 private:
  struct Meeting {
    std::size_t offset = 0;
    std::set<std::size_t> sizes;  // So many of all the operands meet.
    std::set<u32> members;        // Or these do.
    bool is_used = false;
  };

  [[nodiscard]] std::string folded(std::string_view name) const {
    return whole_.has_lotos ? capitals(name) : std::string(name);
  }

  Meeting& meeting_of(const std::string& name, std::size_t offset) {
    if (name == kHidden) scope_.source().fail(offset, "the hidden action 'i' always fires alone");
    if (key_of(name, node_.mode) != name)
      scope_.source().fail(offset,
                           in_quotes(name) + " is no gate; 'label par' matches whole labels");
    return meetings_.try_emplace(folded(name), Meeting{offset}).first->second;
  }

  void share(const SyncName& name) {
    const auto all = static_cast<std::int64_t>(operands_.size());
    const std::int64_t size = name.among ? scope_.integer(name.among) : all;
    if (size < 1 || size > all) {
      scope_.source().fail(name.name.offset,
                           fmt::format("{} operands cannot meet, as there are {}", size, all));
    }
    meeting_of(scope_.expand(name.name), name.name.offset)
        .sizes.insert(static_cast<std::size_t>(size));
  }

  // Null if all must take part.
  const Meeting* meeting_for(u32 label) {
    static const Meeting none;
    const std::string& text = bench_.texts[label];
    const auto found = meetings_.find(folded(key_of(text, node_.mode)));
    if (found != meetings_.end()) found->second.is_used = true;
    if (node_.shares_all || gate_of(text) == "exit") return nullptr;
    return found == meetings_.end() ? &none : &found->second;
  }

  bool is_joint(u32 label, u32 operand) {
    if (label == Workbench::kHiddenText) return false;
    const Meeting* meeting = meeting_for(label);
    if (meeting != nullptr && !meeting->sizes.empty() && !meeting->members.empty())
      scope_.source().fail(meeting->offset,
                           "this is shared by all operands, and also in the interface of one");
    return meeting == nullptr || !meeting->sizes.empty() || meeting->members.contains(operand);
  }

  void add_label(u32 label, const std::map<u32, Ways>& waiting) {
    std::vector<const Ways*> able;
    able.reserve(waiting.size());
    for (const auto& entry : waiting) able.push_back(&entry.second);
    const Meeting* meeting = meeting_for(label);
    std::set<std::size_t> sizes{meeting == nullptr ? operands_.size() : meeting->members.size()};
    if (meeting != nullptr && !meeting->sizes.empty()) sizes = meeting->sizes;
    for (const std::size_t size : sizes) {
      if (size > able.size()) continue;
      std::vector<bool> is_taken(size, true);
      is_taken.resize(able.size());
      do {
        std::vector<const Ways*> columns;
        for (std::size_t i = 0; i < able.size(); ++i) {
          if (is_taken[i]) columns.push_back(able[i]);
        }
        join(bench_, columns, {{}, label}, scope_.place_of(node_.offset), whole_);
      } while (std::prev_permutation(is_taken.begin(), is_taken.end()));
    }
  }

  Workbench& bench_;
  Parameters& scope_;
  const Composition& node_;
  std::vector<Part> operands_;
  Part whole_;
  std::map<std::string, Meeting> meetings_;
};

}  // namespace

Part join_by_vectors(Workbench& bench, Parameters& scope, const Composition& node,
                     std::vector<Part> operands) {
  return VectorJoiner(bench, scope, node, std::move(operands)).run();
}

Part join_on_names(Workbench& bench, Parameters& scope, const Composition& node,
                   std::vector<Part> operands,
                   const std::vector<std::vector<std::string>>& interfaces) {
  return NameJoiner(bench, scope, node, std::move(operands)).run(interfaces);
}

}  // namespace statewave::lts
