add_sources(statewave-tests
  ltl_test.cpp
  mcl_test.cpp
  pattern_test.cpp
  property_search_test.cpp)
