add_sources(statewave-tests
  compositional_test.cpp
  exp_operators_test.cpp
  lotos_data_test.cpp
  lotos_primitive_test.cpp
  lotos_random_test.cpp
  lotos_test.cpp)
