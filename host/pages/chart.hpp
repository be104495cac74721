// A trace as a sequence diagram, apart from how that is drawn: who takes part in each step, and
// how.
#pragma once

#include "host/pages/exhibit.hpp"

namespace statewave {

// This one draws the arrows that a trace has, and otherwise joins the slots of each step.
class Charter {
 public:
  virtual ~Charter() = default;

  // Starts on a trace, which must outlive the calls that follow. Returns the lifelines that exist
  // even if they take part in no step.
  virtual std::vector<std::string> begin(const Counterexample& trace);

  // To be called for every step, in order. Gives at least one.
  virtual Arrows draw(const TraceStep& step);

  // What is tried in vain after the last step.
  virtual Arrows draw_end() { return refused_; }

  // A sentence on how to read the arrows.
  [[nodiscard]] virtual const char* legend() const;

 private:
  bool has_arrows_ = false;
  Arrows refused_;
};

}  // namespace statewave
