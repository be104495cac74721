// Takes the place of gpu_ceiling.cu in a build without nvcc.
#include "host/bench/ceiling.hpp"
#include "kernels/cuda/gpu.hpp"

namespace statewave::bench {

Ceiling measure_gpu_ceiling(u64 /*table_bytes*/) {
  throw DeviceError(probe_gpu().description);
}

}  // namespace statewave::bench
