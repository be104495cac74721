#include "kernels/cpu/cpu_backend.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace statewave {
namespace {

constexpr u64 kRebuildGrain = 16384;

}  // namespace

CpuBackend::CpuBackend(const PackedTables& tables, const CpuOptions& options, Rank rank)
    : tables_(tables.view()),
      trees_(tables.trees),
      options_(options),
      workers_(options.threads,
               Worker(tables.header, options.batch, options.free_bytes / options.threads / 32)),
      outbox_sizes_(rank.count),
      pool_(options.threads) {
  store_.counters = &counters_;
  store_.nodes.count = &counters_.nodes;
  store_.outbox = {.rank = rank, .sizes = outbox_sizes_.data()};
}

u64 CpuBackend::free_bytes() const {
  const u64 buffers = workers_.size() * workers_.front().bytes();
  return options_.free_bytes - std::min(options_.free_bytes, buffers);
}

bool CpuBackend::load(Log& log, std::span<const u64> node_values, Capacity capacity) {
  host_log_ = &log;
  if (!resize_arrays(capacity)) return false;
  std::ranges::copy(node_values, store_.nodes.values);
  counters_.states = log.size();
  counters_.nodes = node_values.size() - 1;
  return rebuild_set(capacity) && rebuild_node_cells(capacity);
}

bool CpuBackend::resize(Capacity capacity) {
  // Hash tables are dropped first and built again from the arrays, so old and new never coexist.
  const bool new_set = capacity.states != store_.log_end || capacity.shape() != store_.set;
  const bool new_cells = capacity.nodes != store_.nodes.capacity;
  if (new_set) cells_.release();
  if (new_cells) node_cells_.release();
  return resize_arrays(capacity) && (!new_set || rebuild_set(capacity)) &&
         (!new_cells || rebuild_node_cells(capacity));
}

bool CpuBackend::resize_arrays(Capacity capacity) {
  for (Worker& worker : workers_) worker.forget_states();
  host_log_->keep_within(window_ = capacity.window);
  if (!host_log_->reserve(capacity.states)) return false;
  store_.log = {host_log_->data()};
  store_.log_end = capacity.states;
  if (!node_values_.resize((capacity.nodes + 1) * sizeof(u64))) return false;
  store_.nodes.values = node_values_.as<u64>();
  store_.nodes.capacity = capacity.nodes;
  if (!outbox_.resize(capacity.outbox * sizeof(u64))) return false;
  store_.outbox.words = outbox_.as<u64>();
  store_.outbox.section = capacity.outbox / store_.outbox.rank.count;
  return true;
}

bool CpuBackend::rebuild_set(Capacity capacity) {
  if (!cells_.resize(capacity.set_bytes())) return false;
  store_.set = {capacity.shape(), cells_.as<u32>()};
  run_on_log({0, counters_.states}, kRebuildGrain,
             [&](unsigned /*thread*/, Range piece) { restore_range(store_, piece); });
  return std::exchange(counters_.full, 0) == 0;
}

bool CpuBackend::rebuild_node_cells(Capacity capacity) {
  if (!node_cells_.resize(capacity.nodes * NodeStore::kCellsPerNode * sizeof(u32))) return false;
  store_.nodes.cells = node_cells_.as<u32>();
  pool_.run({1, counters_.nodes + 1}, kRebuildGrain, [&](unsigned /*thread*/, Range piece) {
    constexpr u64 kAhead = 32;
    const NodeStore nodes = store_.nodes;
    for (u64 node = piece.begin; node < piece.end; ++node) {
      const u64 later = std::min(node + kAhead, piece.end - 1);
      __builtin_prefetch(nodes.cells + nodes.home(nodes.values[later]));
      nodes.restore(static_cast<u32>(node));
    }
  });
  return true;
}

void CpuBackend::prepare_picking(Range range) {
  if (picked_.size() < range.size()) picked_.resize(range.size());
  store_.picked = picked_.data();
  tables_.trees = trees_.cells.data();
}

void CpuBackend::run_on_log(Range range, u64 grain, const ThreadPool::Job& job) {
  store_.sources = store_.log;
  host_log_->in_parts(range, [&](Range part) { pool_.run(part, grain, job); });
}

Wave CpuBackend::expand(Range range) {
  host_log_->keep_within(window_);
  if (tables_.on_demand) prepare_picking(range);
  std::ranges::fill(outbox_sizes_, 0);
  store_.sources = store_.log;
  host_log_->in_parts(range, [this](Range part) { expand_sources(part); });
  return end_wave();
}

Wave CpuBackend::expand_picked(Range part) {
  prepare_picking(part);
  std::ranges::fill(outbox_sizes_, 0);
  store_.sources = {picked_.data()};
  expand_sources(part);
  return end_wave();
}

void CpuBackend::expand_sources(Range range) {
  pool_.run(range, options_.grain, [this](unsigned thread, Range piece) {
    expand_range(tables_, store_, workers_[thread], piece);
  });
}

