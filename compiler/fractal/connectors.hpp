// What stands between a client and its servers, where a binding is more than a call.
//
// A connector serves the interfaces "in0", "in1" and so on, and calls "out0", "out1" and so on.
#pragma once

#include "compiler/fractal/instance.hpp"

namespace statewave::fractal {

// Protocols. The first passes each call on to all servers in parallel, and answers once they all
// have. The second waits until all clients have called, calls once, and answers them all.
std::string multicast_protocol(const Uses& uses, std::size_t servers);
std::string gathercast_protocol(const Uses& uses, std::size_t clients);

// The requests to one server in the order of their arrival, and the futures that it has filled.
// What comes in by an input goes out by the same number.
struct Queue {
  Place place;
  u32 capacity = 0;
  std::vector<Uses> inputs;

  [[nodiscard]] std::vector<Operation> operations() const;
  [[nodiscard]] std::string digest() const;

  // Throws InputError.
  [[nodiscard]] bp::Behaviour behaviour() const;
};

}  // namespace statewave::fractal
