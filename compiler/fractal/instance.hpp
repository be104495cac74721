// A frame for one place in an architecture: with the members of its collections, and with the calls
// of different callers told apart, so that each response goes back to the one who asked.
#pragma once

#include "compiler/bp/behaviour.hpp"
#include "compiler/fractal/frames.hpp"

namespace statewave::fractal {

// How a component calls one method.
struct Use {
  bool has_response = false;
  u32 at_once = 0;               // The calls that may be open together.
  bool returns_at_once = false;  // Of an input of a queue.
};

using Uses = std::map<std::string, Use>;  // By method.

struct Operation {
  static constexpr u32 kAnyCaller = ~u32{0};

  std::string interface;
  std::string method;
  bool is_served = false;
  u32 caller = kAnyCaller;
  std::size_t offset = 0;  // In the frame.
};

struct Instance {
  std::shared_ptr<const Frame> frame;
  bp::Protocol protocol;
  Names names;
  std::vector<Operation> operations;  // In the order of their names.

  // Of the interfaces that it calls or, with `served`, that it serves.
  [[nodiscard]] std::map<std::string, Uses> uses(bool served) const;

  // The same for two that behave alike and number their operations alike.
  [[nodiscard]] std::string digest() const;

  // Throws InputError.
  [[nodiscard]] bp::Behaviour behaviour(const ReadContext& context) const;
};

struct Setting {
  const Component* component = nullptr;  // Null if it has no collections.
  bool is_inverted = false;
  std::map<std::string, u32> callers;  // How many each "interface.method" has.
};

// Throws InputError.
Instance instantiate(std::shared_ptr<const Frame> frame, const Setting& setting);

}  // namespace statewave::fractal
