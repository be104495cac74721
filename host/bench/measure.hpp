// One timed search of a network whose counts are known.
#pragma once

#include "host/bench/ceiling.hpp"
#include "host/bench/families.hpp"
#include "host/search/search.hpp"

namespace statewave::bench {

struct Measurement {
  std::string family;
  u32 size = 0;
  u32 state_bits = 0;
  SearchResult result;
  double seconds = 0;  // Of the search, the growth of its store included.

  [[nodiscard]] std::string model() const { return family + '-' + std::to_string(size); }
};

// All that was measured on one back end.
struct Series {
  std::string backend;
  Ceiling ceiling;
  std::vector<Measurement> measurements;
};

// Throws Stopped for a search that is cut short, and std::runtime_error for wrong counts.
Measurement measure(const Family& family, u32 size, u64 seed, const SearchOptions& options);

}  // namespace statewave::bench
