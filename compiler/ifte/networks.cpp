#include "compiler/ifte/networks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/ifte/behaviour.hpp"

namespace statewave::ifte {
namespace {

std::string target_of(const Architecture& model, u32 number) {
  const Link& link = model.links[number];
  return model.elements[link.callee].name + "." + model.interfaces[link.interface];
}

std::string show_frame(const Architecture& model, const Frame& frame, bool is_client) {
  constexpr const char* kPhases[] = {"idle",     "called",   "normal",  "required",
                                     "answered", "failed",   "passing", "raised",
                                     "waiting",  "handling", "done",    "signalling"};
  std::string text = kPhases[frame.phase];
  if (frame.phase == Frame::kIdle) return text;
  if (frame.pending != kNone) text += " " + model.exceptions[frame.pending];
  if (frame.next != kNone)
    text += (frame.phase == Frame::kWaiting ? " on " : " then ") + target_of(model, frame.next);
  if (is_client) return model.elements[frame.served].name + " " + text;
  if (frame.part == Frame::kRetry) text += " in a retry";
  if (frame.part == Frame::kHandler && frame.phase != Frame::kHandling) text += " in a handler";
  if (frame.mood != Frame::kRecoverable)
    text += frame.mood == Frame::kLost ? " (lost)" : " (failing)";
  const Link& link = model.links[frame.served];
  return fmt::format("{} for {} on {}", text, model.elements[link.caller].name,
                     model.interfaces[link.interface]);
}

std::string explain_frame(const Architecture& model, const Frame& frame) {
  if (frame.phase != Frame::kHandling) return "";
  return fmt::format("can neither mask nor signal {}",
                     frame.pending == kNone ? "an exception" : model.exceptions[frame.pending]);
}

class Assembler {
 public:
  Assembler(std::shared_ptr<const Architecture> architecture, std::string deadlock_check)
      : architecture_(std::move(architecture)), model_(*architecture_), budget_(model_.source) {
    network_.checks.push_back({std::move(deadlock_check), "deadlock", Check::kStuck});
    network_.names_unfired = false;
    network_.keeps_going = true;
    for (const Element& element : model_.elements) network_.parties.push_back(element.name);
  }

  void add_clients() { add_slot("(run)", explore_clients(model_, budget_), true); }

  void add_element(u32 number, bool is_opened) {
    add_slot(model_.elements[number].name, explore_element(model_, number, is_opened, budget_),
             false);
  }

  // An event that lacks one of its two elements happens only if that one is left out.
  void add_rules(bool is_whole) {
    if (is_whole) {
      std::erase_if(events_, [](const auto& entry) {
        return entry.first.is_on_link() && entry.second.size() < 2;
      });
    }
    for (const auto& [event, steps] : events_)
      network_.rules.push_back({steps, label_of(event), {}, {message_of(event)}});
  }

  // The slot of the clients must be the first.
  void add_faults() {
    network_.checks.push_back({"Every exception has a way out", "assertion"});
    for (const auto& [event, loss] : losses_) {
      if (!events_.contains(event)) continue;
      Steps steps = events_[event];
      *std::ranges::find(steps, loss.slot, &Step::slot) = loss;
      add_fault(event, steps,
                fmt::format("{} can neither mask nor signal it", network_.slots[loss.slot].name));
    }
    add_check("2.2 no call is open while a client has control");
    const Step is_running{Op::kPresent, 0, network_.add_table(running_)};
    const u32 idle = network_.add_table({{0, 0}});
    for (u32 slot = 1; slot < network_.slots.size(); ++slot) {
      network_.faults.push_back({{is_running, {Op::kAbsent, slot, idle}},
                                 last_check(),
                                 network_.slots[slot].name + " still serves a call"});
    }
    forbid("4.3 only external exceptions leave an element",
           "it is not among those that it 'signals'", [&](const Event& event, const Link& link) {
             const Element& callee = model_.elements[link.callee];
             return event.kind == Event::kException &&
                    !(callee.signals ? *callee.signals : model_.declared[link.interface])
                         .contains(event.exception);
           });
    std::set<std::pair<u32, u32>> dependences;
    for (const Link& link : model_.links) dependences.emplace(link.caller, link.callee);
    forbid("4.6 calls follow the dependences", "there is no such dependence",
           [&](const Event&, const Link& link) {
             return !dependences.contains({link.caller, link.callee});
           });
    forbid("4.7 calls use provided interfaces", "the interface is not provided",
           [&](const Event&, const Link& link) {
             return !model_.elements[link.callee].services.contains(link.interface);
           });
    forbid("5.4 an interface carries only what it declares", "the interface does not declare it",
           [&](const Event& event, const Link& link) {
             return event.kind == Event::kException &&
                    !model_.declared[link.interface].contains(event.exception);
           });
  }

