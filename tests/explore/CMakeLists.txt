add_sources(statewave-tests
  compare_test.cpp
  hide_test.cpp
  mistakes_test.cpp
  replay_test.cpp
  scenarios_test.cpp
  toy.cpp
  walks_test.cpp)
target_link_libraries(statewave-tests PRIVATE statewave_explore)
