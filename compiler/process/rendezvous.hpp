// A language whose events are gates with offers, and whose operators are those of LOTOS.
//
// An offer may be open: it takes a partner's value, and is tried with each value of its domain only
// if no partner gives one. A step with such an event leads to a term that awaits the values.
#pragma once

#include "compiler/process/terms.hpp"
#include "compiler/store/tuples.hpp"

namespace statewave::process {

struct Offer {
  enum Mode : u8 {
    kGiven,
    kTaken,  // It was open, and stands for the case that it gets this value.
    kOpen,   // `value` is a domain.
  };

  u32 sort = 0;
  u32 value = 0;
  Mode mode = kGiven;
};

class Rendezvous : public Language {
 public:
  static constexpr u32 kExitGate = 0;

  // What a closure that awaits values becomes with those of the event. Nothing if it refuses them.
  virtual std::optional<Term> accept(u32 closure, Event event) = 0;

  // The sorted values that an open offer is tried with. Throws InputError if there is no such list.
  virtual const std::vector<u32>& values_in(u32 domain) = 0;
  virtual u32 intersect(u32 domain, u32 other) = 0;
  [[noreturn]] virtual void refuse(u32 domain, const std::string& message) = 0;

  // Whether the widest domain of the sort has the value.
  virtual bool is_listed(u32 sort, u32 value) = 0;

  // The gate that this one may be renamed to in the end.
  virtual u32 root_of(u32 gate) = 0;

  // A count that rises with the time spent, by about one for the time of a step.
  virtual u64 work() = 0;

  Event event_of(u32 gate, const std::vector<Offer>& offers);
  [[nodiscard]] u32 gate_of(Event event) const { return events_[event - kFirstVisible][0]; }
  [[nodiscard]] std::vector<Offer> offers_of(Event event) const;

  [[nodiscard]] bool is_exit(Event event) const {
    return event >= kFirstVisible && gate_of(event) == kExitGate;
  }
  [[nodiscard]] bool is_open(Event event) const { return mode_of(event) == Offer::kOpen; }
  [[nodiscard]] bool is_taken(Event event) const { return mode_of(event) == Offer::kTaken; }

  // The event that both take part in. Either both are open, or neither has a taken offer, or
  // neither an open one.
  std::optional<Event> meet(Event left, Event right);

  // The same for all events that can meet, among the open ones and among the others.
  Event meeting_key(Event event);

  // The open event with the values of the other.
  Event taking(Event open, Event values);

  // What is seen of an event without open offers that has no further partner. Nothing if it has
  // taken a value that nobody gives and that would not be tried.
  std::optional<Event> alone(Event event);

  // The events that an open one stands for when it has no further partner. Both throw InputError.
  double count(Event open);
  std::vector<Event> generate(Event open);

 private:
  [[nodiscard]] Offer::Mode mode_of(Event event) const {
    return event < kFirstVisible ? Offer::kGiven : modes_[event - kFirstVisible];
  }

  Tuples events_;
  std::vector<Offer::Mode> modes_;  // The highest among the offers.
};

}  // namespace statewave::process
