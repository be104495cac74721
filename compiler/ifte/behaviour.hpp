// The automaton of one element. docs/ifte.md describes it; write_b.cpp and write_csp.cpp restate
// it.
#pragma once

#include "compiler/ifte/architecture.hpp"
#include "compiler/network/network.hpp"
#include "compiler/network/rule_budget.hpp"

namespace statewave::ifte {

struct Event {
  enum Kind : u8 {
    kRequest,  // The subject of these three is a link, and that of the others an element.
    kReply,
    kException,
    kStart,
    kStop,
    kRaise,
    kProvNorReq,
    kProvNorResp,
    kProvNorAbn,
    kProvAbnReq,
    kProvAbnResp,
    kProvAbnAbn,
    kAbnNorReq,
    kAbnNorResp,
    kAbnNorAbn,
    kNorReqReq,
    kNorReqResp,
    kNorReqAbn,
    kAbnReqReq,
    kAbnReqResp,
    kAbnReqAbn,
  };

  Kind kind = kRequest;
  u32 subject = 0;
  u32 exception = kNone;

  [[nodiscard]] bool is_on_link() const { return kind <= kException; }
  [[nodiscard]] const char* name() const;

  auto operator<=>(const Event&) const = default;
};

// An element's part in the call that it serves. A field that can no longer matter has its default.
struct Frame {
  enum Phase : u8 {
    kIdle,
    kCalled,
    kNormal,
    kRequired,  // From here to kRaised, and the last two, only an opened element has.
    kAnswered,
    kFailed,
    kPassing,
    kRaised,
    kWaiting,
    kHandling,
    kDone,
    kSignalling,
  };
  // Which part works: Normal for the client, Normal for a handler, or Abnormal.
  enum Part : u8 { kMain, kRetry, kHandler };
  // The worst exception so far: none or a masked one, one that has a way out, or one that has none.
  enum Mood : u8 { kRecoverable, kFailing, kLost };

  Phase phase = kIdle;
  Part part = kMain;
  Mood mood = kRecoverable;
  u32 served = kNone;   // A link. For the slot of the clients, the one that runs.
  u32 pending = kNone;  // An exception.
  u32 next = kNone;     // The link that it waits on, or must call next.

  auto operator<=>(const Frame&) const = default;
};

struct Behaviour {
  std::vector<Frame> frames;  // The first is idle.
  std::map<Event, Table> moves;
};

// These throw InputError.
Behaviour explore_element(const Architecture& architecture, u32 number, bool is_opened,
                          RuleBudget& budget);

// All clients together, since one runs at a time.
Behaviour explore_clients(const Architecture& architecture, RuleBudget& budget);

}  // namespace statewave::ifte
