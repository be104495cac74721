add_library(statewave_bench STATIC)
add_sources(statewave_bench bench.cpp cpu_ceiling.cpp families.cpp measure.cpp report.cpp)
target_link_libraries(statewave_bench PRIVATE statewave_command)

# A program links this, or the tests' stand-in, to get measure_gpu_ceiling.
if(STATEWAVE_HAS_CUDA)
  add_library(statewave_gpu_ceiling OBJECT gpu_ceiling.cu)
else()
  add_library(statewave_gpu_ceiling OBJECT gpu_ceiling_absent.cpp)
endif()
