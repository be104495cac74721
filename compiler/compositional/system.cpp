#include "compiler/compositional/system.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace statewave::compositional {
namespace {

constexpr u64 kEdgesForState = 32;

u64 most_edges_for(u64 states) {
  return states == kNone ? ~u64{0} : kEdgesForState * states;
}

// What all the steps of one rule on one slot come to.
Table action_of(const Network& network, const Steps& steps) {
  const Step& first = *std::ranges::min_element(steps, {}, [](const Step& step) {
    return std::pair(step.op != Op::kMove, step.op == Op::kAbsent);
  });
  Table rows;
  if (first.op != Op::kAbsent) rows = network.tables[first.table];
  for (u32 value = 0; first.op == Op::kAbsent && value < network.slots[first.slot].size; ++value)
    rows.push_back({value, value});
  if (first.op == Op::kPresent) {
    for (Row& row : rows) row.to = row.from;
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  }
  for (const Step& step : steps) {
    if (&step == &first && step.op != Op::kAbsent) continue;
    std::erase_if(rows, [&](Row row) {
      return rows_from(network.tables[step.table], row.from).empty() != (step.op == Op::kAbsent);
    });
  }
  return rows;
}

}  // namespace

System::System(const Network& network, const Concern& concern, std::function<void()> poll)
    : equivalence_(concern.equivalence),
      poll_(std::move(poll)),
      hidden_(network.labels.find(network.hidden_label).value_or(0)),
      final_label_(network.labels.size()) {
  for (u32 slot = 0; slot < network.slots.size(); ++slot) {
    components_.push_back(
        {network.slots[slot].size, network.initial_states[0][slot], {slot, slot + 1}});
    live_.insert(slot);
  }
  std::map<std::vector<u32>, u32> actions;
  const auto add_original = [&](const Steps& steps, u32 label) {
    std::map<u32, Steps> by_slot;
    for (Step step : steps) {
      if (label >= final_label_ && step.op == Op::kMove) step.op = Op::kPresent;
      by_slot[step.slot].push_back(step);
    }
    Vector vector{.label = label >= final_label_ ? label : concern.images[label],
                  .original_label = label};
    for (const auto& [slot, own] : by_slot) {
      std::vector<u32> key{slot};
      for (const Step& step : own) key.insert(key.end(), {static_cast<u32>(step.op), step.table});
      std::vector<Table>& tables = components_[slot].actions;
      const auto [entry, is_new] = actions.try_emplace(std::move(key), tables.size());
      if (is_new) tables.push_back(action_of(network, own));
      vector.parties.push_back({slot, entry->second});
    }
    add(std::move(vector));
  };
  for (const Rule& rule : network.rules) add_original(rule.steps, rule.label);
  for (const Steps& steps : network.finals) add_original(steps, final_label_);
  for (const Fault& fault : network.faults) add_original(fault.steps, fault_label(fault.check));
}

void System::add(Vector vector) {
  const auto number = static_cast<u32>(vectors_.size());
  for (const Party& party : vector.parties) components_[party.component].vectors.insert(number);
  live_vectors_.insert(number);
  vectors_.push_back(std::move(vector));
}

// A vector falls into the part that the children take, and its *context*: the label and the other
// parties. All that matters outside is which contexts a step can meet, so the contexts that have
// the same parts share an action.
class System::Trial {
 public:
  Trial(const System& system, const std::vector<u32>& children)
      : system_(system), children_(children) {
    contexts_.intern({system.hidden_});
    origins_.emplace_back();
    std::set<u32> touched;
    for (const u32 child : children) {
      const Component& component = system.components_[child];
      touched.insert(component.vectors.begin(), component.vectors.end());
      factors_.sizes.push_back(component.size);
      factors_.initial.push_back(component.initial);
    }
    for (const u32 number : touched) split(number);
    for (Table& origins : origins_) std::ranges::sort(origins);
  }

  std::optional<Merger> run(u64 most_states) {
    std::optional<ListedProduct> product =
        list_product(factors_, most_states, most_edges_for(most_states), system_.poll_);
    if (!product) return std::nullopt;
    const std::optional<Graph> graph = label_by_action(product->graph, most_edges_for(most_states));
    if (!graph) return std::nullopt;
    Quotient quotient = minimise(*graph, system_.equivalence_, kInner, system_.poll_);
    Merger merger{{.size = quotient.graph.states(),
                   .extent = {kNone, 0},
                   .children = children_,
                   .product = std::move(*product),
                   .class_of = std::move(quotient.class_of),
                   .inner = std::vector<u32>(parts_.size(), kNone)}};
    Component& component = merger.component;
    for (const u32 child : children_) {
      const Subsystem& extent = system_.components_[child].extent;
      component.extent = {std::min(component.extent.first, extent.first),
                          std::max(component.extent.end, extent.end)};
    }
    for (const Row origin : origins_[kInner]) component.inner[origin.from] = origin.to;
    add_vectors(quotient.graph, merger);
    return merger;
  }

