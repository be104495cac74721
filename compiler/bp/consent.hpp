// Components that are bound together, as a Network whose rules are the steps of their consent.
#pragma once

#include "compiler/bp/behaviour.hpp"
#include "compiler/network/network.hpp"

namespace statewave::bp {

// An operation of a member.
struct Port {
  u32 member = 0;
  u32 operation = 0;
};

struct Binding {
  enum Kind : u8 { kOpen, kUnbound, kBound };

  Kind kind = kOpen;
  std::string name;                                   // Of the operation, in labels.
  std::shared_ptr<const std::vector<Port>> partners;  // If it is bound. There may be none.
  bool is_blocking = false;  // A request waits until a partner can take it.
};

struct Member {
  std::string name;
  std::shared_ptr<Behaviour> behaviour;
  std::map<u32, Binding> bindings;  // For each operation that it uses.
  // Its emits wait for their partner, and an event that it cannot accept is an overflow.
  bool is_queue = false;
};

// The context must outlive the network. Throws InputError.
Network compose(std::vector<Member> members, const ReadContext& context);

// One protocol on its own, with every event open.
Network open_protocol(std::string name, std::shared_ptr<Behaviour> behaviour,
                      const Names& operations, const ReadContext& context);

}  // namespace statewave::bp
