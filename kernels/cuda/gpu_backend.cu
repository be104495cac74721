#include "kernels/cuda/gpu.hpp"

#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/reduce.h>

#include <algorithm>
#include <cstddef>

#include "kernels/cuda/device_log.cuh"
#include "kernels/cuda/kernels.cuh"

namespace statewave {
namespace {

constexpr u64 kMaxScratchBytes = u64{256} << 20;

template <class Function>
void for_each_number(u64 count, Function function) {
  thrust::for_each_n(thrust::device, thrust::counting_iterator<u64>(0), count, function);
}

// Gives Thrust's algorithms a block that was set aside at the start. A trace is often wanted just
// when the device has no memory left.
class ReservedAllocator {
 public:
  using value_type = char;

  char* allocate(std::ptrdiff_t bytes) {
    const u64 size = (static_cast<u64>(bytes) + kAlignment - 1) / kAlignment * kAlignment;
    if (used_ + size > kBytes) throw DeviceError("a reduction needs more than its reserved memory");
    ++live_;
    return block_.data() + std::exchange(used_, used_ + size);
  }

  void deallocate(char* /*memory*/, std::size_t /*bytes*/) {
    if (--live_ == 0) used_ = 0;
  }

 private:
  static constexpr u64 kBytes = u64{1} << 20;
  static constexpr u64 kAlignment = 256;

  DeviceArray<char> block_{kBytes};
  u64 used_ = 0;
  u32 live_ = 0;
};

// The device's copy of the trees. Only what has changed crosses the bus.
class DeviceTrees {
 public:
  explicit DeviceTrees(const TreeImage& host) : host_(host) {}

  const u64* update() {
    const auto [first_new, patches] = follower_.follow(host_);
    cells_.reserve(host_.cells.size(), first_new);
    cells_.write(std::span(host_.cells).subspan(first_new), first_new);
    if (!patches.empty()) {
      patches_.reserve(patches.size());
      patches_.write(patches);
      for_each_number(patches.size() / 2, PatchCell{patches_.data(), cells_.data()});
    }
    return cells_.data();
  }

 private:
  const TreeImage& host_;
  DeviceArray<u64> cells_, patches_;
  TreeFollower follower_;
};

template <class Workspace>
class GpuBackend final : public Backend {
 public:
  GpuBackend(const PackedTables& tables, const GpuOptions& options, Rank rank)
      : host_entries_(options.host_log_bytes / sizeof(u64)),
        trees_(tables.trees),
        grid_(plan_grid(tables, options)),
        image_(tables.image.size()),
        scratch_(scratch_words(tables.header.words) * grid_.blocks * grid_.threads),
        fired_(tables.header.labels),
        least_of_warp_(u64{grid_.blocks} * grid_.threads / kWarpSize),
        state_(tables.header.words),
        unfolded_(tables.header.words),
        outbox_sizes_(rank.count),
        outgoing_(rank.count) {
    image_.write(tables.image);
    context_.tables = {tables.header, image_.data()};
    context_.scratch = scratch_.data();
    context_.fired = fired_.data();
    context_.filter_keys = options.filter_keys;
    context_.queue_keys = options.queue_keys;
    context_.shared_table_words =
        (grid_.shared_bytes - fixed_shared_bytes(options)) / u32{sizeof(u64)};
    store().outbox = {.rank = rank, .sizes = outbox_sizes_.data()};
    store().counters = device_counters_.data();
    store().nodes.count = &device_counters_.data()->nodes;
  }

  [[nodiscard]] u64 free_bytes() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "read the free memory");
    return free - free / 20;
  }

  [[nodiscard]] bool load(Log& log, std::span<const u64> node_values, Capacity capacity) override {
    host_log_ = &log;
    log_ = std::make_unique<DeviceLog>(log, host_entries_);
    counters_.states = log.size();
    capacity_ = capacity;
    if (!log_->resize(log.size(), capacity) || !resize_node_values(capacity)) return false;
    node_values_.write(node_values);
    counters_.nodes = node_values.size() - 1;
    return resize_outbox(capacity) && rebuild_set(capacity) && rebuild_node_cells(capacity);
  }