 private:
  static constexpr u32 kInner =
      0;  // The context, and the action, of a hidden step with no other party.

  void split(u32 number) {
    const Vector& vector = system_.vectors_[number];
    std::vector<u32> part;
    std::vector<u32> context{vector.label};
    std::vector<Factors::Move> moves;
    for (const auto [component, action] : vector.parties) {
      const auto place =
          static_cast<u32>(std::ranges::find(children_, component) - children_.begin());
      std::vector<u32>& side = place < children_.size() ? part : context;
      side.insert(side.end(), {component, action});
      if (place < children_.size())
        moves.push_back({place, &system_.components_[component].actions[action]});
    }
    const u32 label = parts_.intern(part);
    if (label == factors_.vectors.size()) factors_.vectors.push_back(std::move(moves));
    const u32 outside = contexts_.intern(context);
    origins_.resize(contexts_.size());
    origins_[outside].push_back({label, number});
  }

  std::optional<Graph> label_by_action(const Graph& product, u64 most_edges) {
    Tuples actions;
    std::vector<std::vector<u32>> actions_of_part(parts_.size());
    for (u32 context = 0; context < origins_.size(); ++context) {
      std::vector<u32> parts;
      for (const Row origin : origins_[context]) parts.push_back(origin.from);
      parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
      const u32 known = actions.size();
      const u32 action = action_of_.emplace_back(context == kInner ? actions.intern({kNone})
                                                                   : actions.intern(parts));
      if (action < known) continue;
      for (const u32 part : parts) actions_of_part[part].push_back(action);
    }
    Graph graph;
    for (; graph.states() < product.states(); graph.end_state()) {
      for (const auto [part, target] : product.from(graph.states())) {
        for (const u32 action : actions_of_part[part]) graph.edges.push_back({action, target});
      }
      if (graph.edges.size() > most_edges) return std::nullopt;
    }
    return graph;
  }

  // Actions that have become equal get one number, so that a neighbour sees one context in them.
  void add_vectors(const Graph& quotient, Merger& merger) {
    std::vector<Table> tables(std::ranges::max(action_of_) + 1);
    for (u32 state = 0; state < quotient.states(); ++state) {
      for (const auto [action, target] : quotient.from(state))
        tables[action].push_back({state, target});
    }
    std::map<Table, u32> distinct;
    std::vector<u32> numbers;
    numbers.reserve(tables.size());
    for (Table& table : tables) {
      std::ranges::sort(table);
      numbers.push_back(
          table.empty() ? kNone
                        : distinct.try_emplace(std::move(table), distinct.size()).first->second);
    }
    merger.component.actions.resize(distinct.size());
    for (const auto& [table, number] : distinct) merger.component.actions[number] = table;

    const auto own = static_cast<u32>(system_.components_.size());
    for (u32 context = 0; context < origins_.size(); ++context) {
      const u32 action = numbers[action_of_[context]];
      if (action == kNone) continue;
      const Tuples::Tuple key = contexts_[context];
      Vector vector{.label = key[0], .maker = own, .origins = std::move(origins_[context])};
      for (std::size_t i = 1; i < key.size(); i += 2)
        vector.parties.push_back({key[i], key[i + 1]});
      vector.parties.push_back({own, action});
      merger.vectors.push_back(std::move(vector));
    }
  }

  const System& system_;
  const std::vector<u32>& children_;
  Factors factors_;  // It has a vector for each part.
  Tuples parts_;
  Tuples contexts_;
  std::vector<Table> origins_;  // By context: from a part to its vector.
  std::vector<u32> action_of_;  // By context.
};

std::optional<System::Merger> System::try_merger(const std::vector<u32>& children,
                                                 u64 most_states) const {
  return Trial(*this, children).run(most_states);
}

u32 System::merge(Merger merger) {
  for (const u32 child : merger.component.children) {
    for (const u32 number : std::exchange(components_[child].vectors, {})) {
      Vector& vector = vectors_[number];
      for (const Party& party : vector.parties) components_[party.component].vectors.erase(number);
      if (vector.maker != kNone) vector.parties = std::vector<Party>();
      live_vectors_.erase(number);
    }
    components_[child].actions.clear();
    live_.erase(child);
  }
  const auto number = static_cast<u32>(components_.size());
  components_.push_back(std::move(merger.component));
  live_.insert(number);
  for (Vector& vector : merger.vectors) add(std::move(vector));
  return number;
}

bool System::fits(u64 most_states) const {
  Factors factors;
  std::map<u32, u32> places;
  for (const u32 component : live_) {
    places.emplace(component, places.size());
    factors.sizes.push_back(components_[component].size);
    factors.initial.push_back(components_[component].initial);
  }
  for (const u32 number : live_vectors_) {
    std::vector<Factors::Move>& moves = factors.vectors.emplace_back();
    for (const auto [component, action] : vectors_[number].parties)
      moves.push_back({places[component], &components_[component].actions[action]});
  }
  return list_product(factors, most_states, most_edges_for(most_states), poll_).has_value();
}

}  // namespace statewave::compositional
