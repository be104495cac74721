#include "compiler/fractal/instance.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/syntax/lexer.hpp"

namespace statewave::fractal {
namespace {

using bp::Protocol;

// A larger automaton is quicker to search in pieces than to build.
constexpr u64 kWholeStates = 1 << 15;

class Instantiation {
 public:
  Instantiation(Instance& instance, const Setting& setting)
      : instance_(instance), frame_(*instance.frame), setting_(setting) {}

  Protocol copy(const Protocol& written) {
    if (++nodes_ > limits::kSyntaxNodes) {
      frame_.source->fail(
          written.offset,
          fmt::format(
              "with a copy for each member and caller, the protocol passes the limit of {} parts",
              limits::kSyntaxNodes));
    }
    if (written.is_call) return copy_call(written);
    if (written.kind == Protocol::kEach || written.kind == Protocol::kAny)
      return copy_for_members(written);
    Protocol result{
        .kind = written.kind, .offset = written.offset, .letter = {{}, written.letter.atomic}};
    for (const bp::Event& event : written.letter.events) {
      const std::vector<std::string> meant = interfaces_of(event);
      if (meant.size() != 1) {
        frame_.source->fail(written.offset,
                            "a single event of a collection needs the name of a member, or 'each' "
                            "or 'any' around it");
      }
      result.letter.events.push_back(
          copy_event(event, meant[0], Operation::kAnyCaller, written.offset));
    }
    std::ranges::sort(result.letter.events);
    for (const Protocol& operand : written.operands) result.operands.push_back(copy(operand));
    return result;
  }

 private:
  static Protocol without_wrapper(Protocol node) {
    return node.operands.size() == 1 ? std::move(node.operands[0]) : std::move(node);
  }

  [[nodiscard]] bool is_served(const bp::Event& event) const {
    return (event.emitted == event.response) != setting_.is_inverted;
  }

  [[nodiscard]] std::vector<std::string> interfaces_of(const bp::Event& event) const {
    const std::string name = OperationName(frame_.system.operations[event.operation]).interface;
    if (const auto fixed = chosen_.find(name); fixed != chosen_.end()) return {fixed->second};
    if (setting_.component == nullptr || !setting_.component->interfaces.contains(name))
      return {name};
    return setting_.component->interfaces.at(name).members;
  }

  bp::Event copy_event(const bp::Event& event, const std::string& interface, u32 caller,
                       std::size_t offset) {
    const std::string method = OperationName(frame_.system.operations[event.operation]).method;
    const u32 number =
        instance_.names.intern(interface + '.' + method +
                               (caller == Operation::kAnyCaller ? "" : fmt::format("@{}", caller)));
    if (number == instance_.operations.size()) {
      instance_.operations.push_back({interface, method, is_served(event), caller, offset});
    }
    return {number, event.response, event.emitted != setting_.is_inverted};
  }

  Protocol copy_call(const Protocol& call) {
    const bp::Event request = call.operands.front().letter.events[0];
    const bp::Event response = call.operands.back().letter.events[0];
    Protocol choice{.kind = Protocol::kAlternative, .offset = call.offset};
    for (const std::string& interface : interfaces_of(request)) {
      const auto found = setting_.callers.find(
          interface + '.' + OperationName(frame_.system.operations[request.operation]).method);
      const u32 callers = found != setting_.callers.end() ? found->second : 1;
      for (u32 caller = 0; caller < callers; ++caller, nodes_ += 3) {
        const auto letter = [&](const bp::Event& event) {
          return Protocol{
              Protocol::kLetter,
              call.offset,
              {{copy_event(event, interface, callers > 1 ? caller : Operation::kAnyCaller,
                           call.offset)}}};
        };
        Protocol one{.kind = Protocol::kSequence, .offset = call.offset, .is_call = true};
        one.operands.push_back(letter(request));
        if (call.operands.size() == 3) one.operands.push_back(copy(call.operands[1]));
        one.operands.push_back(letter(response));
        choice.operands.push_back(std::move(one));
      }
    }
    return without_wrapper(std::move(choice));
  }

  Protocol copy_for_members(const Protocol& written) {
    const std::string& name = frame_.system.operations[written.collection];
    Protocol result{
        written.kind == Protocol::kEach ? Protocol::kAndParallel : Protocol::kAlternative,
        written.offset};
    const std::map<std::string, std::string> outer = chosen_;
    for (const std::string& member : setting_.component->interfaces.at(name).members) {
      chosen_[name] = member;
      result.operands.push_back(copy(written.operands[0]));
    }
    chosen_ = outer;
    return without_wrapper(std::move(result));
  }

