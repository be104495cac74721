// Which failures can reach each port of a system, by the fixed point that CHESS computes.
#pragma once

#include "compiler/safety/system.hpp"

namespace statewave::safety {

// One failure at one port, with the first cause that was found for it.
struct Arrival {
  enum Cause : u8 { kInjected, kConnector, kRule, kUnmatched };

  std::string port;  // With the path of its instance.
  u32 failure = 0;
  Cause cause = kInjected;
  u32 rule = 0;           // Of its block.
  std::vector<u32> from;  // Earlier arrivals.

  [[nodiscard]] std::string name() const { return dotted(port, kFailureNames[failure]); }
};

struct Propagation {
  struct Output {
    std::string port;
    bool is_of_root = false;
    FailureSet failures;        // Every port can be without one.
    std::vector<u32> arrivals;  // Of the others.
  };

  std::vector<Arrival> arrivals;
  std::vector<Output> outputs;

  // The arrival and all that have led to it, the causes first.
  [[nodiscard]] std::vector<u32> path_to(u32 arrival) const;
};

// The system must have a root. Throws InputError.
Propagation propagate(const System& system, ReadContext& context);

}  // namespace statewave::safety
