// The search on a CUDA device. This header needs no CUDA toolkit.
#pragma once

#include <memory>
#include <string>

#include "kernels/backend.hpp"

namespace statewave {

struct GpuOptions {
  u32 block_threads = 256;            // A multiple of 32, up to 256.
  u32 queue_keys = 256;               // Successors that a warp gathers before it probes the set.
  u32 filter_keys = 1024;             // Recent successors that a block remembers; a power of two.
  u32 shared_bytes = 48 * 1024;       // The tables are copied here if they fit beside the above.
  u64 host_log_bytes = u64{1} << 30;  // Of what has left the device, the rest goes to disk.
};

struct GpuProbe {
  bool usable = false;
  std::string description;  // The device's name, or why there is none to use.
};

// The devices that CUDA_VISIBLE_DEVICES leaves to this process. It takes no memory on any.
u32 count_gpus();

// Starts the CUDA runtime, which can take most of a second. The ranks of one machine take turns at
// its devices, and all that follows on this thread uses the one that falls to `turn`.
GpuProbe probe_gpu(u32 turn = 0);

// Throws DeviceError, or std::bad_alloc when the tables alone do not fit.
std::unique_ptr<Backend> make_gpu_backend(const PackedTables& tables, const GpuOptions& options,
                                          Rank rank);

}  // namespace statewave
