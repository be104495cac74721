# Defines the target statewave::statewave, which needs no other package.
include(${CMAKE_CURRENT_LIST_DIR}/statewave-targets.cmake)
