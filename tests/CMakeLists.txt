include(GoogleTest)

add_library(statewave_test_support STATIC
  support/files.cpp
  support/naive_explorer.cpp
  support/naive_refinement.cpp
  support/networks.cpp
  support/ranks.cpp
  support/scripts.cpp
  support/searching.cpp)
target_link_libraries(statewave_test_support PUBLIC statewave_host GTest::gmock PRIVATE ZLIB::ZLIB)

# The CUDA source, compiled for the host.
add_library(statewave_standin OBJECT standin/gpu_backend.cpp standin/lanes.cpp standin/memory.cpp)
target_include_directories(statewave_standin BEFORE PRIVATE standin/include)
set_source_files_properties(standin/gpu_backend.cpp PROPERTIES
  COMPILE_OPTIONS -fsanitize-coverage=trace-pc)

add_library(statewave_gpu_cases OBJECT kernels/gpu_test.cpp)
target_link_libraries(statewave_gpu_cases PUBLIC statewave_test_support)

add_executable(statewave-tests)
add_sources(statewave-tests
  compiler/b_commands_test.cpp
  compiler/b_formulas_test.cpp
  compiler/b_machines_test.cpp
  compiler/bisimulation_test.cpp
  compiler/bp_automaton_test.cpp
  compiler/bp_split_test.cpp
  compiler/bp_test.cpp
  compiler/csp_assertions_test.cpp
  compiler/csp_guides_test.cpp
  compiler/csp_language_test.cpp
  compiler/csp_random_test.cpp
  compiler/lts_test.cpp
  compiler/pack_test.cpp
  compiler/source_test.cpp
  compiler/tree_builder_test.cpp
  compiler/value_store_test.cpp
  host/checkpoint_test.cpp
  host/export_test.cpp
  host/on_demand_test.cpp
  host/program_test.cpp
  host/progress_test.cpp
  host/ranks_test.cpp
  host/resources_test.cpp
  host/search_test.cpp
  kernels/cpu_test.cpp
  kernels/device_failure_test.cpp
  kernels/log_test.cpp
  kernels/set_test.cpp
  kernels/store_test.cpp)
target_compile_definitions(statewave-tests PRIVATE STATEWAVE_MODELS="${PROJECT_SOURCE_DIR}/models")
target_compile_options(statewave-tests PRIVATE -O0)
target_link_libraries(statewave-tests PRIVATE statewave_gpu_cases statewave_standin
  GTest::gtest_main hwy::hwy nlohmann_json::nlohmann_json)
gtest_discover_tests(statewave-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 900)

add_sources(statewave-tests
  commands/api_test.cpp
  commands/batch_test.cpp
  commands/bench_test.cpp
  commands/jobs_test.cpp
  commands/scheduler_test.cpp)
target_sources(statewave_standin PRIVATE standin/gpu_ceiling.cpp)
target_link_libraries(statewave-tests PRIVATE
  statewave_api statewave_batch statewave_bench statewave_command)

# Only scripts/fuzz builds it.
add_executable(statewave-fuzz EXCLUDE_FROM_ALL fuzz/readers.cpp)
target_compile_definitions(statewave-fuzz PRIVATE STATEWAVE_MODELS="${PROJECT_SOURCE_DIR}/models")
target_link_libraries(statewave-fuzz PRIVATE statewave_compiler -fsanitize=fuzzer)

add_subdirectory(architectures)
add_subdirectory(explore)
add_subdirectory(logic)
add_subdirectory(lotos)
add_subdirectory(pages)
add_subdirectory(rebeca)
add_subdirectory(safety)

# The rest run the programs themselves, which a sanitized build is not for.
if(STATEWAVE_SANITIZE)
  return()
endif()

add_executable(statewave-device-tests)
target_link_libraries(statewave-device-tests PRIVATE statewave_gpu_cases statewave_gpu GTest::gtest_main)
gtest_discover_tests(statewave-device-tests TEST_PREFIX OnDevice. DISCOVERY_MODE PRE_TEST)

add_executable(statewave-standin ../host/cli/main.cpp)
target_link_libraries(statewave-standin PRIVATE statewave_host statewave_safety statewave_standin
  statewave_batch statewave_bench statewave_explore statewave_generate)

file(GLOB scripts CONFIGURE_DEPENDS scripts/test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE ".*/test_(.*)\\.py" "\\1" name ${script})
  add_test(NAME scripts.${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND Python3::Interpreter -B -m unittest -v tests/scripts/test_${name}.py)
  set_tests_properties(scripts.${name} PROPERTIES
    ENVIRONMENT STATEWAVE_BUILD=${PROJECT_BINARY_DIR}
    SKIP_REGULAR_EXPRESSION "OK \\(skipped=")
endforeach()
