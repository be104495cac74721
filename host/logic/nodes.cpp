#include "host/logic/nodes.hpp"

#include <algorithm>

namespace statewave::logic {

void Nodes::add_mode(u32 mode) {
  const u32 pages = world_.graph().states() / kPageStates + 1;
  loan_.add(pages * sizeof(void*));
  if (mode >= by_mode_.size()) by_mode_.resize(mode + 1);
  by_mode_[mode].resize(pages);
}

void Nodes::add_page(std::unique_ptr<Page>& page) {
  loan_.add(sizeof(Page));
  page = std::make_unique<Page>();
}

u32 Nodes::append(Node node, u32 parent) {
  if (size_ % kChunkNodes == 0) {
    if (size_ >= kNone / 2) throw std::bad_alloc();
    loan_.add(sizeof(Chunk));
    chunks_.push_back(std::make_unique<Chunk>());
  }
  (*chunks_.back())[size_ % kChunkNodes] = {node, parent};
  return size_++;
}

bool Nodes::expand_next() {
  world_.tick();
  const Graph& graph = world_.graph();
  const u32 number = expanded_++;
  prefetch([&](u32 ahead) { return std::min(number + ahead, size_ - 1); });
  const Node node = (*this)[number];
  if (product_.enter(node)) return true;
  for (const Graph::Edge edge : graph.from(node.state)) {
    for (const Product::Step& step : product_.steps(edge)) add({edge.target, step.mode}, number);
  }
  return false;
}

Run Nodes::run_to(u32 number) const {
  Run run{{(*this)[number].state}};
  for (u32 parent = 0; (parent = entry(number).parent) != kNone; number = parent) {
    run.states.push_back((*this)[parent].state);
    any_hop(parent, [&](const Hop& hop) {
      if (hop.target == number) run.labels.push_back(hop.label);
      return hop.target == number;
    });
  }
  std::ranges::reverse(run.states);
  std::ranges::reverse(run.labels);
  return run;
}

}  // namespace statewave::logic
