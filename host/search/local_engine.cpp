#include "host/search/local_engine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <utility>

namespace statewave {

LocalEngine::LocalEngine(const PackedTables& tables, const EngineOptions& options, Rank rank)
    : tables_(tables),
      options_(options),
      rank_(rank),
      may_try_gpu_(options.backend == BackendChoice::kAuto),
      on_gpu_(options.backend == BackendChoice::kGpu),
      reason_(may_try_gpu_ ? "the search is too small to gain from a GPU" : "as --backend asks"),
      capacity_{.states = options.initial.states,
                .outbox = rank.count > 1 ? options.initial.outbox * rank.count : 0},
      budget_(on_gpu_ ? options.device_memory : options.cpu.free_bytes),
      fired_earlier_(tables.header.labels) {
  options_.gpu.host_log_bytes = host_budget() / 2;
  if (!on_gpu_) return;
  const GpuProbe probe = probe_gpu(options.gpu_turn);
  if (!probe.usable) throw DeviceError("--backend gpu needs a usable GPU: " + probe.description);
  device_ = probe.description;
}

Backend& LocalEngine::explorer() {
  if (!backend_) throw std::bad_alloc();
  return *backend_;
}

std::unique_ptr<Backend> LocalEngine::make_backend(bool on_gpu) const {
  if (on_gpu) return make_gpu_backend(tables_, options_.gpu, rank_);
  return std::make_unique<CpuBackend>(tables_, options_.cpu, rank_);
}

u64 LocalEngine::budget_of(const Backend& backend, bool on_gpu) const {
  return std::min(backend.free_bytes(), on_gpu ? options_.device_memory : ~u64{0});
}

u64 LocalEngine::spare_host_bytes() const {
  const u64 log = log_ ? (log_->size() - log_->on_disk()) * sizeof(u64) : 0;
  return less(host_budget(), aside_ + (on_gpu_ ? log : capacity_.bytes()));
}

void LocalEngine::load(const Layout& layout, std::span<const Range> /*levels*/,
                       const StateFeed& feed, const std::function<void()>& change) {
  FoldedStates states = begin_load(layout.words);
  feed([&](std::span<const u64> words) { states.add(words); });
  finish_load(std::move(states), layout.bits, change);
}

// The new states take the room of the old set.
FoldedStates LocalEngine::begin_load(u32 words, u64 taken) {
  if (backend_) backend_->drop_set();
  const u64 spare = spare_host_bytes() + (backend_ && !on_gpu_ ? capacity_.set_bytes() : 0);
  const u64 bytes = std::max(less(spare, taken) / 4, host_budget() / 32);
  return {words, options_.spill_folder, bytes / sizeof(u64)};
}

void LocalEngine::finish_load(FoldedStates states, u32 bits, const std::function<void()>& change) {
  const Capacity used = states.size();
  Capacity wanted = capacity_;
  wanted.bits = bits;
  if (used.states > wanted.states) wanted.states = used.states + used.states / 2;
  wanted.nodes = states.words() == 1
                     ? 0
                     : std::min(std::max(options_.initial.nodes, used.nodes + used.nodes / 2),
                                NodeStore::kMaxNodes);
  const auto plan = [&] {
    const u64 copy = on_gpu_ ? 0 : 2 * used.nodes * sizeof(u64);
    // However small the budget, the first levels are checked.
    const std::optional<Capacity> fitted = fit_capacity(wanted, used, less(store_budget(), copy));
    if (!fitted && wanted.states > options_.initial.states) throw std::bad_alloc();
    return fitted.value_or(wanted);
  };
  plan();
  fired_earlier_ = fired_labels();
  backend_.reset();
  change();
  log_ = states.take_log();
  std::unique_ptr<Backend> next = make_backend(on_gpu_);
  budget_ = budget_of(*next, on_gpu_);
  capacity_ = plan();
  if (!next->load(*log_, states.node_values(), capacity_)) throw std::bad_alloc();
  backend_ = std::move(next);
}

// The log gives way to what is set aside. Nothing moves in memory for that.
bool LocalEngine::set_aside(u64 bytes) {
  aside_ = bytes;
  if (on_gpu_) return bytes <= host_budget() / 2;
  if (bytes + capacity_.bytes() <= host_budget()) return true;
  const std::optional<Capacity> next = fit_capacity(capacity_, explorer().used(), store_budget());
  return next && next->states == capacity_.states && next->nodes == capacity_.nodes &&
         resize(*next);
}

bool LocalEngine::resize(Capacity capacity) {
  if (!explorer().resize(capacity)) return false;
  capacity_ = capacity;
  return true;
}

bool LocalEngine::grow(u64 full) {
  const Capacity used = explorer().used();
  const std::optional<Capacity> next = plan_growth(capacity_, used, full, store_budget());
  if (next && resize(*next)) return true;
  // The host often has more memory than the card.
  if (!on_gpu_ || options_.backend != BackendChoice::kAuto || !move_over(full)) return false;
  reason_ = fmt::format("moved back from the GPU, which was full at {} states", used.states);
  return true;
}

bool LocalEngine::grow_early() {
  const Capacity used = explorer().used();
  const auto is_tight = [](u64 size, u64 room) { return size > room - room / 8; };
  const u64 full = (is_tight(used.states, capacity_.states) ? u64{kStatesFull} : 0) |
                   (is_tight(used.nodes, capacity_.nodes) ? u64{kNodesFull} : 0);
  const std::optional<Capacity> next = plan_growth(capacity_, used, full, store_budget());
  return resize(full != 0 && next ? *next : capacity_);
}

void LocalEngine::begin_level(u64 width) {
  if (!may_try_gpu_ || explorer().used().states < options_.gpu_from_states) return;
  if (width < options_.gpu_from_width) {
    reason_ = "the levels are too narrow to gain from a GPU";
    return;
  }
  may_try_gpu_ = false;
  const GpuProbe probe = probe_gpu(options_.gpu_turn);
  if (!probe.usable) {
    reason_ = "no usable GPU: " + probe.description;
    return;
  }
  device_ = probe.description;
  try {
    reason_ = move_over(0) ? fmt::format("moved from the CPU at a level of {} states", width)
                           : "the GPU has too little free memory";
  } catch (const std::runtime_error& error) {
    reason_ = fmt::format("no usable GPU: {}", error.what());
  }
}

bool LocalEngine::move_over(u64 full) try {
  const bool to_gpu = !on_gpu_;
  std::unique_ptr<Backend> next = make_backend(to_gpu);
  const u64 budget = budget_of(*next, to_gpu);
  const Capacity used = backend_->used();
  const u64 taken = to_gpu ? 0 : used.nodes * sizeof(u64) + aside_;
  const std::optional<Capacity> capacity = plan_growth(capacity_, used, full, less(budget, taken));
  if (!capacity || !next->load(*log_, backend_->contents().node_values, *capacity)) return false;
  fired_earlier_ = fired_labels();
  backend_ = std::move(next);
  on_gpu_ = to_gpu;
  budget_ = budget;
  capacity_ = *capacity;
  return true;
} catch (const std::bad_alloc&) {
  return false;
}

std::vector<bool> LocalEngine::fired_labels() {
  std::vector<bool> fired = fired_earlier_;
  if (backend_) backend_->collect_fired(fired);
  return fired;
}

Resources LocalEngine::resources() {
  const unsigned threads = options_.cpu.threads;
  return {.on_gpu = on_gpu_,
          .processor = on_gpu_ ? device_
                               : fmt::format("{} thread{}, {}", threads, threads == 1 ? "" : "s",
                                             vector_instructions()),
          .backend_reason = reason_,
          .memory_budget = budget_,
          .store_bytes = capacity_.bytes(),
          .set_bytes = capacity_.set_bytes(),
          .disk_bytes = log_ ? log_->on_disk() * sizeof(u64) : 0};
}

}  // namespace statewave
