// One path through a model, as a simulation takes it.
#pragma once

#include <random>

#include "host/explore/pulse.hpp"
#include "host/explore/stepping/stepper.hpp"
#include "host/search/result.hpp"

namespace statewave::explore {

struct Stride {
  u32 label = kNone;  // None for the first, which only picks an initial state.
  u32 cause = kNone;
  Valuation state;
};

using Walk = std::vector<Stride>;

// What differs in the second.
Assignments changes_between(const Assignments& before, Assignments after);

// The walk must not be empty.
Counterexample as_trace(Stepper& stepper, const Walk& walk);

// The checks among `failed` that are wanted.
std::vector<u32> wanted_checks(const Stepper& stepper, std::vector<u32> failed, bool deadlock);

struct HuntOptions {
  u64 seed = 1;
  u64 walks = 1000;
  u64 length = 1000;
  bool check_deadlock = true;
};

// Seeded random walks, which keep no state but the one that they are in.
class Hunt {
 public:
  Hunt(Stepper& stepper, const HuntOptions& options, std::function<void()> poll);

  // Walks until a state fails a check. The model must have an initial state.
  void run();

  [[nodiscard]] const std::vector<u32>& failed() const { return failed_; }

  // The walk that has failed, with its loops cut out.
  Walk retrace();

  [[nodiscard]] u64 walks() const { return walks_; }
  [[nodiscard]] u64 steps() const { return steps_; }

  // Why some moves could not be listed, if that happened.
  [[nodiscard]] const std::string& obstacle() const { return obstacle_; }

 private:
  // Calls `see` with each stride.
  template <class See>
  void walk(const See& see);

  Stepper& stepper_;
  HuntOptions options_;
  Pulse pulse_;
  std::mt19937_64 random_;
  std::mt19937_64 random_at_start_;  // Of the last walk.
  Choices choices_;
  std::vector<u32> failed_;
  u64 walks_ = 0;
  u64 steps_ = 0;
  std::string obstacle_;
};

}  // namespace statewave::explore
