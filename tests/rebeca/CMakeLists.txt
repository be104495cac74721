add_sources(statewave-tests
  commands_test.cpp
  language_test.cpp
  properties_test.cpp
  random_test.cpp
  semantics_test.cpp)
