// Priorities. A rule keeps the states in which no higher rule can fire. Those are a union of
// disjoint cubes, each of which becomes a rule; if there are too many, the operand is listed as one
// automaton.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "compiler/lts/part.hpp"
#include "compiler/network/product.hpp"
#include "compiler/store/sorted.hpp"

namespace statewave::lts {
namespace {

constexpr u64 kMostCubeWork = 50'000'000;
constexpr std::size_t kMostCubes = 4096;  // Of one rule.

// Labels that are in the same sets have one rank.
struct Ranking {
  std::map<u32, u32> rank_of;
  std::vector<std::set<u32>> above;  // By rank.
};

Ranking rank_labels(Workbench& bench, Parameters& scope, const Composition& node, Part& part) {
  std::map<u32, std::vector<u32>> sets_of;
  std::vector<bool> is_highest;  // Any other set is right below the one before it.
  for (const std::vector<Selection>& chain : node.priorities) {
    for (const Selection& selection : chain) {
      for (const u32 label : select(bench, scope, selection, node.mode, part))
        sets_of[label].push_back(static_cast<u32>(is_highest.size()));
      is_highest.push_back(&selection == &chain.front());
    }
  }
  Ranking ranking;
  std::map<std::vector<u32>, u32> ranks;
  std::vector<std::set<u32>> members(is_highest.size());
  for (const Rule& rule : part.rules) {
    const std::vector<u32>& sets = sets_of[rule.label];
    const u32 rank = ranking.rank_of[rule.label] =
        ranks.try_emplace(sets, ranks.size()).first->second;
    for (const u32 set : sets) members[set].insert(rank);
  }
  std::vector<const std::vector<u32>*> sets_of_rank(ranks.size());
  for (const auto& [sets, rank] : ranks) sets_of_rank[rank] = &sets;
  for (const std::vector<u32>* sets : sets_of_rank) {
    bench.context.poll();
    std::set<u32>& above = ranking.above.emplace_back();
    std::set<u32> seen;
    for (std::vector<u32> open = *sets; !open.empty();) {
      const u32 set = open.back();
      open.pop_back();
      if (is_highest[set] || !seen.insert(set).second) continue;
      open.push_back(set - 1);
      for (const u32 rank : members[set - 1]) {
        if (above.insert(rank).second)
          std::ranges::copy(*sets_of_rank[rank], std::back_inserter(open));
      }
    }
  }
  for (const auto& [label, rank] : ranking.rank_of) {
    if (ranking.above[rank].contains(rank))
      scope.source().fail(node.offset,
                          in_quotes(bench.texts[label]) + " gets priority over itself");
  }
  return ranking;
}

class CubeSplitter {
 public:
  CubeSplitter(Network& network, const Ranking& ranking, const std::vector<Rule>& rules)
      : network_(network), ranking_(ranking), rules_(rules), enabling_(ranking.above.size()) {
    std::map<std::pair<u32, u32>, Values> single;  // By rank and slot.
    for (const Rule& rule : rules) {
      const u32 rank = ranking.rank_of.at(rule.label);
      Cube cube = cube_of(rule);
      if (cube.size() != 1) {
        enabling_[rank].push_back(std::move(cube));
      } else {
        std::ranges::copy(cube.begin()->second,
                          std::back_inserter(single[{rank, cube.begin()->first}]));
      }
    }
    for (auto& [key, values] : single) {
      sort_and_drop_repeats(values);
      enabling_[key.first].push_back({{key.second, std::move(values)}});
    }
    for (std::vector<Cube>& cubes : enabling_) std::ranges::stable_sort(cubes, {}, &Cube::size);
  }

  std::optional<std::vector<Rule>> run() {
    std::vector<Rule> result;
    for (const Rule& rule : rules_) {
      const std::set<u32>& above = ranking_.above[ranking_.rank_of.at(rule.label)];
      std::vector<Cube> cubes{cube_of(rule)};
      for (const u32 rank : above) {
        for (const Cube& higher : enabling_[rank]) {
          for (Cube& cube : std::exchange(cubes, {})) subtract(std::move(cube), higher, cubes);
          if (++work_ > kMostCubeWork || cubes.size() > kMostCubes) return std::nullopt;
        }
      }
      for (const Cube& cube : cubes) result.push_back(above.empty() ? rule : restrict(rule, cube));
    }
    return result;
  }

 private:
  using Values = std::vector<u32>;     // Sorted.
  using Cube = std::map<u32, Values>;  // By slot. Any other slot may have any value.

  [[nodiscard]] Cube cube_of(const Rule& rule) const {
    Cube cube;
    for (const Step& step : rule.steps) {
      Values& values = cube[step.slot];
      for (const Row row : network_.tables[step.table]) {
        if (values.empty() || values.back() != row.from) values.push_back(row.from);
      }
    }
    return cube;
  }

  void subtract(Cube cube, const Cube& higher, std::vector<Cube>& rest) {
    Cube common;
    for (const auto& [slot, values] : higher) {
      const auto own = cube.find(slot);
      work_ +=
          8 + values.size() + (own == cube.end() ? network_.slots[slot].size : own->second.size());
      if (own == cube.end()) {
        common[slot] = values;
      } else {
        std::ranges::set_intersection(own->second, values, std::back_inserter(common[slot]));
      }
      if (common[slot].empty()) return rest.push_back(std::move(cube));
    }
    for (auto& [slot, values] : common) {
      const auto [own, is_new] = cube.try_emplace(slot);
      if (is_new) {
        own->second.resize(network_.slots[slot].size);
        std::iota(own->second.begin(), own->second.end(), 0);
      }
      Values others;
      std::ranges::set_difference(own->second, values, std::back_inserter(others));
      own->second = std::move(others);
      if (!own->second.empty()) {
        for (const auto& entry : rest.emplace_back(cube)) work_ += 8 + entry.second.size();
      }
      own->second = std::move(values);
    }
  }