  [[nodiscard]] bool resize(Capacity capacity) override {
    // The hash tables are dropped first, which leaves room for the arrays to be copied.
    const bool new_set =
        capacity.states != capacity_.states || capacity.shape() != capacity_.shape();
    const bool new_log = capacity.states != capacity_.states || capacity.window != capacity_.window;
    const bool new_cells = capacity.nodes != capacity_.nodes;
    if (new_set) cells_.release();
    if (new_cells) node_cells_.release();
    capacity_ = capacity;
    return (!new_log || log_->resize(counters_.states, capacity)) &&
           (!new_cells || resize_node_values(capacity)) && resize_outbox(capacity) &&
           (!new_set || rebuild_set(capacity)) && (!new_cells || rebuild_node_cells(capacity));
  }

  void drop_set() override { cells_.release(); }

  [[nodiscard]] Capacity used() const override { return {counters_.states, counters_.nodes}; }

  Wave expand(Range range) override {
    if (context_.tables.on_demand) prepare_picking(range);
    return run_logging([&] {
      clear_outbox();
      run_on_log(wave_kernel(context_.tables), range);
    });
  }

  Wave expand_picked(Range part) override {
    prepare_picking(part);
    return run_logging([&] {
      clear_outbox();
      store().sources = {store().picked};
      if (part.size() != 0) run_counted(walk_kernel<Workspace>, part);
    });
  }

  [[nodiscard]] std::span<const u64> outgoing(u32 rank) override {
    u64 size = 0;
    outbox_sizes_.read({&size, 1}, rank);
    outgoing_[rank].resize(size);
    outbox_.read(outgoing_[rank], rank * store().outbox.section);
    return outgoing_[rank];
  }

  [[nodiscard]] u64 admit(std::span<const u64> words) override {
    inbox_.reserve(words.size());
    inbox_.write(words);
    const Range states{0, words.size() / context_.tables.words};
    const u64* inbox = inbox_.data();
    return run_logging([&] { run_counted(admit_kernel<Workspace>, states, inbox); }).full;
  }

  u64 pick(Range range, const Query& query) override {
    prepare_picking(range);
    run_on_log(pick_kernel<Workspace>, range, send(query));
    return std::exchange(counters_.picked, 0);
  }

  void read_picked(Range part, std::vector<u64>& words) override {
    words = unfold(store().picked + part.begin, part.size());
  }

  std::optional<State> least(Range range, const Query& query) override {
    std::optional<State> best;
    log_->in_parts(range, [&](Range part, Window keys) {
      store().sources = keys;
      const Grid grid = grid_for(part);
      u64* candidates = least_of_warp_.data();
      launch(select_kernel<Workspace>, grid, context_, part, send(query), candidates);
      const LesserEntry lesser{keys, store().nodes.values, context_.tables.words};
      const u64 warps = u64{grid.blocks} * grid.threads / kWarpSize;
      const u64 index = thrust::reduce(thrust::cuda::par(allocator_), candidates,
                                       candidates + warps, kNoEntry, lesser);
      if (index == kNoEntry) return;
      if (State state = unfold(&keys[index], 1); !best || state < *best) best = std::move(state);
    });
    return best;
  }

  [[nodiscard]] bool start_marking() override {
    if (!marked_entries_.resize(Bits::words_for(counters_.states)) ||
        !marked_positions_.resize(Bits::words_for(store().set.cell_count()))) {
      return false;
    }
    store().marked_entries = {marked_entries_.data()};
    store().marked_positions = {marked_positions_.data()};
    return true;
  }

  u64 mark(Range range, bool with_ends) override {
    run_on_log(mark_kernel<Workspace>, range, with_ends);
    return std::exchange(counters_.marked, 0);
  }

  Linked link(Range range) override {
    run_on_log(link_kernel<Workspace>, range, graph_);
    return {counters_.edges, counters_.queued};
  }

  [[nodiscard]] bool start_linking(u64 edges, u64 unmarked, u64 bytes) override {
    const u64 positions = store().set.cell_count() + 1;
    if (ReverseGraph::bytes(positions, edges, unmarked) > bytes ||
        !first_edges_.resize(positions) || !edges_.resize(edges) || !queue_.resize(unmarked)) {
      return false;
    }
    graph_ = {first_edges_.data(), edges_.data(), queue_.data()};
    counters_.edges = 0;
    return true;
  }

