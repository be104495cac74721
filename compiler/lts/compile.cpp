#include "compiler/lts/compile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <memory>
#include <set>

#include "compiler/lts/aut.hpp"
#include "compiler/lts/exp.hpp"
#include "compiler/lts/files.hpp"
#include "compiler/network/rule_budget.hpp"

namespace statewave::lts {
namespace {

constexpr std::string_view kHidden = "i";
constexpr std::string_view kOtherHidden = "tau";

// An automaton whose label l is the network's table first_table + l.
struct Component {
  std::shared_ptr<const Automaton> automaton;
  u32 first_table = 0;
};

Network empty_network() {
  Network network;
  network.checks.push_back({"no deadlock", "deadlock", Check::kStuck});
  network.initial_states.emplace_back();
  network.hidden_label = kHidden;
  return network;
}

Component add_tables(Network& network, const Source& source, const ReadContext& context) {
  Component component{std::make_shared<const Automaton>(parse_aut(source, context)),
                      static_cast<u32>(network.tables.size())};
  std::vector<Table> tables(component.automaton->labels.size());
  for (const Edge& edge : component.automaton->edges) {
    tables[edge.label].push_back({edge.from, edge.to});
  }
  for (Table& table : tables) network.add_table(std::move(table));
  return component;
}

std::string describe_waiting(const Automaton& automaton, u32 state) {
  std::set<std::string> labels;
  for (const Edge& edge : automaton.edges) {
    if (edge.from == state) labels.insert(in_quotes(automaton.labels[edge.label]));
  }
  if (labels.empty()) return "has stopped";
  return "waits for " + list_some({labels.begin(), labels.end()}, 3, " or ");
}

void add_slot(Network& network, const std::filesystem::path& path,
              const std::shared_ptr<const Automaton>& automaton) {
  Slot& slot = network.slots.emplace_back();
  slot.name = path.filename().string();
  slot.name.resize(slot.name.size() - extension_of(path).size());
  slot.size = automaton->states;
  if (!automaton->numbers.empty()) {
    slot.show = [automaton](u32 state) { return std::to_string(automaton->numbers[state]); };
  }
  slot.pending = [automaton](u32 state) { return describe_waiting(*automaton, state); };
  network.initial_states.front().push_back(automaton->initial);
}

class Composer {
 public:
  Composer(const Source& source, ReadContext& context)
      : source_(source), context_(context), composition_(parse_exp(source)), budget_(source) {}

  Network compose() {
    for (const Token& file : composition_.files) add_component(file);
    for (const SyncVector& vector : composition_.vectors) add_vector(vector);
    for (u32 slot = 0; slot < components_.size(); ++slot) add_hidden_steps(slot);
    // A result that no vector can give is an action too, and one that never fires.
    for (const SyncVector& vector : composition_.vectors) {
      if (!given_.contains(vector.result.text)) network_.labels.intern(vector.result.text);
    }
    network_.make_slot_names_distinct();
    return std::move(network_);
  }

 private:
  // The table for each offer of one gate. In label mode the whole label counts as the gate.
  using Offers = std::map<std::string_view, u32>;

  struct File {
    Component component;
    std::map<std::string_view, Offers> gates;
  };

  [[nodiscard]] std::size_t gate_length(std::string_view label) const {
    return composition_.by_gate ? std::min(label.find_first_of("!?( \t"), label.size())
                                : label.size();
  }

  void add_component(const Token& name) {
    const std::filesystem::path path = find_automaton(source_, name, context_);
    const auto [entry, is_new] = files_.try_emplace(path);
    File& file = entry->second;
    if (is_new) {
      file.component = add_tables(network_, context_.read(path), context_);
      const Names& labels = file.component.automaton->labels;
      for (u32 number = 0; number < labels.size(); ++number) {
        const std::string_view label = labels[number];
        if (label == kHidden) continue;
        const std::size_t gate = gate_length(label);
        file.gates[label.substr(0, gate)][label.substr(gate)] = file.component.first_table + number;
      }
    }
    add_slot(network_, path, file.component.automaton);
    components_.push_back(&file);
  }

  void inspect(const Token& action) {
    if (action.text == kHidden) {
      context_.warn(source_, action.offset,
                    "the hidden action 'i' always fires alone, so this vector never matches it");
    } else if (gate_length(action.text) != action.text.size()) {
      context_.warn(source_, action.offset,
                    fmt::format("{} is no gate, so this vector never fires; 'label par' matches "
                                "whole labels",
                                in_quotes(action.text)));
    }
  }

  void add_vector(const SyncVector& vector) {
    std::vector<const Offers*> columns;
    for (const Column& column : vector.columns) {
      inspect(column.action);
      if (column.action.text == kOtherHidden) tau_is_visible_.insert(column.component);
      const auto& gates = components_[column.component]->gates;
      if (const auto found = gates.find(column.action.text); found != gates.end()) {
        columns.push_back(&found->second);
      }
    }
    if (columns.size() != vector.columns.size()) return;

    for (const auto& entry : *std::ranges::min(columns, {}, &Offers::size)) {
      const std::string_view offers = entry.first;
      Rule rule;
      for (std::size_t i = 0; i < columns.size(); ++i) {
        const auto found = columns[i]->find(offers);
        if (found == columns[i]->end()) break;
        rule.steps.push_back({Op::kMove, vector.columns[i].component, found->second});
      }
      if (rule.steps.size() != columns.size()) continue;
      budget_.spend(static_cast<double>(columns.size()), vector.offset);
      rule.label = network_.labels.intern(std::string(vector.result.text).append(offers));
      network_.rules.push_back(std::move(rule));
      given_.insert(vector.result.text);
    }
  }

  void add_hidden_steps(u32 slot) {
    const Component& component = components_[slot]->component;
    const auto hide = [&](std::string_view spelling) {
      const std::optional<u32> label = component.automaton->labels.find(spelling);
      if (!label) return false;
      network_.rules.push_back(
          {{{Op::kMove, slot, component.first_table + *label}}, network_.labels.intern(kHidden)});
      return true;
    };
    hide(kHidden);
    if (!tau_is_visible_.contains(slot) && hide(kOtherHidden)) {
      context_.warn(
          source_, composition_.files[slot].offset,
          "no vector names this component's 'tau', so it is read as the hidden action 'i'");
    }
  }

  const Source& source_;
  ReadContext& context_;
  Composition composition_;
  RuleBudget budget_;
  Network network_ = empty_network();
  std::map<std::filesystem::path, File> files_;
  std::vector<const File*> components_;
  std::set<std::string_view> given_;  // The results of vectors that have a rule.
  std::set<u32> tau_is_visible_;      // The components for which a vector names it.
};

}  // namespace

Network compile_aut(const Source& source, ReadContext& context) {
  Network network = empty_network();
  const Component component = add_tables(network, source, context);
  add_slot(network, source.path(), component.automaton);
  const Names& labels = component.automaton->labels;
  for (u32 label = 0; label < labels.size(); ++label) {
    network.rules.push_back({{{Op::kMove, 0, label}}, network.labels.intern(labels[label])});
  }
  return network;
}

Network compile_exp(const Source& source, ReadContext& context) {
  return Composer(source, context).compose();
}

}  // namespace statewave::lts