  Rule restrict(Rule rule, const Cube& cube) {
    for (const auto& [slot, values] : cube) {
      auto step = std::ranges::find(rule.steps, slot, &Step::slot);
      Table rows;
      for (const u32 value : values) {
        if (step == rule.steps.end()) {
          rows.push_back({value, value});
        } else {
          std::ranges::copy(rows_from(network_.tables[step->table], value),
                            std::back_inserter(rows));
        }
      }
      if (step == rule.steps.end()) step = rule.steps.insert(step, {Op::kPresent, slot});
      const auto [entry, is_new] = tables_.try_emplace(std::move(rows));
      if (is_new) entry->second = network_.add_table(entry->first);
      step->table = entry->second;
    }
    return rule;
  }

  Network& network_;
  const Ranking& ranking_;
  const std::vector<Rule>& rules_;
  std::vector<std::vector<Cube>> enabling_;  // By rank.
  std::map<Table, u32> tables_;
  u64 work_ = 0;
};

// Puts one slot in the place of the last ones.
void replace_slots(Network& network, u32 first, Tuples states) {
  const std::vector<Slot> inner(network.slots.begin() + first, network.slots.end());
  network.slots.resize(first);
  network.initial_states[0].resize(first);
  network.initial_states[0].push_back(0);
  std::erase_if(network.subsystems,
                [&](const Subsystem& subsystem) { return subsystem.first >= first; });
  const u32 size = states.size();
  network.slots.push_back(
      {"prio", size, [inner, all = std::make_shared<const Tuples>(std::move(states))](u32 value) {
         std::vector<std::string> parts(inner.size());
         for (std::size_t i = 0; i < inner.size(); ++i) {
           const u32 own = (*all)[value][i];
           parts[i] = inner[i].show ? inner[i].show(own) : std::to_string(own);
         }
         return "(" + list_some(parts, parts.size()) + ")";
       }});
}

void list_with_priorities(Workbench& bench, const Ranking& ranking, const Place& place,
                          Part& part) {
  Network& network = bench.network;
  Factors factors{.initial = {network.initial_states[0].begin() + part.first_slot,
                              network.initial_states[0].end()}};
  for (u32 slot = part.first_slot; slot < network.slots.size(); ++slot)
    factors.sizes.push_back(network.slots[slot].size);
  for (const Rule& rule : part.rules) {
    std::vector<Factors::Move>& moves = factors.vectors.emplace_back();
    for (const Step& step : rule.steps)
      moves.push_back({step.slot - part.first_slot, &network.tables[step.table]});
  }
  std::optional<ListedProduct> product =
      list_product(factors, limits::kAutomatonStates, limits::kAutomatonEdges, bench.context.poll);
  if (!product) {
    place.fail(
        fmt::format("these priorities need their operand listed, and it has more than {} states or "
                    "{} transitions",
                    limits::kAutomatonStates, limits::kAutomatonEdges));
  }
  std::map<std::pair<u32, std::optional<u32>>, Table> tables;  // By label and cause.
  const auto rank_of = [&](Graph::Edge edge) {
    return ranking.rank_of.at(part.rules[edge.label].label);
  };
  for (u32 state = 0; state < product->graph.states(); ++state) {
    std::set<u32> ranks;
    for (const Graph::Edge edge : product->graph.from(state)) ranks.insert(rank_of(edge));
    for (const Graph::Edge edge : product->graph.from(state)) {
      const std::set<u32>& above = ranking.above[rank_of(edge)];
      if (std::ranges::any_of(ranks, [&](u32 rank) { return above.contains(rank); })) continue;
      tables[{part.rules[edge.label].label, part.rules[edge.label].cause}].push_back(
          {state, edge.target});
    }
  }
  replace_slots(network, part.first_slot, std::move(product->states));
  part.rules.clear();
  for (auto& [key, rows] : tables) {
    part.rules.push_back({{{Op::kMove, part.first_slot, network.add_table(std::move(rows))}},
                          key.first,
                          key.second});
  }
}

}  // namespace

void prioritise(Workbench& bench, Parameters& scope, const Composition& node, Part& part) {
  for (const std::vector<Selection>& chain : node.priorities) {
    for (const Selection& selection : chain) {
      scope.for_each(selection.patterns, [&](const Token& token) {
        if (token.text == "tau") part.tau.reset();
      });
    }
  }
  const Ranking ranking = rank_labels(bench, scope, node, part);
  const std::size_t tables = bench.network.tables.size();
  if (std::optional<std::vector<Rule>> rules =
          CubeSplitter(bench.network, ranking, part.rules).run()) {
    part.rules = std::move(*rules);
    for (const Rule& rule : part.rules)
      bench.budget.spend(static_cast<double>(rule.steps.size()), scope.place_of(node.offset));
    return;
  }
  bench.network.tables.resize(tables);
  list_with_priorities(bench, ranking, scope.place_of(node.offset), part);
}

}  // namespace statewave::lts
