// The stand-in's device: its memory and its properties.
#include <cuda_runtime.h>

#include <cstring>
#include <map>
#include <utility>
#include <vector>

#include "tests/standin/standin.hpp"

namespace {

std::map<const char*, std::vector<char>> allocations;
cudaError_t last_error = cudaSuccess;

bool is_on_device(const void* memory, std::size_t bytes) {
  const char* first = static_cast<const char*>(memory);
  auto after = allocations.upper_bound(first);
  if (after == allocations.begin()) return false;
  const auto& [start, block] = *--after;
  return first + bytes <= start + block.size();
}

cudaError_t fail(cudaError_t error) {
  return last_error = error;
}

}  // namespace

std::size_t standin::allocated_bytes() {
  std::size_t bytes = 0;
  for (const auto& entry : allocations) bytes += entry.second.size();
  return bytes;
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  standin::Settings& settings = standin::settings;
  if (settings.allocations_left == 0 || standin::allocated_bytes() + bytes > settings.memory) {
    return fail(cudaErrorMemoryAllocation);
  }
  --settings.allocations_left;
  std::vector<char> block(bytes, '\x5A');  // Device memory does not come zeroed.
  *memory = block.data();
  allocations.emplace(static_cast<const char*>(*memory), std::move(block));
  return cudaSuccess;
}

cudaError_t cudaFree(void* memory) {
  return allocations.erase(static_cast<char*>(memory)) == 1 ? cudaSuccess
                                                            : fail(cudaErrorInvalidValue);
}

cudaError_t cudaMemset(void* memory, int value, std::size_t bytes) {
  if (!is_on_device(memory, bytes)) return fail(cudaErrorInvalidValue);
  std::memset(memory, value, bytes);
  return cudaSuccess;
}

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  if (is_on_device(to, bytes) == (kind == cudaMemcpyDeviceToHost) ||
      is_on_device(from, bytes) == (kind == cudaMemcpyHostToDevice)) {
    return fail(cudaErrorInvalidValue);
  }
  std::memcpy(to, from, bytes);
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  *total = standin::settings.memory;
  *free = *total - standin::allocated_bytes();
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = standin::settings.devices;
  return standin::settings.has_driver ? cudaSuccess : cudaErrorInsufficientDriver;
}

cudaError_t cudaGetDevice(int* device) {
  *device = standin::settings.chosen_device;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  if (!standin::settings.has_driver) return cudaErrorInsufficientDriver;
  if (device >= standin::settings.devices) return fail(cudaErrorInvalidValue);
  standin::settings.chosen_device = device;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*device*/) {
  properties->name = "host stand-in, not a GPU";
  return standin::settings.has_driver ? cudaSuccess : cudaErrorInsufficientDriver;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr /*attribute*/, int /*device*/) {
  *value = 2;
  return cudaSuccess;
}

cudaError_t cudaGetLastError() {
  return std::exchange(last_error, cudaSuccess);
}

const char* cudaGetErrorString(cudaError_t error) {
  return error == cudaErrorLaunchFailure ? "the launch failed" : "a call was refused";
}
