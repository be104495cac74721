// Takes the place of the CUDA back end in a build without nvcc.
#include "kernels/cuda/gpu.hpp"

namespace statewave {

u32 count_gpus() {
  return 0;
}

GpuProbe probe_gpu(u32 /*turn*/) {
  return {false, "this program was built without CUDA"};
}

std::unique_ptr<Backend> make_gpu_backend(const PackedTables& /*tables*/,
                                          const GpuOptions& /*options*/, Rank /*rank*/) {
  throw DeviceError(probe_gpu().description);
}

}  // namespace statewave
