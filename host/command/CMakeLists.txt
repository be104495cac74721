add_library(statewave_command STATIC)
add_sources(statewave_command command.cpp
  generated.cpp table.cpp)
target_link_libraries(statewave_command
  PUBLIC statewave_host cxxopts::cxxopts nlohmann_json::nlohmann_json)
target_compile_definitions(statewave_command
  PUBLIC CXXOPTS_NO_REGEX "STATEWAVE_VERSION=\"${PROJECT_VERSION}\"")
