#include "host/pages/protocol_chart.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compiler/bp/architecture.hpp"
#include "compiler/bp/expand.hpp"

namespace statewave {
namespace {

// A label does not say who emitted, and two components may each both emit and accept an event. So
// a step is looked up in their automata. The components are the first slots of a trace.
class ProtocolCharter final : public Charter {
 public:
  explicit ProtocolCharter(Source source)
      : source_(std::move(source)),
        system_(bp::parse(source_, context_)),
        architecture_(source_, system_, context_) {}

  std::vector<std::string> begin(const Counterexample& trace) override {
    trace_ = &trace;
    state_ = std::make_unique<RunningState>(trace);
    return Charter::begin(trace);
  }

  Arrows draw(const TraceStep& step) override {
    Arrows joint = Charter::draw(step);
    std::vector<Move> moves;
    for (const std::string& name : joint.front().ends) {
      const auto component = static_cast<u32>(state_->place_of(name));
      if (component < architecture_.components().size())
        moves.push_back({component, state_of(component)});
    }
    state_->take(step);
    for (Move& move : moves) move.to = state_of(move.component);
    for (const Move& move : moves) {
      for (const bp::Letter* letter : letters_of(move)) {
        if (!is_spelt(move.component, *letter, step.label)) continue;
        if (Arrows arrows = connect(move, *letter, moves); !arrows.empty()) return arrows;
      }
    }
    return joint;
  }

  // The emit that the trace's detail names first.
  Arrows draw_end() override {
    for (u32 component = 0; component < architecture_.components().size(); ++component) {
      const std::string start = name_of_component(component) + " emits !";
      if (!trace_->detail.starts_with(start)) continue;
      const std::string text = trace_->detail.substr(
          start.size(), trace_->detail.find(',', start.size()) - start.size());
      const std::optional<u32> operation = system_.operations.find(text.substr(0, text.size() - 1));
      if (!operation) continue;
      Arrows arrows;
      for (const u32 partner : architecture_.binding(component, *operation).partners) {
        arrows.push_back(
            {Arrow::kRefused, {name_of_component(component), name_of_component(partner)}, text});
      }
      if (!arrows.empty()) return arrows;
      return {{Arrow::kRefused, {name_of_component(component), kEnvironmentLifeline}, text}};
    }
    return {};
  }

  [[nodiscard]] const char* legend() const override {
    return "Arrows go from the emitter to the acceptor: solid for a request, dashed for a "
           "response.";
  }

 private:
  struct Move {
    u32 component = 0;
    u32 from = 0;
    u32 to = 0;
  };

  [[nodiscard]] const std::string& name_of_component(u32 component) const {
    return trace_->initial.at(component).first;
  }

  [[nodiscard]] u32 state_of(u32 component) const {
    return static_cast<u32>(std::stoul(std::string(state_->values()[component])));
  }

  [[nodiscard]] bool is_open(u32 component, const bp::Event& event) const {
    return architecture_.binding(component, event.operation).kind != bp::Binding::kBound;
  }

  [[nodiscard]] std::string text_of(const bp::Event& event) const {
    return system_.operations[event.operation] + (event.response ? '$' : '^');
  }

  std::vector<const bp::Letter*> letters_of(const Move& move) {
    auto found = expansions_.find(move.component);
    if (found == expansions_.end()) {
      const bp::Architecture::Component& component = architecture_.components()[move.component];
      found = expansions_
                  .emplace(move.component,
                           bp::expand(source_, *component.protocol, component.is_frame, context_))
                  .first;
    }
    std::vector<const bp::Letter*> letters;
    for (const bp::Edge edge : found->second.automaton.edges_of(move.from)) {
      if (edge.to == move.to) letters.push_back(&found->second.alphabet.letters[edge.letter]);
    }
    return letters;
  }

  [[nodiscard]] bool is_spelt(u32 component, const bp::Letter& letter,
                              std::string_view label) const {
    std::vector<std::string> events;
    events.reserve(letter.events.size());
    for (const bp::Event& event : letter.events) {
      const char* direction = event.emitted ? "!" : "?";
      events.push_back((is_open(component, event) ? direction : "") + text_of(event));
    }
    std::ranges::sort(events);
    return label == (letter.atomic ? fmt::format("[{}]", fmt::join(events, ", ")) : events.front());
  }

  // An arrow for each event of the letter, or none if one of them finds no partner of its own.
  Arrows connect(const Move& own, const bp::Letter& letter, std::vector<Move> others) {
    std::erase_if(others, [&](const Move& move) { return move.component == own.component; });
    Arrows accepted;
    Arrows emitted;
    for (const bp::Event& event : letter.events) {
      std::string partner = kEnvironmentLifeline;
      if (!is_open(own.component, event)) {
        const auto found = std::ranges::find_if(others, [&](const Move& move) {
          return std::ranges::any_of(letters_of(move), [&](const bp::Letter* other) {
            return *other == bp::Letter{{event.opposite()}};
          });
        });
        if (found == others.end()) return {};
        partner = name_of_component(found->component);
        others.erase(found);
      }
      Arrow arrow{event.response ? Arrow::kReply : Arrow::kCall,
                  {name_of_component(own.component), partner},
                  text_of(event)};
      if (!event.emitted) std::ranges::reverse(arrow.ends);
      (event.emitted ? emitted : accepted).push_back(std::move(arrow));
    }
    accepted.insert(accepted.end(), emitted.begin(), emitted.end());
    return accepted;
  }

  Source source_;
  ReadContext context_;  // Its warnings have been given before.
  bp::System system_;
  bp::Architecture architecture_;
  std::map<u32, bp::Expansion> expansions_;
  const Counterexample* trace_ = nullptr;
  std::unique_ptr<RunningState> state_;
};

}  // namespace

std::unique_ptr<Charter> make_protocol_charter(Source source) {
  return std::make_unique<ProtocolCharter>(std::move(source));
}

}  // namespace statewave
