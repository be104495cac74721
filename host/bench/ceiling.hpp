// How many random reads a second a memory serves: the rate that no search with one probe for each
// transition can pass.
#pragma once

#include "kernels/portable.hpp"

namespace statewave::bench {

// Far beyond any cache.
constexpr u64 kCpuTableBytes = u64{1} << 30;
constexpr u64 kGpuTableBytes = u64{4} << 30;

constexpr u64 kLeastTableBytes = u64{128} << 10;

struct Ceiling {
  double reads_per_second = 0;
  u64 table_bytes = 0;
  u64 free_bytes = 0;  // Of a GPU, before the table was made.
};

// Both make a number of reads that follows the size of the table, and throw std::bad_alloc.
Ceiling measure_cpu_ceiling(unsigned threads, u64 table_bytes = kCpuTableBytes);

// Takes at most half of what the device has free. Throws DeviceError.
Ceiling measure_gpu_ceiling(u64 table_bytes = kGpuTableBytes);

}  // namespace statewave::bench
