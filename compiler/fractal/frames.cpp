#include "compiler/fractal/frames.hpp"

#include <fmt/core.h>

#include "compiler/logic/events.hpp"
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

void read_labels(Frame& frame, const Names& labels, ReadContext& context) {
  frame.system.protocol.kind = bp::Protocol::kAlternative;
  std::size_t offset = frame.source->text().find('\n');
  for (u32 label = 0; label < labels.size(); ++label) {
    bp::Protocol& meaning = frame.system.protocol.operands.emplace_back();
    if (labels[label] == kHiddenName || labels[label] == "tau") continue;
    if (const std::size_t found = frame.source->text().find(labels[label], offset);
        found != std::string_view::npos)
      offset = found;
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

std::shared_ptr<Frame> FrameReader::read_file(const Text& name) {
  Source source = context_.read(
      context_.find(*name.place.source, name.place.begin, {name.text, name.text + ".gz"}));
  if (!extension_of(source.path()).starts_with(".aut"))
    return frame_from(std::move(source), context_);
  auto frame = std::make_shared<Frame>(Frame{std::make_shared<const Source>(std::move(source))});
  read_labels(*frame, frame->graph.emplace(lts::parse_aut(*frame->source, context_)).labels,
              context_);
  return frame;
}

std::shared_ptr<const Frame> FrameReader::read(const Element& protocol,
                                               const Component& component) {
  if (protocol.values.size() != 1)
    protocol.place.fail("a <protocol> needs either a value or a file");
  const auto& [kind, value] = *protocol.values.begin();
  std::shared_ptr<const Frame>& frame = known_[{value.place.source, value.place.begin, value.text}];
  if (!frame) {
    frame = kind == "file"
                ? read_file(value)
                : frame_from(Source::within(*value.place.source, value.place.begin, value.text),
                             context_);
  }
  if (frame->graph && component.is_composite)
    value.place.fail("only a primitive can be an automaton");
  confirm_fit(frame->system.protocol, *frame, component);
  return frame;
}

}  // namespace statewave::fractal
