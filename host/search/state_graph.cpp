#include "host/search/state_graph.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "compiler/logic/vocabulary.hpp"
#include "host/search/expansion.hpp"

namespace statewave {
namespace {

constexpr u64 kPieceStates = 128;
constexpr u64 kBatchPieces = 128;

// With the copies that reversing and minimising make.
constexpr u64 kBytesPerState = 28;
constexpr u64 kBytesPerEdge = 24;

}  // namespace

StateGraph::StateGraph(const Setting& setting)
    : model_(setting.model),
      engine_(setting.engine),
      supplier_(setting.supplier),
      layout_(supplier_ != nullptr ? supplier_->layout() : model_.layout),
      levels_(setting.levels),
      transitions_(setting.transitions),
      poll_(setting.poll),
      contents_(setting.engine.explorer().contents()),
      allowance_(setting.engine.spare_host_bytes()),
      pool_(setting.threads) {
  if (contents_.log.size() >= ~u32{0} - 2) throw std::bad_alloc();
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

Valuation StateGraph::values_of(u32 state) const {
  return layout_.unpack(state_of(contents_.log[state]));
}

bool StateGraph::is_final(u32 state) const {
  if (supplier_ != nullptr) return false;
  const State words = state_of(contents_.log[state]);
  return statewave::is_final(model_.tables.view(), PlainWorkspace{words, {}});
}

std::vector<u32> StateGraph::initial_states() const {
  std::vector<u32> states(levels_.front().size());
  std::iota(states.begin(), states.end(), 0);
  std::ranges::sort(states, [this](u32 left, u32 right) {
    return less(contents_.log[left], contents_.log[right]);
  });
  return states;
}

// The edges are as the tables give them. They are charged to the allowance for good.
Graph StateGraph::find_edges(std::optional<u32> only_label) {
  const u64 states = contents_.log.size();
  const StateIndex index(contents_, allowance_, poll_);
  Graph graph;
  allowance_.take(states * sizeof(u64) + (only_label ? 0 : transitions_ * sizeof(Graph::Edge)));
  reserve_huge(graph.first, states + 1);
  if (!only_label) reserve_huge(graph.edges, transitions_);
  // While a batch is expanded, one thread appends the batch before it.
  std::vector<GraphPiece> pieces;
  std::vector<GraphPiece> filled;
  const auto append = [&] {
    for (const GraphPiece& piece : filled) {
      for (const u64 end : piece.ends) graph.first.push_back(graph.edges.size() + end);
      graph.edges.insert(graph.edges.end(), piece.edges.begin(), piece.edges.end());
    }
  };
  std::vector<u64> words;
  for (u64 begin = 0; begin < states; begin += kBatchPieces * kPieceStates) {
    poll_();
    const u64 count = std::min(kBatchPieces * kPieceStates, states - begin);
    words.clear();
    contents_.unfold(contents_.log.subspan(begin, count), words);
    const Expansion expansion{
        (supplier_ != nullptr ? supplier_->tables_for(engine_, words) : model_.tables).view(),
        supplier_ != nullptr, layout_.words, only_label, index};
    pieces.resize((count + kPieceStates - 1) / kPieceStates);
    pool_.run({0, pieces.size() + 1}, 2, [&](unsigned /*thread*/, Range range) {
      if (range.begin == 0) append();
      for (u64 i = std::max<u64>(range.begin, 1) - 1; i + 1 < range.end; ++i) {
        const u64 size = std::min(kPieceStates, count - i * kPieceStates);
        expansion.fill(pieces[i], std::span(words).subspan(i * kPieceStates * layout_.words,
                                                           size * layout_.words));
      }
    });
    u64 more = 0;
    for (const GraphPiece& piece : pieces) {
      if (piece.error) std::rethrow_exception(piece.error);
      more += piece.edges.size();
    }
    if (only_label) allowance_.take(more * kBytesPerEdge);
    if (graph.edges.size() + more > graph.edges.capacity())  // So that `append` cannot throw.
      graph.edges.reserve(std::max(graph.edges.size() + more, 2 * graph.edges.size()));
    pieces.swap(filled);
  }
  append();
  return graph;
}

Graph StateGraph::find_ordered_edges() {
  Graph graph = find_edges(std::nullopt);
  if (supplier_ == nullptr) return graph;
  const std::vector<std::string> texts = logic::list_labels(model_.network);
  std::vector<u32> order(texts.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](u32 label) -> const std::string& { return texts[label]; });
  std::vector<u32> ranks(order.size());
  for (u32 rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = rank;
  const auto precedes = [&](Graph::Edge left, Graph::Edge right) {
    return left.label != right.label
               ? ranks[left.label] < ranks[right.label]
               : less(contents_.log[left.target], contents_.log[right.target]);
  };
  for (u32 state = 0; state < graph.states(); ++state) {
    if (state % 4096 == 0) poll_();
    std::sort(graph.edges.data() + graph.first[state], graph.edges.data() + graph.first[state + 1],
              precedes);
  }
  return graph;
}

StateSpace StateGraph::list() {
  allowance_.take(kBytesPerState * contents_.log.size() +
                  (kBytesPerEdge - sizeof(Graph::Edge)) * transitions_);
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
  const Loan copies(allowance_, kBytesPerState * contents_.log.size());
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
