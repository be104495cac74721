#include "host/bench/ceiling.hpp"
#include "host/system/stopwatch.hpp"
#include "kernels/cuda/runtime.cuh"

namespace statewave::bench {
namespace {

constexpr u32 kReadsPerThread = 64;
constexpr u32 kThreadsPerBlock = 256;
constexpr u64 kReadsPerBlock = u64{kReadsPerThread} * kThreadsPerBlock;
static_assert(kLeastTableBytes / sizeof(u64) >= kReadsPerBlock, "a grid needs a block");

__global__ void fill_kernel(u64* table, u64 size) {
  const u64 threads = u64{gridDim.x} * blockDim.x;
  for (u64 i = u64{blockIdx.x} * blockDim.x + threadIdx.x; i < size; i += threads) table[i] = i + 1;
}

// The reads do not depend on each other, so each thread has many in flight.
__global__ void read_kernel(const u64* table, u64 size, u64* never_written) {
  const u64 first = (u64{blockIdx.x} * blockDim.x + threadIdx.x) * kReadsPerThread;
  u64 sum = 0;
  for (u32 i = 0; i < kReadsPerThread; ++i) sum += table[hash_to_range(first + i, size)];
  if (sum == 0) *never_written = 1;
}

}  // namespace

Ceiling measure_gpu_ceiling(u64 table_bytes) {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "read the free memory");
  const u64 size = std::max(std::min<u64>(table_bytes, free / 2), kLeastTableBytes) / sizeof(u64);
  const Grid grid{.blocks = static_cast<u32>(size / kReadsPerBlock), .threads = kThreadsPerBlock};
  const DeviceArray<u64> table(size);
  const DeviceArray<u64> flag(1);
  launch(fill_kernel, grid, table.data(), size);
  double best = 0;
  for (int run = 0; run < 8; ++run) {
    const Stopwatch watch;
    launch(read_kernel, grid, table.data(), size, flag.data());
    if (flag.read(1).front() != 0) throw DeviceError("the random reads gave wrong values");
    best = std::max(best, static_cast<double>(grid.blocks * kReadsPerBlock) / watch.seconds());
  }
  return {best, size * sizeof(u64), free};
}

}  // namespace statewave::bench
