#include "compiler/fractal/frames.hpp"

#include <fmt/core.h>

#include "compiler/fractal/lotos_primitive.hpp"
#include "compiler/logic/events.hpp"
#include "compiler/lts/files.hpp"
#include "compiler/syntax/lexer.hpp"

namespace statewave::fractal {
namespace {

void confirm_event(const bp::Event& event, const Frame& frame, std::size_t offset,
                   const Component& component) {
  const std::string& name = frame.system.operations[event.operation];
  if (name.find('.') == std::string::npos) {
    frame.source->fail(offset, fmt::format("expected INTERFACE.METHOD, found {}", in_quotes(name)));
  }
  const std::string used = OperationName(name).interface;
  const Interface* interface = component.find_interface(used);
  if (interface == nullptr) {
    frame.source->fail(offset, fmt::format("the protocol names the interface {}, which {} lacks",
                                           in_quotes(used), component.path));
  }
  if (interface->is_client != (event.emitted != event.response)) {
    frame.source->fail(
        offset,
        fmt::format("{} is a {} interface of {}, so it cannot {} a {}", in_quotes(used),
                    interface->is_client ? "client" : "server", component.path,
                    event.emitted ? "emit" : "accept", event.response ? "response" : "request"));
  }
}

void confirm_fit(const bp::Protocol& protocol, const Frame& frame, const Component& component) {
  if (protocol.kind == bp::Protocol::kEach || protocol.kind == bp::Protocol::kAny) {
    const std::string& name = frame.system.operations[protocol.collection];
    const auto found = component.interfaces.find(name);
    if (found == component.interfaces.end() ||
        found->second.cardinality != Interface::kCollection) {
      frame.source->fail(protocol.offset, fmt::format("{} has no collection interface {}",
                                                      component.path, in_quotes(name)));
    }
  }
  for (const bp::Event& event : protocol.letter.events)
    confirm_event(event, frame, protocol.offset, component);
  for (const bp::Protocol& operand : protocol.operands) confirm_fit(operand, frame, component);
}

// Moves a label's protocol into the numbering and the text of its file.
void adopt(bp::Protocol& protocol, const Names& names, std::size_t offset, Frame& frame) {
  protocol.offset = offset;
  protocol.comment = {};
  for (bp::Event& event : protocol.letter.events) {
    event.operation = frame.system.operations.intern(names[event.operation]);
  }
  for (bp::Protocol& operand : protocol.operands) adopt(operand, names, offset, frame);
}

void read_labels(Frame& frame, const Names& labels, const std::vector<std::size_t>& offsets,
                 ReadContext& context) {
  frame.system.protocol.kind = bp::Protocol::kAlternative;
  for (u32 label = 0; label < labels.size(); ++label) {
    bp::Protocol& meaning = frame.system.protocol.operands.emplace_back();
    if (labels[label] == kHiddenName || labels[label] == "tau") continue;
    const std::size_t offset = offsets[label];
    const Source text = Source::within(*frame.source, offset, labels[label]);
    bp::System system = bp::parse_frame(text, context);
    meaning = std::move(system.protocol);
    if (meaning.kind != bp::Protocol::kLetter &&
        (!meaning.is_call || meaning.operands.size() != 2)) {
      text.fail(0, "a label must be i, an event such as ?i.m^, or a call such as !i.m");
    }
    adopt(meaning, system.operations, offset, frame);
  }
}

// It has finished in its initial state, and where it has no transition.
std::shared_ptr<Frame> automaton_frame(Source source, ReadContext& context) {
  auto frame = std::make_shared<Frame>(Frame{std::make_shared<const Source>(std::move(source))});
  const lts::Automaton& graph = frame->graph.emplace(lts::parse_aut(*frame->source, context));
  const std::string_view text = frame->source->text();
  std::vector<std::size_t> offsets;
  for (std::size_t offset = text.find('\n'); offsets.size() < graph.labels.size();) {
    const std::string& label = graph.labels[static_cast<u32>(offsets.size())];
    const std::size_t found = text.find(label, offset);
    if (found != std::string_view::npos) offset = found;
    offsets.push_back(offset);
  }
  read_labels(*frame, graph.labels, offsets, context);
  frame->finals.assign(graph.states, true);
  for (const lts::Edge& edge : graph.edges) frame->finals[edge.from] = false;
  frame->finals[graph.initial] = true;
  return frame;
}

std::shared_ptr<Frame> lotos_frame(const Element& protocol, const Source& specification,
                                   ReadContext& context) {
  LotosPrimitive primitive = list_primitive(protocol, specification, context);
  const Text& gates = protocol.get("gates");
  auto frame =
      std::make_shared<Frame>(Frame{.source = std::make_shared<const Source>(Source::within(
                                        *gates.place.source, gates.place.begin, gates.text)),
                                    .finals = std::move(primitive.finals)});
  read_labels(*frame, frame->graph.emplace(std::move(primitive.graph)).labels, primitive.offsets,
              context);
  return frame;
}

}  // namespace

std::shared_ptr<Frame> frame_from(Source text, ReadContext& context) {
  auto frame = std::make_shared<Frame>(Frame{std::make_shared<const Source>(std::move(text))});
  frame->system = bp::parse_frame(*frame->source, context);
  return frame;
}

std::shared_ptr<const Frame> frame_of(const Component& component) {
  if (!component.frame) component.place.fail(fmt::format("{} has no <protocol>", component.path));
  return component.frame;
}

std::shared_ptr<const Frame> protocol_of(const Component& component) {
  if (frame_of(component)->graph) {
    component.place.fail(
        fmt::format("{} is an automaton, and this needs a protocol", component.path));
  }
  return component.frame;
}

std::shared_ptr<Frame> FrameReader::read_file(const Element& protocol) {
  const Text& name = protocol.get("file");
  Source source = context_.read(
      context_.find(*name.place.source, name.place.begin, {name.text, name.text + ".gz"}));
  if (lts::is_lotos_file(source.path())) return lotos_frame(protocol, source, context_);
  return extension_of(source.path()).starts_with(".aut")
             ? automaton_frame(std::move(source), context_)
             : frame_from(std::move(source), context_);
}

std::shared_ptr<const Frame> FrameReader::read(const Element& protocol,
                                               const Component& component) {
  const Text* file = protocol.find("file");
  if ((file == nullptr) == (protocol.find("value") == nullptr))
    protocol.place.fail("a <protocol> needs either a value or a file");
  if (protocol.values.size() > 1 && (file == nullptr || !lts::is_lotos_file(file->text)))
    protocol.place.fail("only a LOTOS file has a process, gates and values");
  const Text& value = file != nullptr ? *file : protocol.get("value");
  std::string texts;
  for (const auto& [name, text] : protocol.values) texts += name + '\0' + text.text + '\0';
  std::shared_ptr<const Frame>& frame = known_[{value.place.source, value.place.begin, texts}];
  if (!frame) {
    frame = file != nullptr
                ? read_file(protocol)
                : frame_from(Source::within(*value.place.source, value.place.begin, value.text),
                             context_);
  }
  if (frame->graph && component.is_composite)
    value.place.fail("only a primitive can be an automaton or a LOTOS process");
  confirm_fit(frame->system.protocol, *frame, component);
  return frame;
}

}  // namespace statewave::fractal
