// What a machine asks of its guide, in whichever dialect that is written.
#pragma once

#include <span>

#include "compiler/b/model.hpp"

namespace statewave::b::guide {

// A value of B.
struct Datum {
  const Type* type = nullptr;
  Value value = 0;
};

// Its first state is that of MAIN; a channel is the number of an operation.
class Guide {
 public:
  virtual ~Guide() = default;

  // For each offer on the channel, what it asks of a field; nothing if it takes any value.
  virtual std::vector<std::optional<Datum>> asks(u32 state, u32 channel, std::size_t field) = 0;

  // Whether an event of an operation may begin with these fields.
  virtual bool admits(u32 state, u32 channel, std::span<const Datum> fields) = 0;
  virtual std::vector<u32> after(u32 state, u32 channel, std::span<const Datum> fields) = 0;

  // The events that the machine has no part in, by numbers of their own, each with its next state.
  virtual std::vector<std::pair<u32, u32>> own_steps(u32 state) = 0;

  // At least the number of states. It grows with every call that numbers anything.
  [[nodiscard]] virtual u64 extent() const = 0;

  // Orders the states by what they are, and not by when they turned up.
  virtual bool precedes(u32 left, u32 right) { return show_state(left) < show_state(right); }

  virtual std::string show_state(u32 state) = 0;
  virtual std::string show_event(u32 event) = 0;
};

}  // namespace statewave::b::guide