  Instance& instance_;
  const Frame& frame_;
  const Setting& setting_;
  std::map<std::string, std::string> chosen_;  // The member that a collection's name means here.
  u64 nodes_ = 0;
};

// By operation. A request that is no part of a call counts as open for all that follows.
std::map<u32, u32> count_open_calls(const Protocol& protocol) {
  std::map<u32, u32> counts;
  for (const bp::Event& event : protocol.letter.events)
    counts[event.operation] += event.response ? 0 : 1;
  for (const Protocol& operand : protocol.operands) {
    const bool adds = protocol.kind == Protocol::kAndParallel ||
                      protocol.kind == Protocol::kOrParallel || protocol.is_call ||
                      (protocol.kind == Protocol::kSequence && operand.kind == Protocol::kLetter);
    for (const auto& [operation, count] : count_open_calls(operand)) {
      counts[operation] = adds ? counts[operation] + count : std::max(counts[operation], count);
    }
  }
  return counts;
}

// It stays nondeterministic.
bp::Automaton automaton_of(const lts::Automaton& graph, const std::vector<bool>& finals,
                           const Protocol& labels, bp::Alphabet& alphabet) {
  const auto renumbered = [&](u32 state) {
    if (state == graph.initial) return 0U;
    return state == 0 ? graph.initial : state;
  };
  const auto letter_of = [&](const Protocol& part) {
    return part.kind == Protocol::kNull ? bp::kEmptyWord
                                        : alphabet.number_of(part.letter, part.offset);
  };
  bp::check_size(graph.states, graph.edges.size());
  std::vector<std::vector<bp::Edge>> edges(graph.states);
  for (const auto [from, label, to] : graph.edges) {
    const Protocol& meaning = labels.operands[label];
    for (const Protocol& form : meaning.kind == Protocol::kAlternative ? std::span(meaning.operands)
                                                                       : std::span(&meaning, 1)) {
      bp::Edge edge{letter_of(form.is_call ? form.operands[0] : form), renumbered(to)};
      if (form.is_call) {
        edges.push_back({{letter_of(form.operands[1]), edge.to}});
        edge.to = static_cast<u32>(edges.size() - 1);
        bp::check_size(edges.size(), 0);
      }
      edges[renumbered(from)].push_back(edge);
    }
  }
  bp::Automaton automaton;
  for (const std::vector<bp::Edge>& own : edges) {
    automaton.edges.insert(automaton.edges.end(), own.begin(), own.end());
    const u32 state = automaton.states();
    automaton.close_state(state < graph.states && finals[renumbered(state)]);
  }
  return automaton;
}

}  // namespace

std::map<std::string, Uses> Instance::uses(bool served) const {
  std::map<std::string, Uses> found;
  const std::map<u32, u32> counts = count_open_calls(protocol);
  bp::for_each_event(protocol, [&](const bp::Event& event, const Protocol& /*letter*/) {
    const Operation& operation = operations[event.operation];
    if (operation.is_served != served) return;
    Use& use = found[operation.interface][operation.method];
    use = {use.has_response || event.response, std::max(counts.at(event.operation), 1U)};
  });
  return found;
}

std::string Instance::digest() const {
  std::string text = bp::print(protocol, names);
  const auto& graph = frame->graph;
  if (!graph) return digest_of(text);
  const Names& labels = graph->labels;
  for (u32 label = 0; label < labels.size(); ++label) text += labels[label] + '\n';
  text += std::to_string(graph->initial);
  for (const bool is_final : frame->finals) text += is_final ? 'f' : '-';
  for (const auto [from, label, to] : graph->edges)
    text += fmt::format(" {},{},{}", from, label, to);
  return digest_of(text);
}

bp::Behaviour Instance::behaviour(const ReadContext& context) const try {
  const auto& graph = frame->graph;
  if (!graph) {
    return bp::make_behaviour(frame->source, protocol,
                              context.settings.whole_states.value_or(kWholeStates), context);
  }
  bp::Behaviour result{frame->source};
  result.add_piece(automaton_of(*graph, frame->finals, protocol, result.alphabet));
  return result;
} catch (const bp::AutomatonTooLarge& limit) {
  frame->source->fail(0, fmt::format("this automaton passes the limit of {}", limit.what()));
}

Instance instantiate(std::shared_ptr<const Frame> frame, const Setting& setting) {
  Instance instance{std::move(frame)};
  instance.protocol = Instantiation(instance, setting).copy(instance.frame->system.protocol);
  return instance;
}

}  // namespace statewave::fractal
