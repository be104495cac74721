// A trace as a sequence diagram, apart from how that is drawn: who takes part in each step, and
// how.
#pragma once

#include "host/pages/exhibit.hpp"

namespace statewave {

inline constexpr const char* kEnvironmentLifeline = "(environment)";

struct Arrow {
  enum Kind : u8 {
    kJoint,  // Any number of ends, in no order. The others go from the first of two to the second.
    kCall,
    kReply,
    kRefused,
  };

  Kind kind = kJoint;
  std::vector<std::string> ends;  // Names of lifelines.
  std::string text;

  bool operator==(const Arrow&) const = default;
};

using Arrows = std::vector<Arrow>;

// This one serves a language whose steps have no direction.
class Charter {
 public:
  virtual ~Charter() = default;

  // Starts on a trace, which must outlive the calls that follow. Returns the lifelines that exist
  // even if they take part in no step.
  virtual std::vector<std::string> begin(const Counterexample& trace);

  // To be called for every step, in order. Gives at least one.
  virtual Arrows draw(const TraceStep& step);

  // What is tried in vain after the last step.
  virtual Arrows draw_end() { return {}; }

  // A sentence on how to read the arrows.
  [[nodiscard]] virtual const char* legend() const {
    return "Dots mark the components that take a step together; it has no direction.";
  }
};

}  // namespace statewave
