add_sources(statewave-tests
  chart_test.cpp
  layers_test.cpp
  outputs_test.cpp
  page_test.cpp
  trace_formats_test.cpp)
