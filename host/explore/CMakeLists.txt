add_library(statewave_explore STATIC)
add_sources(statewave_explore
  commands/compare.cpp
  commands/dialogue.cpp
  commands/feed.cpp
  commands/invocation.cpp
  commands/recording.cpp
  commands/replay.cpp
  commands/scenarios.cpp
  commands/simulate.cpp
  graphs/distinction.cpp
  graphs/pair.cpp
  graphs/rounds.cpp
  graphs/scenario_automaton.cpp
  graphs/scenario_paths.cpp
  graphs/trace_difference.cpp
  stepping/evaluator_stepper.cpp
  stepping/follower.cpp
  stepping/open.cpp
  stepping/retrace.cpp
  stepping/stepper.cpp
  stepping/table_stepper.cpp
  stepping/term_stepper.cpp
  stepping/walk.cpp
  stepping/watched_stepper.cpp)
target_link_libraries(statewave_explore PUBLIC statewave_host PRIVATE statewave_command)
