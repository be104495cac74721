add_library(statewave_api OBJECT api.cpp)
target_include_directories(statewave_api PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(statewave_api PRIVATE "STATEWAVE_VERSION=\"${PROJECT_VERSION}\"")
target_link_libraries(statewave_api PRIVATE statewave_host)

# It is shared, so that its users need none of the development packages that it was built with.
add_library(statewave_library SHARED)
add_library(statewave::statewave ALIAS statewave_library)
target_link_libraries(statewave_library PRIVATE statewave_api statewave_gpu)
target_compile_features(statewave_library INTERFACE cxx_std_17)
target_sources(statewave_library PUBLIC FILE_SET HEADERS
  BASE_DIRS ${PROJECT_SOURCE_DIR}/include
  FILES ${PROJECT_SOURCE_DIR}/include/statewave/statewave.hpp)
target_link_options(statewave_library PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
if(NOT STATEWAVE_SANITIZE)
  target_link_options(statewave_library PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(statewave_library PROPERTIES
  OUTPUT_NAME statewave
  EXPORT_NAME statewave
  LINKER_LANGUAGE CXX
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
