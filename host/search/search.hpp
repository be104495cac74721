// The breadth-first search, level by level, on whichever back end.
#pragma once

#include <atomic>
#include <functional>
#include <limits>

#include "host/checkpoint/archive.hpp"
#include "host/search/state_graph.hpp"

namespace statewave {

struct Progress {
  enum Phase : u8 { kExploring, kMarking, kProperties, kTracing };

  Phase phase = kExploring;
  u64 depth = 0;
  u64 states = 0;  // Found, or while marking, marked.
  u64 device_bytes = 0;
};

struct SearchOptions {
  EngineOptions engine;
  // If it is set, it makes the engine. A check on cycles still gathers the states in this process,
  // within `gathering_bytes` if that is more than the engine's budget.
  std::function<std::unique_ptr<Engine>(const PackedTables&, const EngineOptions&)> make_engine;
  u64 gathering_bytes = 0;
  Archive* checkpoint = nullptr;
  std::string checkpoint_name;  // Of this search's records.
  SupplyOptions supply;
  u64 max_states = ~u64{0};
  double time_limit = std::numeric_limits<double>::infinity();
  bool keep_going = false;
  bool check_deadlock = true;
  bool check_infinite_activity = true;
  bool lists_fired = false;  // Whether the result names the actions that did and did not fire.
  u64 sweep_passes = 8;      // See MarkingOptions.
  u64 scout_from_states = 4'000'000;  // See Network::may_be_scouted.
  const std::atomic<bool>* interrupt = nullptr;
  std::function<void(const Progress&)> on_progress;  // Called often.
  // If it is set, it gets the whole state space, and nothing is checked.
  std::function<void(StateSpace)> on_graph;
};

// Throws DeviceError, InputError for a checkpoint that does not fit, and std::logic_error for a
// trace that does not replay.
SearchResult search(const Model& model, const SearchOptions& options);

}  // namespace statewave
