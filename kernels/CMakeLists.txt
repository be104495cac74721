add_library(statewave_kernels STATIC
  capacity.cpp
  log.cpp
  set_shape.cpp
  cpu/cpu_backend.cpp
  cpu/pages.cpp
  cpu/thread_pool.cpp
  cpu/wave.cpp)
target_link_libraries(statewave_kernels PUBLIC Threads::Threads PRIVATE hwy::hwy)
if(NOT STATEWAVE_SANITIZE)
  target_compile_options(statewave_kernels PRIVATE $<$<CONFIG:Release>:-O3>)
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  # AVX-512, AVX2 and plain code. Each further variant would cost build time and gain nothing.
  target_compile_definitions(statewave_kernels PRIVATE
    "HWY_DISABLED_TARGETS=(~(HWY_AVX3|HWY_AVX2|HWY_EMU128|HWY_SCALAR))")
endif()

# A program links this, or the tests' stand-in, to get what cuda/gpu.hpp declares.
if(STATEWAVE_HAS_CUDA)
  add_library(statewave_gpu OBJECT cuda/gpu_backend.cu)
  target_compile_options(statewave_gpu PRIVATE --threads=2 -lineinfo)
else()
  add_library(statewave_gpu OBJECT cuda/absent.cpp)
endif()
