add_library(statewave_batch STATIC)
add_sources(statewave_batch
  batch.cpp
  child.cpp
  files.cpp
  jobs.cpp
  record.cpp
  results.cpp
  runner.cpp
  scheduler.cpp
  summary.cpp)
target_link_libraries(statewave_batch
  PRIVATE statewave_command pugixml::pugixml tomlplusplus::tomlplusplus)
