add_sources(statewave-tests
  chess_test.cpp
  contracts_test.cpp)
target_link_libraries(statewave-tests PRIVATE statewave_safety)
