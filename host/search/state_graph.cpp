#include "host/search/state_graph.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "host/search/folded_states.hpp"

namespace statewave {
namespace {

constexpr u64 kSlice = 512;

// With the copies that growing, reversing and minimising make.
constexpr u64 kBytesPerState = 48;
constexpr u64 kBytesPerEdge = 24;

}  // namespace

StateGraph::StateGraph(const Model& model, LocalEngine& engine, Supplier* supplier,
                       std::span<const Range> levels, std::function<void()> poll)
    : model_(model),
      engine_(engine),
      supplier_(supplier),
      layout_(supplier != nullptr ? supplier->layout() : model.layout),
      levels_(levels),
      poll_(std::move(poll)),
      contents_(engine.explorer().contents()),
      budget_(engine.spare_host_bytes()) {
  const u64 taken = kBytesPerState * contents_.log.size();
  if (taken > budget_ || contents_.log.size() >= ~u32{0} - 2) throw std::bad_alloc();
  budget_ -= taken;
}

State StateGraph::state_of(u64 key) const {
  State state;
  contents_.unfold({&key, 1}, state);
  return state;
}

bool StateGraph::less(u64 left_key, u64 right_key) const {
  if (supplier_ != nullptr) {
    return model_.network.evaluator->less(layout_.unpack(state_of(left_key)),
                                          layout_.unpack(state_of(right_key)));
  }
  return layout_.words == 1 ? left_key < right_key : state_of(left_key) < state_of(right_key);
}

u64 StateGraph::home_of(std::span<const u64> state) const {
  u64 hash = 0;
  for (const u64 word : state) hash = ((hash ^ hash >> 29) + word) * kFirstHashFactor;
  return (hash ^ hash >> 32) * kFirstHashFactor >> (64 - std::countr_zero(cells_.size()));
}

void StateGraph::index() {
  cells_.resize(std::bit_ceil(contents_.log.size() * 3 / 2 + 2));
  for (u32 number = 0; number < contents_.log.size(); ++number) {
    if (number % kSlice == 0) poll_();
    u64 cell = home_of(state_of(contents_.log[number]));
    while (cells_[cell] != 0) cell = (cell + 1) & (cells_.size() - 1);
    cells_[cell] = number + 1;
  }
}

u32 StateGraph::number_of(std::span<const u64> state) const {
  for (u64 cell = home_of(state); cells_[cell] != 0; cell = (cell + 1) & (cells_.size() - 1)) {
    const u64 key = contents_.log[cells_[cell] - 1];
    u32 word = 0;
    while (word < layout_.words && state[word] == contents_.word_of(key, word)) {
      ++word;
    }
    if (word == layout_.words) return cells_[cell] - 1;
  }
  throw std::logic_error("a successor is missing from a finished search");
}

Graph StateGraph::find_edges(std::optional<u32> only_label) {
  index();
  Graph graph;
  std::vector<u64> words;
  PlainWorkspace space;
  const auto add = [&](u32 label) {
    if (!only_label || label == only_label) graph.edges.push_back({label, number_of(space.to)});
    return true;
  };
  for (u64 begin = 0; begin < contents_.log.size(); begin += kSlice) {
    poll_();
    if (graph.edges.size() * kBytesPerEdge > budget_) throw std::bad_alloc();
    words.clear();
    contents_.unfold(contents_.log.subspan(begin, std::min(kSlice, contents_.log.size() - begin)),
                     words);
    const TableView tables =
        (supplier_ != nullptr ? supplier_->tables_for(engine_, words) : model_.tables).view();
    for (u64 first = 0; first < words.size(); first += layout_.words) {
      space.from = std::span(words).subspan(first, layout_.words);
      if (supplier_ == nullptr) {
        for_each_successor(tables, space, add);
      } else if (!for_each_leaf(tables, space,
                                [&](Leaf leaf) { return leaf.for_each_move(space, add); })) {
        throw std::logic_error("a state lacks a row that was supplied");
      }
      graph.end_state();
    }
  }
  return graph;
}

StateSpace StateGraph::list() {
  sorted_.assign(contents_.log.begin(), contents_.log.end());
  contents_.log = sorted_;
  for (const Range level : levels_) {
    poll_();
    std::ranges::sort(std::span(sorted_).subspan(level.begin, level.size()),
                      [this](u64 left, u64 right) { return less(left, right); });
  }
  const Graph found = find_edges(std::nullopt);

  const Network& network = model_.network;
  std::vector<bool> is_used;
  for (const Graph::Edge edge : found.edges) {
    if (edge.label >= is_used.size()) is_used.resize(edge.label + 1);
    is_used[edge.label] = true;
  }
  std::multimap<std::string, u32> by_text;
  for (u32 label = 0; label < is_used.size(); ++label) {
    if (!is_used[label]) continue;
    by_text.emplace(
        supplier_ != nullptr ? network.evaluator->show_label(label) : network.labels[label], label);
  }
  StateSpace space{.initial_states = static_cast<u32>(levels_.front().size())};
  std::vector<u32> ranks(is_used.size());
  for (const auto& [text, label] : by_text) {
    ranks[label] = static_cast<u32>(space.labels.size());
    if (text == network.hidden_label) space.hidden = ranks[label];
    space.labels.push_back(text);
  }
  space.graph.edges.reserve(found.edges.size());
  for (u32 state = 0; state < found.states(); ++state) {
    for (const auto [label, target] : found.from(state))
      space.graph.edges.push_back({ranks[label], target});
    space.graph.end_state();
  }
  return space;
}

std::optional<StateGraph::Divergence> StateGraph::find_divergence() {
  const u32 hidden = model_.network.labels.find(model_.network.hidden_label).value_or(0);
  const Graph graph = find_edges(hidden);
  const std::vector<bool> diverges = find_divergent(graph, hidden);
  constexpr u32 kNone = ~u32{0};
  u32 least = kNone;
  const auto consider = [&](u32 state) {
    if (diverges[state] && (least == kNone || less(contents_.log[state], contents_.log[least])))
      least = state;
  };
  Divergence found;
  for (; found.level < levels_.size(); ++found.level) {
    for (u64 i = levels_[found.level].begin; i < levels_[found.level].end; ++i)
      consider(static_cast<u32>(i));
    if (least != kNone) break;
  }
  for (std::set<u32> seen; least != kNone;) {
    const u32 state = least;
    found.path.push_back(state_of(contents_.log[state]));
    if (!seen.insert(state).second) return found;
    least = kNone;
    // The loop is closed as soon as it can be.
    for (const Graph::Edge edge : graph.from(state)) {
      if (seen.contains(edge.target)) consider(edge.target);
    }
    if (least != kNone) continue;
    for (const Graph::Edge edge : graph.from(state)) consider(edge.target);
  }
  return std::nullopt;
}

}  // namespace statewave
