// Follows a sequence of events, in memory that does not grow with its length.
#pragma once

#include "compiler/logic/events.hpp"
#include "compiler/store/tuples.hpp"
#include "host/explore/pulse.hpp"
#include "host/explore/stepping/stepper.hpp"

namespace statewave::explore {

// It keeps the set of states that the model may be in, hidden steps included. The sets that it has
// met, and the events between them, are a cache.
class Follower {
 public:
  static constexpr u64 kCacheBytes = u64{32} << 20;

  // The events that fit a pattern are hidden steps too.
  Follower(Stepper& stepper, std::span<const EventPattern> hidden, std::function<void()> poll,
           u64 cache_bytes = kCacheBytes);

  // Whether it names a hidden step, and so is not to be taken.
  bool skips(std::string_view event);

  // False if the model refuses the event, and then nothing changes.
  bool take(std::string_view event);

  // Whether the event can begin and fault.
  bool faults_on(std::string_view event);

  // The visible events that may come next, sorted.
  std::vector<std::string> possible();

  std::optional<bool> may_have_finished();

  // Why some moves could not be listed. A refusal then proves nothing.
  [[nodiscard]] const std::string& obstacle() const { return obstacle_; }

 private:
  // Lists the moves of a state into `choices_`.
  void list(u32 state, u32 only);
  void note_obstacle();
  bool is_hidden(u32 label);
  void add_target(const Choices::Move& move);
  void add(std::span<const u32> state);
  u32 close();
  std::optional<u32> label_of(std::string_view event);
  [[nodiscard]] u64 bytes() const { return states_.bytes() + sets_.bytes() + edges_.bytes(); }
  void forget();

  Stepper& stepper_;
  std::span<const EventPattern> hidden_;
  std::vector<bool> is_hidden_;  // By label, as far as they were asked for.
  Pulse pulse_;
  u64 cache_bytes_;
  u64 most_bytes_;
  Tuples states_;
  Tuples sets_;
  Tuples edges_;              // A set and a label.
  std::vector<u32> targets_;  // Of the edges.
  u32 current_ = 0;
  std::vector<u32> found_;      // The set that is being made.
  std::vector<bool> is_found_;  // By state.
  Valuation source_;
  Valuation target_;
  Choices choices_;
  std::string obstacle_;
};

}  // namespace statewave::explore
