add_sources(statewave-tests
  adl_test.cpp
  fractal_test.cpp
  ifte_generate_test.cpp
  ifte_test.cpp
  surroundings_test.cpp)
target_link_libraries(statewave-tests PRIVATE statewave_explore statewave_generate)