Wave CpuBackend::end_wave() {
  const Wave wave = finish_wave(counters_, store_);
  host_log_->extend_to(counters_.states);
  return wave;
}

std::span<const u64> CpuBackend::outgoing(u32 rank) {
  return {store_.outbox.words + rank * store_.outbox.section, outbox_sizes_[rank]};
}

u64 CpuBackend::admit(std::span<const u64> words) {
  const u32 width = tables_.words;
  pool_.run({0, words.size() / width}, options_.grain * 4, [&](unsigned thread, Range piece) {
    admit_states(store_, workers_[thread], width, &words[piece.begin * width], piece.size());
  });
  return end_wave().full;
}

template <class Visit>
void CpuBackend::for_each_entry(Range range, Visit visit) {
  run_on_log(range, options_.grain * 4, [&](unsigned thread, Range piece) {
    const auto run = [&](auto space) {
      for (u64 index = piece.begin; index < piece.end; ++index) visit(thread, space, index);
    };
    u64* scratch = workers_[thread].scratch.data();
    if (tables_.words == 1) {
      run(NarrowWorkspace(store_.nodes, 1, scratch, 1));
    } else {
      run(WideWorkspace(store_.nodes, tables_.words, scratch, 1));
    }
  });
}

std::optional<State> CpuBackend::least(Range range, const Query& query) {
  std::vector<u64> best(workers_.size(), kNoEntry);
  for_each_entry(range, [&](unsigned thread, auto& space, u64 index) {
    if (!satisfies(tables_, store_, space, query, index)) return;
    if (lesser()(best[thread], index) == index) best[thread] = index;
  });
  const u64 index = std::accumulate(best.begin(), best.end(), kNoEntry, lesser());
  if (index == kNoEntry) return std::nullopt;
  State state;
  contents().unfold({&store_.log[index], 1}, state);
  return state;
}

u64 CpuBackend::pick(Range range, const Query& query) {
  prepare_picking(range);
  for_each_entry(range, [&](unsigned /*thread*/, auto& space, u64 index) {
    space.load(store_.log[index]);
    if (may_satisfy(tables_, space, query)) store_.pick(&store_.log[index], 1);
  });
  return finish_wave(counters_, store_).picked;
}

void CpuBackend::read_picked(Range part, std::vector<u64>& words) {
  words.clear();
  contents().unfold(std::span(picked_).subspan(part.begin, part.size()), words);
}

bool CpuBackend::start_marking() {
  if (!marked_entries_.resize(Bits::words_for(counters_.states) * sizeof(u32)) ||
      !marked_positions_.resize(Bits::words_for(store_.set.cell_count()) * sizeof(u32))) {
    return false;
  }
  store_.marked_entries = {marked_entries_.as<u32>()};
  store_.marked_positions = {marked_positions_.as<u32>()};
  return true;
}

u64 CpuBackend::mark(Range range, bool with_ends) {
  counters_.marked = 0;
  run_on_log(range, options_.grain, [this, with_ends](unsigned thread, Range piece) {
    mark_range(tables_, store_, workers_[thread], piece, with_ends);
  });
  return counters_.marked;
}

Linked CpuBackend::link(Range range) {
  for_each_entry(range, [this](unsigned /*thread*/, auto& space, u64 index) {
    graph_.link(tables_, store_, space, index);
  });
  return {counters_.edges, counters_.queued};
}

bool CpuBackend::start_linking(u64 edges, u64 unmarked, u64 bytes) {
  const u64 positions = store_.set.cell_count() + 1;
  if (ReverseGraph::bytes(positions, edges, unmarked) > bytes ||
      !first_edges_.resize(positions * sizeof(u64)) ||
      !edges_.resize(edges * sizeof(ReverseGraph::Edge)) ||
      !queue_.resize(unmarked * sizeof(u64))) {
    return false;
  }
  graph_ = {first_edges_.as<u64>(), edges_.as<ReverseGraph::Edge>(), queue_.as<u64>()};
  counters_.edges = 0;
  return true;
}

Linked CpuBackend::spread(Range queue) {
  pool_.run(queue, options_.grain, [this](unsigned /*thread*/, Range piece) {
    for (u64 place = piece.begin; place < piece.end; ++place) graph_.spread(store_, place);
  });
  return {counters_.edges, counters_.queued};
}

void CpuBackend::collect_fired(std::vector<bool>& fired) const {
  const Slice<u32> labels = tables_[tables_.row_labels];
  for (const Worker& worker : workers_) {
    for (u32 label = 0; label < tables_.labels; ++label) {
      if (worker.fired_labels[label] != 0) fired[label] = true;
    }
    for (u32 row = 0; row < labels.size(); ++row) {
      for (u32 bits = worker.fired_rows[row]; bits != 0; bits &= bits - 1) {
        fired[labels[row + static_cast<u32>(std::countr_zero(bits))]] = true;
      }
    }
  }
}

Contents CpuBackend::contents() {
  return {{store_.log.keys, counters_.states},
          {store_.nodes.values, counters_.nodes + 1},
          tables_.words};
}

}  // namespace statewave
