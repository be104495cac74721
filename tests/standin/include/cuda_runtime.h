// A stand-in for the parts of CUDA that the kernels use, so that their source compiles for the host
// and runs in the tests. It is no GPU and gives no timings. Every lane is a thread of its own,
// which lets the sanitizers see the kernels' races and stray accesses.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the names are CUDA's.
#define __device__
#define __global__
#define __grid_constant__
#define __launch_bounds__(threads)

enum cudaError_t : std::uint8_t {
  cudaSuccess,
  cudaErrorInvalidValue,
  cudaErrorMemoryAllocation,
  cudaErrorInsufficientDriver,
  cudaErrorLaunchFailure,
};

enum cudaMemcpyKind : std::uint8_t {
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
};

enum cudaDeviceAttr : std::uint8_t { cudaDevAttrMultiProcessorCount };

struct dim3 {
  constexpr dim3(unsigned size = 1) : x(size) {}
  unsigned x;
};

struct cudaLaunchConfig_t {
  dim3 gridDim;
  dim3 blockDim;
  std::size_t dynamicSmemBytes;
};

struct cudaDeviceProp {
  const char* name;
};

struct cudaFuncAttributes {};

namespace standin {

cudaError_t run_grid(const cudaLaunchConfig_t& config, const std::function<void()>& kernel);

// Waits for the whole warp, and gives each lane the values of all 32.
std::array<std::uint64_t, 32> exchange(std::uint64_t value);

}  // namespace standin

inline thread_local dim3 threadIdx, blockIdx, blockDim, gridDim;

cudaError_t cudaMalloc(void** memory, std::size_t bytes);
cudaError_t cudaFree(void* memory);
cudaError_t cudaMemset(void* memory, int value, std::size_t bytes);
cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind);
cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total);
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
cudaError_t cudaGetLastError();
const char* cudaGetErrorString(cudaError_t error);

template <class Kernel>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* /*attributes*/, Kernel /*kernel*/) {
  return cudaSuccess;
}

template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel /*kernel*/,
                                                          int /*threads*/, std::size_t /*shared*/) {
  *blocks = 1;
  return cudaSuccess;
}

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               Arguments... arguments) {
  return standin::run_grid(*config, [&] { kernel(arguments...); });
}

void* dynamic_shared_memory();
void __syncthreads();
void __syncwarp();
unsigned __ballot_sync(unsigned mask, bool predicate);
std::uint64_t __shfl_sync(unsigned mask, std::uint64_t value, int source);

template <class T>
T atomicAdd(T* cell, T value) {
  return std::atomic_ref<T>(*cell).fetch_add(value, std::memory_order_relaxed);
}

template <class T>
T atomicExch(T* cell, T value) {
  return std::atomic_ref<T>(*cell).exchange(value, std::memory_order_relaxed);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
