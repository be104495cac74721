add_library(statewave_host STATIC cli/options.cpp cli/program.cpp cli/surroundings.cpp)
add_sources(statewave_host
  checkpoint/archive.cpp
  checkpoint/outcome.cpp
  logic/components.cpp
  logic/finder.cpp
  logic/instances.cpp
  logic/judge_ltl.cpp
  logic/judge_mcl.cpp
  logic/judge_pattern.cpp
  logic/judge_tctl.cpp
  logic/lasso.cpp
  logic/letter_product.cpp
  logic/nodes.cpp
  logic/properties.cpp
  logic/solution.cpp
  logic/timed_until.cpp
  logic/unfolding.cpp
  logic/world.cpp
  ranks/locality.cpp
  ranks/member.cpp
  ranks/mpi.cpp
  ranks/partition.cpp
  ranks/team_engine.cpp
  report/export.cpp
  report/json.cpp
  report/progress.cpp
  report/report.cpp
  report/text.cpp
  report/units.cpp
  search/expansion.cpp
  search/folded_states.cpp
  search/journal.cpp
  search/local_engine.cpp
  search/marking.cpp
  search/original_traces.cpp
  search/scout.cpp
  search/search.cpp
  search/state_graph.cpp
  search/state_index.cpp
  search/supplier.cpp
  search/tasks.cpp
  search/trace.cpp
  system/files.cpp
  system/resources.cpp)
target_link_libraries(statewave_host
  PUBLIC statewave_compiler
  PRIVATE cxxopts::cxxopts nlohmann_json::nlohmann_json zstd::libzstd_shared ${XXHASH_LIBRARY})

if(STATEWAVE_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
if(STATEWAVE_MPI AND MPI_CXX_FOUND)
  target_link_libraries(statewave_host PRIVATE MPI::MPI_CXX)
  target_compile_definitions(statewave_host PRIVATE STATEWAVE_HAS_MPI)
else()
  message(NOTICE "statewave: this build has no MPI, so it searches in one process only")
endif()
set_source_files_properties(cli/options.cpp PROPERTIES COMPILE_DEFINITIONS
  "CXXOPTS_NO_REGEX;STATEWAVE_VERSION=\"${PROJECT_VERSION}\"")

add_executable(statewave cli/main.cpp)
target_link_libraries(statewave PRIVATE statewave_host statewave_gpu)

add_subdirectory(pages)
add_subdirectory(command)
add_subdirectory(batch)
add_subdirectory(safety)
target_link_libraries(statewave PRIVATE statewave_safety)
add_subdirectory(bench)
add_subdirectory(explore)
add_subdirectory(generate)
add_subdirectory(api)
target_link_libraries(statewave PRIVATE
  statewave_batch statewave_bench statewave_explore statewave_generate statewave_gpu_ceiling)
