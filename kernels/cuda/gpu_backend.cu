#include "kernels/cuda/gpu.hpp"

#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/reduce.h>

#include <algorithm>
#include <cstddef>

#include "kernels/cuda/kernels.cuh"
#include "kernels/cuda/runtime.cuh"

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
    if (std::exchange(epoch_, host_.epoch) != host_.epoch) sent_cells_ = sent_patches_ = 0;
    std::vector<u64> patches;
    for (const u32 cell : std::span(host_.patched).subspan(sent_patches_)) {
      if (cell < sent_cells_) patches.insert(patches.end(), {cell, host_.cells[cell]});
    }
    cells_.reserve(host_.cells.size(), sent_cells_);
    cells_.write(std::span(host_.cells).subspan(sent_cells_), sent_cells_);
    if (!patches.empty()) {
      patches_.reserve(patches.size());
      patches_.write(patches);
      for_each_number(patches.size() / 2, PatchCell{patches_.data(), cells_.data()});
    }
    sent_cells_ = host_.cells.size();
    sent_patches_ = host_.patched.size();
    return cells_.data();
  }

 private:
  const TreeImage& host_;
  DeviceArray<u64> cells_, patches_;
  u64 epoch_ = 0;
  u64 sent_cells_ = 0;
  u64 sent_patches_ = 0;
};

template <class Workspace>
class GpuBackend final : public Backend {
 public:
  GpuBackend(const PackedTables& tables, const GpuOptions& options)
      : trees_(tables.trees),
        grid_(plan_grid(tables, options)),
        image_(tables.image.size()),
        scratch_(scratch_words(tables.header.words) * grid_.blocks * grid_.threads),
        fired_(tables.header.labels),
        least_of_warp_(u64{grid_.blocks} * grid_.threads / kWarpSize),
        state_(tables.header.words),
        unfolded_(tables.header.words) {
    image_.write(tables.image);
    context_.tables = {tables.header, image_.data()};
    context_.scratch = scratch_.data();
    context_.fired = fired_.data();
    context_.filter_keys = options.filter_keys;
    context_.queue_keys = options.queue_keys;
    context_.shared_table_words =
        (grid_.shared_bytes - fixed_shared_bytes(options)) / u32{sizeof(u64)};
    store().counters = device_counters_.data();
    store().nodes.count = &device_counters_.data()->nodes;
  }

  [[nodiscard]] u64 free_bytes() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "read the free memory");
    return free - free / 20;
  }

  [[nodiscard]] bool load(Contents contents, Capacity capacity) override {
    if (!resize_log(capacity) || !resize_node_values(capacity)) return false;
    log_.write(contents.log);
    node_values_.write(contents.node_values, 1);
    counters_.states = contents.log.size();
    counters_.nodes = contents.node_values.size();
    store().set.origin = contents.log.front();
    return rebuild_set(capacity) && rebuild_node_cells(capacity);
  }

  [[nodiscard]] bool resize(Capacity capacity) override {
    // The hash tables are dropped first, which leaves room for the arrays to be copied.
    const bool new_set = capacity.states != store().log_capacity;
    const bool new_cells = capacity.nodes != store().nodes.capacity;
    if (new_set) cells_.release();
    if (new_cells) node_cells_.release();
    return (!new_set || resize_log(capacity)) && (!new_cells || resize_node_values(capacity)) &&
           (!new_set || rebuild_set(capacity)) && (!new_cells || rebuild_node_cells(capacity));
  }

  [[nodiscard]] Capacity used() const override { return {counters_.states, counters_.nodes}; }

  Wave expand(Range range) override {
    store().sources = store().log;
    if (context_.tables.on_demand) prepare_picking(range);
    run_counted(wave_kernel(context_.tables), range);
    return finish_wave(counters_, store());
  }

  Wave expand_picked(Range part) override {
    prepare_picking(part);
    store().sources = store().picked;
    run_counted(walk_kernel<Workspace>, part);
    return finish_wave(counters_, store());
  }

  u64 pick(Range range, const Query& query) override {
    prepare_picking(range);
    run_counted(pick_kernel<Workspace>, range, send(query));
    return finish_wave(counters_, store()).picked;
  }

  void read_picked(Range part, std::vector<u64>& words) override {
    words = unfold(store().picked + part.begin, part.size());
  }

  std::optional<State> least(Range range, const Query& query) override {
    const u32 words = context_.tables.words;
    const Grid grid = grid_for(range);
    u64* candidates = least_of_warp_.data();
    launch(select_kernel<Workspace>, grid, context_, range, send(query), candidates);
    const LesserEntry lesser{store().log, store().nodes.values, words};
    const u64 warps = u64{grid.blocks} * grid.threads / kWarpSize;
    const u64 index = thrust::reduce(thrust::cuda::par(allocator_), candidates, candidates + warps,
                                     kNoEntry, lesser);
    if (index == kNoEntry) return std::nullopt;
    return unfold(store().log + index, 1);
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
    run_counted(mark_kernel<Workspace>, range, with_ends);
    return std::exchange(counters_.marked, 0);
  }

  Linked link(Range range) override {
    run_counted(link_kernel<Workspace>, range, graph_);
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
    host_log_ = log_.read(counters_.states);
    host_node_values_ = node_values_.read(counters_.nodes + 1);
    return {host_log_, std::span(host_node_values_).subspan(1)};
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
    int processors = 0;
    int resident = 0;
    check(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0),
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

  bool resize_log(Capacity capacity) {
    if (!log_.resize(capacity.states, counters_.states)) return false;
    store().log = log_.data();
    store().log_capacity = capacity.states;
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
    store().set.buckets = capacity.buckets();
    if (!cells_.resize(store().set.cell_count())) return false;
    store().set.cells = cells_.data();
    for_each_number(counters_.states, RestoreEntry{store()});
    return true;
  }

  bool rebuild_node_cells(Capacity capacity) {
    if (!node_cells_.resize(capacity.nodes * NodeStore::kCellsPerNode)) return false;
    store().nodes.cells = node_cells_.data();
    for_each_number(counters_.nodes, RestoreNode{store().nodes});
    return true;
  }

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
  DeviceArray<u64> log_, cells_, node_values_;
  DeviceArray<u32> node_cells_, marked_entries_, marked_positions_;
  DeviceArray<u64> first_edges_, queue_;
  DeviceArray<ReverseGraph::Edge> edges_;
  ReverseGraph graph_;
  std::vector<u64> host_log_, host_node_values_;
  ReservedAllocator allocator_;
};

}  // namespace

u32 count_gpus() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess ? static_cast<u32>(count) : 0;
}

GpuProbe probe_gpu() {
  cudaDeviceProp device{};
  cudaFuncAttributes kernel{};
  cudaError_t status = cudaGetDeviceProperties(&device, 0);
  // Fails on a card older than the machine code, and on one that another process holds alone.
  if (status == cudaSuccess)
    status = cudaFuncGetAttributes(&kernel, expand_kernel<NarrowWorkspace>);
  if (status == cudaSuccess) return {true, device.name};
  if (status == cudaErrorInsufficientDriver) {
    return {false, "no CUDA driver was found, or it is older than this build's toolkit"};
  }
  return {false, cudaGetErrorString(status)};
}

std::unique_ptr<Backend> make_gpu_backend(const PackedTables& tables, const GpuOptions& options) {
  if (tables.header.words == 1)
    return std::make_unique<GpuBackend<NarrowWorkspace>>(tables, options);
  return std::make_unique<GpuBackend<WideWorkspace>>(tables, options);
}

}  // namespace statewave
