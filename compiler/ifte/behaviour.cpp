#include "compiler/ifte/behaviour.hpp"

namespace statewave::ifte {
namespace {

using Moves = std::vector<std::pair<Event, Frame>>;

template <class Successors>
Behaviour explore(RuleBudget& budget, const Successors& successors) {
  constexpr double kCostOfMove = 4;  // It is kept as a row, and often makes a frame.
  Behaviour behaviour{.frames = {Frame()}};
  std::map<Frame, u32> numbers{{Frame(), 0}};
  for (u32 from = 0; from < behaviour.frames.size(); ++from) {
    for (const auto& [event, frame] : successors(behaviour.frames[from])) {
      budget.spend(kCostOfMove, 0);
      const auto [to, is_new] = numbers.try_emplace(frame, static_cast<u32>(numbers.size()));
      if (is_new) behaviour.frames.push_back(frame);
      behaviour.moves[event].push_back({from, to->second});
    }
  }
  return behaviour;
}

// The moves from one frame of a call.
class Stepper {
 public:
  Stepper(const Architecture& architecture, const Frame& frame, bool is_opened)
      : architecture_(architecture),
        frame_(frame),
        number_(architecture.links[frame.served].callee),
        element_(architecture.elements[number_]),
        service_(architecture.service_of(architecture.links[frame.served])),
        is_opened_(is_opened) {}

  Moves list() && {
    const bool is_handler = frame_.part == Frame::kHandler;
    switch (frame_.phase) {
      case Frame::kCalled:
        for (const u32 exception : service_.rejects) signal(exception);
        is_opened_ ? add(Event::kProvNorReq, at(Frame::kNormal)) : work_closed();
        break;
      case Frame::kNormal:
        is_opened_ ? work_opened() : work_closed();
        break;
      case Frame::kRequired:
        call();
        break;
      case Frame::kWaiting:
        wait();
        break;
      case Frame::kAnswered:
        add(is_handler ? Event::kAbnReqResp : Event::kNorReqResp, resumed());
        break;
      case Frame::kFailed:
        add(is_handler ? Event::kAbnReqAbn : Event::kNorReqAbn,
            at(is_handler ? Frame::kHandling : Frame::kPassing), frame_.pending);
        break;
      case Frame::kPassing:
        escape(frame_);
        break;
      case Frame::kRaised:
        add(Event::kProvAbnReq, handling(frame_));
        break;
      case Frame::kHandling:
        handle();
        break;
      case Frame::kDone:
        reply();
        break;
      default:
        signal(frame_.pending);
    }
    return std::move(moves_);
  }

 private:
  void add(Event::Kind kind, const Frame& target, u32 exception = kNone) {
    moves_.emplace_back(Event{kind, number_, exception}, target);
  }

  [[nodiscard]] Frame at(Frame::Phase phase) const {
    Frame frame = frame_;
    frame.phase = phase;
    return frame;
  }

  static Frame handling(Frame frame) {
    frame.phase = Frame::kHandling;
    frame.part = Frame::kHandler;
    return frame;
  }

  [[nodiscard]] Frame resumed() const {
    return {frame_.part == Frame::kHandler ? Frame::kHandling : Frame::kNormal, frame_.part,
            frame_.mood, frame_.served};
  }

  [[nodiscard]] Frame struck_by(u32 exception) const {
    Frame frame{Frame::kFailed, frame_.part, frame_.mood, frame_.served, exception};
    if (!element_.masks.contains(exception)) {
      frame.mood = std::max(
          frame.mood, service_.ways_out.at(exception).empty() ? Frame::kLost : Frame::kFailing);
    }
    return frame;
  }

  void reply() { moves_.emplace_back(Event{Event::kReply, frame_.served}, Frame()); }

  void signal(u32 exception) {
    moves_.emplace_back(Event{Event::kException, frame_.served, exception}, Frame());
  }

  void call() {
    for (const u32 link : frame_.next == kNone ? service_.calls : std::set{frame_.next}) {
      moves_.emplace_back(
          Event{Event::kRequest, link},
          Frame{Frame::kWaiting, frame_.part, frame_.mood, frame_.served, kNone, link});
    }
  }

  void wait() {
    const Link& link = architecture_.links[frame_.next];
    Frame answered = resumed();
    if (is_opened_) answered.phase = Frame::kAnswered;
    moves_.emplace_back(Event{Event::kReply, frame_.next}, answered);
    for (const u32 exception : architecture_.service_of(link).signalled) {
      Frame failed = struck_by(exception);
      if (element_.masks.contains(exception)) failed.next = link.failover;
      moves_.emplace_back(Event{Event::kException, frame_.next, exception},
                          is_opened_ ? failed : handling(failed));
    }
  }

  void work_closed() {
    reply();
    for (const u32 exception : service_.raises)
      add(Event::kRaise, handling(struck_by(exception)), exception);
    call();
  }

