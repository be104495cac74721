add_library(statewave_host STATIC cli/options.cpp cli/program.cpp)
add_sources(statewave_host
  report/export.cpp
  report/json.cpp
  report/progress.cpp
  report/text.cpp
  report/units.cpp
  search/engine.cpp
  search/folded_states.cpp
  search/marking.cpp
  search/search.cpp
  search/state_graph.cpp
  search/supplier.cpp
  search/tasks.cpp
  search/trace.cpp
  system/resources.cpp)
target_link_libraries(statewave_host
  PUBLIC statewave_compiler
  PRIVATE cxxopts::cxxopts nlohmann_json::nlohmann_json)
set_source_files_properties(cli/options.cpp PROPERTIES COMPILE_DEFINITIONS
  "CXXOPTS_NO_REGEX;STATEWAVE_VERSION=\"${PROJECT_VERSION}\"")

add_executable(statewave cli/main.cpp)
target_link_libraries(statewave PRIVATE statewave_host statewave_gpu)

add_subdirectory(command)
add_subdirectory(batch)
add_subdirectory(bench)
add_subdirectory(api)
target_link_libraries(statewave PRIVATE statewave_batch statewave_bench statewave_gpu_ceiling)