  Linked spread(Range queue) override {
    run_counted(spread_kernel, queue, graph_);
    return {counters_.edges, counters_.queued};
  }

  [[nodiscard]] Contents contents() override {
    log_->copy_to_host(counters_.states);
    const u64 known = host_node_values_.size();
    host_node_values_.resize(counters_.nodes + 1);
    node_values_.read(std::span(host_node_values_).subspan(known), known);
    return {{host_log_->data(), counters_.states}, host_node_values_, context_.tables.words};
  }

  void collect_fired(std::vector<bool>& fired) const override {
    const std::vector<u32> flags = fired_.read(context_.tables.labels);
    for (std::size_t label = 0; label < flags.size(); ++label) {
      if (flags[label] != 0) fired[label] = true;
    }
  }

 private:
  static u32 fixed_shared_bytes(const GpuOptions& options) {
    const u32 keys = options.filter_keys + options.block_threads / kWarpSize * options.queue_keys;
    return static_cast<u32>(sizeof(BlockHeader) + keys * sizeof(SharedKey));
  }

  static auto wave_kernel(const TableHeader& tables) {
    return tables.on_demand ? &walk_kernel<Workspace> : &expand_kernel<Workspace>;
  }

  // As many blocks as the device runs at once, or fewer if very wide states need the scratch.
  static Grid plan_grid(const PackedTables& tables, const GpuOptions& options) {
    Grid grid{1, options.block_threads, fixed_shared_bytes(options)};
    if (grid.shared_bytes + tables.image.size() <= options.shared_bytes) {
      grid.shared_bytes += static_cast<u32>(tables.image.size());
    }
    int device = 0;
    check(cudaGetDevice(&device), "name the device");
    int processors = 0;
    int resident = 0;
    check(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device),
          "count the multiprocessors");
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, wave_kernel(tables.header),
                                                        static_cast<int>(grid.threads),
                                                        grid.shared_bytes),
          "size the grid");
    const u64 block_scratch = scratch_words(tables.header.words) * sizeof(u64) * grid.threads;
    const u64 blocks = std::min(static_cast<u64>(processors) * static_cast<u64>(resident),
                                kMaxScratchBytes / (block_scratch + 1));
    grid.blocks = static_cast<u32>(std::max<u64>(blocks, 1));
    return grid;
  }

  Store& store() { return context_.store; }

  [[nodiscard]] Grid grid_for(Range range) const {
    Grid grid = grid_;
    const u64 needed = (range.size() + grid.threads - 1) / grid.threads;
    grid.blocks = static_cast<u32>(std::clamp<u64>(needed, 1, grid.blocks));
    return grid;
  }

  // The counters are all that crosses the bus for a wave.
  template <class Kernel, class... Arguments>
  void run_counted(Kernel kernel, Range range, Arguments... arguments) {
    device_counters_.write({&counters_, 1});
    launch(kernel, grid_for(range), context_, range, arguments...);
    counters_ = device_counters_.read(1).front();
  }

  template <class Kernel, class... Arguments>
  void run_on_log(Kernel kernel, Range range, Arguments... arguments) {
    log_->in_parts(range, [&](Range part, Window keys) {
      store().sources = keys;
      run_counted(kernel, part, arguments...);
    });
  }

  // A wave that overruns the device's part of the log has left keys in the set alone. The set is
  // then built again, and so is the wave, whose entries so far are good.
  template <class Work>
  Wave run_logging(Work work) {
    for (;;) {
      log_->prepare_wave(counters_.states);
      store().log = log_->window();
      store().log_end = log_->end();
      work();
      const bool overran = counters_.states > store().log_end && log_->ends_early();
      const Wave wave = finish_wave(counters_, store());
      if (!overran) return wave;
      cells_.release();
      if (!rebuild_set(capacity_)) throw std::bad_alloc();
    }
  }

  void clear_outbox() {
    if (outgoing_.size() > 1) outbox_sizes_.write(std::vector<u64>(outgoing_.size()));
  }

  Query send(Query query) {
    if (query.kind == Query::kPrecedes) {
      state_.write({query.target, context_.tables.words});
      query.target = state_.data();
    }
    return query;
  }

  std::vector<u64> unfold(const u64* keys, u64 count) {
    const u32 words = context_.tables.words;
    unfolded_.reserve(count * words);
    for_each_number(count * words, UnfoldWord{keys, store().nodes.values, words, unfolded_.data()});
    return unfolded_.read(count * words);
  }

  void prepare_picking(Range range) {
    picked_.reserve(range.size());
    store().picked = picked_.data();
    context_.tables.trees = trees_.update();
  }

  bool resize_outbox(Capacity capacity) {
    const u64 section = capacity.outbox / store().outbox.rank.count;
    if (section == store().outbox.section) return true;
    outbox_.release();
    if (!outbox_.resize(capacity.outbox)) return false;
    store().outbox.words = outbox_.data();
    store().outbox.section = section;
    return true;
  }

  bool resize_node_values(Capacity capacity) {
    const u64 kept = counters_.nodes == 0 ? 0 : counters_.nodes + 1;
    if (!node_values_.resize(capacity.nodes + 1, kept)) return false;
    store().nodes.values = node_values_.data();
    store().nodes.capacity = capacity.nodes;
    return true;
  }

  bool rebuild_set(Capacity capacity) {
    if (!cells_.resize(capacity.shape().word_count())) return false;
    store().set = {capacity.shape(), cells_.data()};
    device_counters_.write({&counters_, 1});
    log_->in_parts({0, counters_.states}, [&](Range part, Window keys) {
      store().sources = keys;
      for_each_number(part.size(), RestoreEntry{store(), part.begin});
    });
    return device_counters_.read(1).front().full == 0;
  }

  bool rebuild_node_cells(Capacity capacity) {
    if (!node_cells_.resize(capacity.nodes * NodeStore::kCellsPerNode)) return false;
    store().nodes.cells = node_cells_.data();
    for_each_number(counters_.nodes, RestoreNode{store().nodes});
    return true;
  }

  u64 host_entries_;
  DeviceTrees trees_;
  Grid grid_;
  KernelContext context_;
  Counters counters_;
  DeviceArray<std::byte> image_;
  DeviceArray<u64> scratch_;
  DeviceArray<u32> fired_;
  DeviceArray<u64> least_of_warp_;
  DeviceArray<u64> state_, unfolded_, picked_;
  DeviceArray<Counters> device_counters_{1};
  DeviceArray<u64> outbox_, outbox_sizes_, inbox_;
  std::vector<std::vector<u64>> outgoing_;  // By rank.
  std::unique_ptr<DeviceLog> log_;
  Capacity capacity_;
  DeviceArray<u64> node_values_;
  DeviceArray<u32> cells_, node_cells_, marked_entries_, marked_positions_;
  DeviceArray<u64> first_edges_, queue_;
  DeviceArray<ReverseGraph::Edge> edges_;
  ReverseGraph graph_;
  std::vector<u64> host_node_values_{0};
  ReservedAllocator allocator_;
};

}  // namespace

u32 count_gpus() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess ? static_cast<u32>(count) : 0;
}

GpuProbe probe_gpu(u32 turn) {
  cudaDeviceProp device{};
  cudaFuncAttributes kernel{};
  const auto number = static_cast<int>(turn % std::max(count_gpus(), 1U));
  cudaError_t status = cudaSetDevice(number);
  if (status == cudaSuccess) status = cudaGetDeviceProperties(&device, number);
  // Fails on a card older than the machine code, and on one that another process holds alone.
  if (status == cudaSuccess)
    status = cudaFuncGetAttributes(&kernel, expand_kernel<NarrowWorkspace>);
  if (status == cudaSuccess) return {true, device.name};
  if (status == cudaErrorInsufficientDriver) {
    return {false, "no CUDA driver was found, or it is older than this build's toolkit"};
  }
  return {false, cudaGetErrorString(status)};
}

std::unique_ptr<Backend> make_gpu_backend(const PackedTables& tables, const GpuOptions& options,
                                          Rank rank) {
  if (tables.header.words == 1)
    return std::make_unique<GpuBackend<NarrowWorkspace>>(tables, options, rank);
  return std::make_unique<GpuBackend<WideWorkspace>>(tables, options, rank);
}

}  // namespace statewave