  // Normal lets the frame's exception go to whoever called it.
  void escape(Frame frame) {
    if (frame.part == Frame::kRetry) {
      add(Event::kAbnNorAbn, handling(frame), frame.pending);
      return;
    }
    frame.phase = Frame::kRaised;
    add(Event::kProvNorAbn, frame, frame.pending);
  }

  void work_opened() {
    if (frame_.part == Frame::kRetry) {
      add(Event::kAbnNorResp, handling(frame_));
    } else {
      add(Event::kProvNorResp, at(Frame::kDone));
    }
    for (const u32 exception : service_.raises) escape(struck_by(exception));
    if (!service_.calls.empty()) add(Event::kNorReqReq, at(Frame::kRequired));
  }

  void call_from_handler() {
    if (!is_opened_) {
      call();
    } else if (!service_.calls.empty()) {
      add(Event::kAbnReqReq,
          {Frame::kRequired, Frame::kHandler, frame_.mood, frame_.served, kNone, frame_.next});
    }
  }

  [[nodiscard]] Exceptions ways_out() const {
    if (frame_.mood == Frame::kLost) return {};
    if (frame_.pending != kNone && !service_.ways_out.at(frame_.pending).empty())
      return service_.ways_out.at(frame_.pending);
    return frame_.mood == Frame::kFailing ? service_.failures : Exceptions();
  }

  void handle() {
    if (frame_.next != kNone || element_.retries) call_from_handler();
    if (frame_.next != kNone) return;
    if (frame_.mood == Frame::kRecoverable) {
      is_opened_ ? add(Event::kProvAbnResp, {.phase = Frame::kDone, .served = frame_.served})
                 : reply();
    }
    for (const u32 exception : ways_out()) {
      const Frame target{
          .phase = Frame::kSignalling, .served = frame_.served, .pending = exception};
      is_opened_ ? add(Event::kProvAbnAbn, target, exception) : signal(exception);
    }
    if (is_opened_ && element_.retries)
      add(Event::kAbnNorReq, {Frame::kNormal, Frame::kRetry, frame_.mood, frame_.served});
  }

  const Architecture& architecture_;
  Frame frame_;
  u32 number_;
  const Element& element_;
  const Service& service_;
  bool is_opened_;
  Moves moves_;
};

}  // namespace

const char* Event::name() const {
  constexpr const char* kNames[] = {
      "Service_req",   "Service_resp",    "Service_ABNresp", "Start",           "Stop",
      "Raise",         "ProvNor_req",     "ProvNor_resp",    "ProvNor_ABNresp", "ProvAbn_req",
      "ProvAbn_resp",  "ProvAbn_ABNresp", "AbnNor_req",      "AbnNor_resp",     "AbnNor_ABNresp",
      "NorReq_req",    "NorReq_resp",     "NorReq_ABNresp",  "AbnReq_req",      "AbnReq_resp",
      "AbnReq_ABNresp"};
  return kNames[kind];
}

Behaviour explore_element(const Architecture& architecture, u32 number, bool is_opened,
                          RuleBudget& budget) {
  return explore(budget, [&](const Frame& frame) {
    if (frame.phase != Frame::kIdle) return Stepper(architecture, frame, is_opened).list();
    Moves moves;
    for (const auto& [interface, service] : architecture.elements[number].services) {
      for (const u32 link : service.callers) {
        moves.emplace_back(Event{Event::kRequest, link},
                           Frame{.phase = Frame::kCalled, .served = link});
      }
    }
    return moves;
  });
}

Behaviour explore_clients(const Architecture& architecture, RuleBudget& budget) {
  return explore(budget, [&](const Frame& frame) {
    Moves moves;
    const Frame running{.phase = Frame::kNormal, .served = frame.served};
    if (frame.phase == Frame::kIdle) {
      for (u32 client = 0; client < architecture.elements.size(); ++client) {
        if (architecture.elements[client].kind != Element::kClient) continue;
        moves.emplace_back(Event{Event::kStart, client},
                           Frame{.phase = Frame::kNormal, .served = client});
      }
    } else if (frame.phase == Frame::kNormal) {
      moves.emplace_back(Event{Event::kStop, frame.served}, Frame());
      for (const u32 link : architecture.elements[frame.served].services.at(kNone).calls) {
        moves.emplace_back(Event{Event::kRequest, link},
                           Frame{.phase = Frame::kWaiting, .served = frame.served, .next = link});
      }
    } else {
      moves.emplace_back(Event{Event::kReply, frame.next}, running);
      for (const u32 exception : architecture.service_of(architecture.links[frame.next]).signalled)
        moves.emplace_back(Event{Event::kException, frame.next, exception}, running);
    }
    return moves;
  });
}

}  // namespace statewave::ifte