  Network finish() {
    network_.initial_states.emplace_back(network_.slots.size(), 0);
    return std::move(network_);
  }

 private:
  void add_slot(const std::string& name, Behaviour behaviour, bool is_client) {
    const auto slot = static_cast<u32>(network_.slots.size());
    for (auto& [event, rows] : behaviour.moves) {
      Table losing;
      std::ranges::copy_if(rows, back_inserter(losing), [&](Row row) {
        return behaviour.frames[row.from].mood != Frame::kLost &&
               behaviour.frames[row.to].mood == Frame::kLost;
      });
      if (!losing.empty()) losses_[event] = {Op::kPresent, slot, network_.add_table(losing)};
      events_[event].push_back({Op::kMove, slot, network_.add_table(std::move(rows))});
    }
    const auto frames = std::make_shared<const std::vector<Frame>>(std::move(behaviour.frames));
    for (u32 value = 0; is_client && value < frames->size(); ++value) {
      if ((*frames)[value].phase != Frame::kWaiting) running_.push_back({value, value});
    }
    network_.slots.push_back({name, static_cast<u32>(frames->size()),
                              [model = architecture_, frames, is_client](u32 value) {
                                return show_frame(*model, (*frames)[value], is_client);
                              },
                              [model = architecture_, frames](u32 value) {
                                return explain_frame(*model, (*frames)[value]);
                              }});
  }

  u32 label_of(const Event& event) {
    if (event.kind == Event::kStop) return network_.labels.intern(event.name());
    std::string fields;
    if (event.is_on_link()) {
      const Link& link = model_.links[event.subject];
      fields = fmt::format("{},{},{}", model_.elements[link.caller].name,
                           model_.elements[link.callee].name, model_.interfaces[link.interface]);
    } else {
      fields = model_.elements[event.subject].name;
    }
    if (event.exception != kNone) fields += "," + model_.exceptions[event.exception];
    return network_.labels.intern(fmt::format("{}({})", event.name(), fields));
  }

  Message message_of(const Event& event) {
    const std::string exception =
        event.exception == kNone ? "" : model_.exceptions[event.exception];
    if (!event.is_on_link()) {
      return {
          exception.empty() ? Message::kCall : Message::kException, event.subject, event.subject,
          network_.texts.intern(exception.empty() ? event.name()
                                                  : fmt::format("{} {}", event.name(), exception))};
    }
    const Link& link = model_.links[event.subject];
    if (event.kind == Event::kException)
      return {Message::kException, link.callee, link.caller, network_.texts.intern(exception)};
    const u32 text = network_.texts.intern(model_.interfaces[link.interface]);
    if (event.kind == Event::kReply) return {Message::kReply, link.callee, link.caller, text};
    return {Message::kCall, link.caller, link.callee, text};
  }

  void add_check(const char* name) { network_.checks.push_back({name, "invariant"}); }
  [[nodiscard]] u32 last_check() const { return static_cast<u32>(network_.checks.size() - 1); }

  void add_fault(const Event& event, Steps steps, std::string_view reason) {
    for (Step& step : steps) step.op = Op::kPresent;
    const u32 label = label_of(event);
    network_.faults.push_back({steps,
                               last_check(),
                               fmt::format("{} can happen, but {}", network_.labels[label], reason),
                               label,
                               {message_of(event)}});
  }

  template <class Predicate>
  void forbid(const char* name, const char* reason, const Predicate& is_wrong) {
    add_check(name);
    for (const auto& [event, steps] : events_) {
      if (event.is_on_link() && is_wrong(event, model_.links[event.subject]))
        add_fault(event, steps, reason);
    }
  }

  std::shared_ptr<const Architecture> architecture_;
  const Architecture& model_;
  RuleBudget budget_;
  Network network_;
  std::map<Event, Steps> events_;
  std::map<Event, Step> losses_;  // Where an event brings an exception that has no way out.
  Table running_;                 // The values of the first slot in which no client waits.
};

}  // namespace

Network whole_network(const std::shared_ptr<const Architecture>& architecture, bool has_rules) {
  Assembler assembler(architecture, "4.1 no deadlock");
  assembler.add_clients();
  for (const u32 number : architecture->order) {
    const Element& element = architecture->elements[number];
    if (element.kind != Element::kClient) assembler.add_element(number, element.is_opened);
  }
  assembler.add_rules(true);
  if (has_rules) assembler.add_faults();
  return assembler.finish();
}

Network element_network(const std::shared_ptr<const Architecture>& architecture, u32 element,
                        bool is_opened) {
  Assembler assembler(architecture, is_opened ? "2.1 no deadlock in an opened element"
                                              : "1.1 no deadlock in an element");
  assembler.add_element(element, is_opened);
  assembler.add_rules(false);
  return assembler.finish();
}

}  // namespace statewave::ifte
