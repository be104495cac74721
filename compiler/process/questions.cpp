#include "compiler/process/questions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/process/normal_form.hpp"
#include "compiler/process/parts.hpp"

namespace statewave::process {
namespace {

// Puts one network together. Its labels are the hidden one, the tick, the markers and the events.
class Writer {
 public:
  Writer(Terms& terms, const Question& question, std::vector<Slot> slots, u64 markers)
      : terms_(terms), question_(question) {
    network_.slots = std::move(slots);
    network_.hidden_label = network_.labels[label_of(kTau)];
    network_.names_unfired = false;
    label_of(kTick);
    network_.first_marker = network_.labels.size();
    for (u64 i = 0; i < markers; ++i) network_.labels.intern(fmt::format("(edge {})", i));
    network_.end_marker = first_visible_ = network_.labels.size();
    const bool is_refinement = question.kind == Question::kRefinement;
    if (question.kind == Question::kDeadlock)
      network_.checks = {{"no deadlock", "deadlock", Check::kStuck}};
    if (question.kind == Question::kDeterminism)
      network_.checks = {{"determinism", "nondeterminism"}};
    if (is_refinement) network_.checks = {{"refinement", "refinement"}};
    if (question.model == Question::kFailuresDivergences) {
      network_.checks.push_back(
          {"no divergence", is_refinement ? "refinement" : "divergence", Check::kDiverges});
    }
  }

  void add_marker(const Uses& uses) { network_.rules.push_back({steps_of(uses), next_marker_++}); }

  void add_process(const Part& part) {
    for (const Action& action : part.actions) add_rule(action, steps_of(action.uses));
    if (part.done) network_.finals.push_back(steps_of(*part.done));
  }

  // The specification is one more slot, which takes part in every visible event.
  void add_product(const Part& part, const NormalForm& form) {
    const auto slot = static_cast<u32>(network_.slots.size());
    const auto size = static_cast<u32>(form.states().size());
    network_.slots.push_back({"(specification)", size});
    std::unordered_map<Event, Table> moves;
    Table live;
    Table no_tick;
    Demands demands{slot, 0, first_visible_, std::vector<std::optional<Demands::Sets>>(size)};
    for (u32 value = 0; value < size; ++value) {
      const NormalForm::State& state = form.states()[value];
      if (!state.is_expanded) add_marker({make_use(Op::kPresent, slot, {{value, value}})});
      if (!state.is_expanded || allows_anything(state)) continue;
      live.push_back({value, value});
      for (const auto [event, target] : state.edges) moves[event].push_back({value, target});
      demands.by_value[value] = demanded(state);
      const std::optional<Demands::Sets>& sets = demands.by_value[value];
      if (sets && std::ranges::count(*sets, std::vector{kTick}) == 0)
        no_tick.push_back({value, value});
    }
    if (question_.model != Question::kTraces) network_.demands = std::move(demands);

    // A fault may have two steps on one slot, as it moves nothing.
    const statewave::Steps is_live =
        live.size() == size ? statewave::Steps()
                            : statewave::Steps{{Op::kPresent, slot, network_.add_table(live)}};
    std::unordered_map<Event, u32> tables;
    for (const Action& action : part.actions) {
      const statewave::Steps own = steps_of(action.uses);
      if (action.event == kTau) {
        add_rule(action, joined(own, is_live));
        continue;
      }
      const auto [entry, is_new] = tables.try_emplace(action.event);
      if (is_new) entry->second = network_.add_table(moves[action.event]);
      add_rule(action, joined(own, {{Op::kMove, slot, entry->second}}));
      if (moves[action.event].size() != live.size()) {
        add_fault(joined(joined(own, is_live), {{Op::kAbsent, slot, entry->second}}),
                  "the specification cannot do this last event", label_of(action.event));
      }
      if (action.event == kTick && question_.kind == Question::kDeterminism && !no_tick.empty()) {
        add_fault(joined(own, {{Op::kPresent, slot, network_.add_table(no_tick)}}),
                  "the process can end, and so refuse the other events that it offers");
      }
    }
  }

  Network finish() {
    network_.make_slot_names_distinct();
    network_.initial_states = {Valuation(network_.slots.size())};
    return std::move(network_);
  }

 private:
  static statewave::Steps joined(statewave::Steps steps, const statewave::Steps& more) {
    steps.insert(steps.end(), more.begin(), more.end());
    return steps;
  }

  [[nodiscard]] bool allows_anything(const NormalForm::State& state) const {
    return state.diverges && question_.kind == Question::kRefinement &&
           question_.model == Question::kFailuresDivergences;
  }

  // A deterministic process accepts all that it can do. Nothing if anything may be refused.
  std::optional<Demands::Sets> demanded(const NormalForm::State& state) {
    if (question_.model == Question::kTraces) return std::nullopt;
    Demands::Sets sets = state.acceptances;
    if (question_.kind == Question::kDeterminism) {
      sets = {{}};
      for (const Graph::Edge edge : state.edges) sets[0].push_back(edge.label);
    }
    if (!sets.empty() && sets[0].empty()) return std::nullopt;
    for (std::vector<u32>& set : sets) {
      for (u32& event : set) event = label_of(event);
      std::ranges::sort(set);
    }
    return sets;
  }

