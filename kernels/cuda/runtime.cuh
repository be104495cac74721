// Checked calls of the CUDA runtime, and owned device memory.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <new>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "kernels/backend.hpp"

namespace statewave {

inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  throw DeviceError(std::string("CUDA failed to ") + action + ": " + cudaGetErrorString(status));
}

struct Grid {
  u32 blocks = 1;
  u32 threads = 1;
  u32 shared_bytes = 0;
};

template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), Grid grid, Arguments... arguments) {
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(grid.blocks);
  config.blockDim = dim3(grid.threads);
  config.dynamicSmemBytes = grid.shared_bytes;
  check(cudaLaunchKernelEx(&config, kernel, arguments...), "launch a kernel");
}

template <class T>
class DeviceArray {
 public:
  DeviceArray() = default;
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { release(); }

  // A zeroed array. Throws std::bad_alloc.
  explicit DeviceArray(u64 size) {
    if (!resize(size)) throw std::bad_alloc();
  }

  // Keeps the first `kept` elements and zeroes the rest. False, with nothing changed, when the
  // device has no room.
  [[nodiscard]] bool resize(u64 size, u64 kept = 0) {
    DeviceArray next;
    void* memory = nullptr;
    const cudaError_t status = cudaMalloc(&memory, std::max<u64>(size, 1) * sizeof(T));
    if (status == cudaErrorMemoryAllocation) {
      static_cast<void>(cudaGetLastError());  // Or Thrust would find it and throw.
      return false;
    }
    check(status, "allocate memory");
    next.data_ = static_cast<T*>(memory);
    if (kept != 0) copy(next.data_, data_, kept, cudaMemcpyDeviceToDevice);
    check(cudaMemset(next.data_ + kept, 0, (size - kept) * sizeof(T)), "clear memory");
    std::swap(data_, next.data_);
    size_ = size;
    return true;
  }

  // Grows, with room to spare, unless there is room for `size` already. Throws std::bad_alloc.
  void reserve(u64 size, u64 kept = 0) {
    if (size > size_ && !resize(size + size / 2, kept)) throw std::bad_alloc();
  }

  void release() {
    // A failure here is an earlier kernel's, and the next checked call reports it.
    if (data_ != nullptr) static_cast<void>(cudaFree(data_));
    data_ = nullptr;
    size_ = 0;
  }

  void write(std::span<const T> values, u64 first = 0) {
    copy(data_ + first, values.data(), values.size(), cudaMemcpyHostToDevice);
  }

  // Both wait for the kernels launched so far.
  void read(std::span<T> values, u64 first) const {
    copy(values.data(), data_ + first, values.size(), cudaMemcpyDeviceToHost);
  }

  [[nodiscard]] std::vector<T> read(u64 count) const {
    std::vector<T> values(count);
    read(values, 0);
    return values;
  }

  [[nodiscard]] T* data() const { return data_; }

 private:
  static void copy(T* to, const T* from, u64 count, cudaMemcpyKind kind) {
    if (count != 0) check(cudaMemcpy(to, from, count * sizeof(T), kind), "run a kernel or copy");
  }

  T* data_ = nullptr;
  u64 size_ = 0;
};

}  // namespace statewave