  u32 label_of(Event event) {
    const auto [entry, is_new] = labels_.try_emplace(event, network_.labels.size());
    if (!is_new) return entry->second;
    std::string text = terms_.show_event(event);
    // In a Rendezvous, values of two sorts that are written alike give one label.
    while (terms_.rendezvous() == nullptr && network_.labels.find(text)) text += '\'';
    return entry->second = network_.labels.intern(text);
  }

  // A step that holds everywhere and changes nothing is left out.
  statewave::Steps steps_of(const Uses& uses) {
    statewave::Steps steps;
    for (const Use& use : uses) {
      if (network_.slots[use.slot].size == 1 && (!steps.empty() || &use != &uses.back())) continue;
      const auto [entry, is_new] = tables_.try_emplace(use.table);
      if (is_new) entry->second = network_.add_table(*use.table);
      steps.push_back({use.op, use.slot, entry->second});
    }
    return steps;
  }

  void add_rule(const Action& action, statewave::Steps steps) {
    Rule& rule = network_.rules.emplace_back(Rule{std::move(steps), label_of(action.event)});
    if (action.cause != kTau) rule.cause = network_.causes.intern(terms_.show_event(action.cause));
  }

  void add_fault(statewave::Steps steps, std::string detail, std::optional<u32> label = {}) {
    for (statewave::Step& step : steps) {
      if (step.op == Op::kMove) step.op = Op::kPresent;
    }
    network_.faults.push_back({std::move(steps), 0, std::move(detail), label});
  }

  Terms& terms_;
  const Question& question_;
  Network network_;
  u32 first_visible_ = 0;
  u32 next_marker_ = kFirstVisible;
  std::unordered_map<Event, u32> labels_;
  std::unordered_map<std::shared_ptr<const Table>, u32> tables_;
};

// What lasts from one network to the fuller one after it.
class Inquiry : public std::enable_shared_from_this<Inquiry> {
 public:
  Inquiry(std::shared_ptr<Terms> terms, const Question& question)
      : terms_(std::move(terms)), question_(question), assembly_(terms_) {
    if (question.kind < Question::kDeterminism) return;
    form_.emplace(*terms_, question.kind == Question::kDeterminism ? question.process
                                                                   : question.specification);
    form_->grow({0}, Assembly::kFirstBudget);
  }

  Network build(const std::unordered_set<Term>& reached, u64 budget) {
    const Part part = assembly_.build(question_.process, reached, budget);
    marked_terms_.clear();
    for (const Marker& marker : part.markers) marked_terms_.push_back(marker.state);
    marked_states_.clear();
    if (form_ && form_->is_whole()) form_->minimise();
    for (u32 value = 0; form_ && value < form_->states().size(); ++value) {
      if (!form_->states()[value].is_expanded) marked_states_.push_back(value);
    }
    const u64 markers = marked_terms_.size() + marked_states_.size();
    Writer writer(*terms_, question_, std::move(assembly_.slots()), markers);
    for (const Marker& marker : part.markers) writer.add_marker(marker.uses);
    if (form_) {
      writer.add_product(part, *form_);
    } else {
      writer.add_process(part);
    }
    Network network = writer.finish();
    network.subsystems = assembly_.subsystems();
    if (markers != 0) {
      network.deepen = [self = shared_from_this()](const std::vector<bool>& fired, u64 states) {
        return self->deepen(fired, states);
      };
    }
    return network;
  }

 private:
  // An automaton whose whole edge is reached doubles. One that its context holds back grows only
  // with the search, or most of it would be listed in vain.
  static u64 next_budget(u64 reached, u64 marked, u64 size, u64 states) {
    return std::max(
        {Assembly::kFirstBudget, std::min(states, size), 4 * reached >= marked ? size : 0});
  }

  std::optional<Network> deepen(const std::vector<bool>& fired, u64 states) {
    u32 label = kFirstVisible;
    std::unordered_set<Term> reached;
    for (const Term term : marked_terms_) {
      if (fired[label++]) reached.insert(term);
    }
    std::vector<u32> wanted;
    for (const u32 value : marked_states_) {
      if (fired[label++]) wanted.push_back(value);
    }
    if (reached.empty() && wanted.empty()) return std::nullopt;
    if (form_)
      form_->grow(wanted, next_budget(wanted.size(), marked_states_.size(), form_->work(), states));
    return build(reached,
                 next_budget(reached.size(), marked_terms_.size(), assembly_.largest(), states));
  }

  std::shared_ptr<Terms> terms_;
  Question question_;
  Assembly assembly_;
  std::optional<NormalForm> form_;
  std::vector<Term> marked_terms_;
  std::vector<u32> marked_states_;  // Of the normal form.
};

}  // namespace

Network compile(std::shared_ptr<Terms> terms, const Question& question) {
  return std::make_shared<Inquiry>(std::move(terms), question)->build({}, Assembly::kFirstBudget);
}

}  // namespace statewave::process
