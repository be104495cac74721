// The protocol that a component carries, as it is written.
#pragma once

#include "compiler/bp/syntax.hpp"
#include "compiler/fractal/tree.hpp"
#include "compiler/lts/aut.hpp"

namespace statewave::fractal {

struct Frame {
  std::shared_ptr<const Source> source;
  bp::System system;
  // With a graph, the protocol is an alternative of what its labels mean, in their order. That is
  // NULL for a hidden step.
  std::optional<lts::Automaton> graph;
  std::vector<bool> finals;  // By state of the graph.
};

// "interface.method".
struct OperationName {
  std::string interface;
  std::string method;

  explicit OperationName(const std::string& name)
      : interface(name.substr(0, name.find('.'))), method(name.substr(interface.size() + 1)) {}
};

// Reads each text once, however many components carry it.
class FrameReader {
 public:
  explicit FrameReader(ReadContext& context) : context_(context) {}

  // Throws InputError, also if the protocol does not fit the component's interfaces.
  std::shared_ptr<const Frame> read(const Element& protocol, const Component& component);

 private:
  std::shared_ptr<Frame> read_file(const Element& protocol);

  ReadContext& context_;
  std::map<std::tuple<const Source*, u32, std::string>, std::shared_ptr<const Frame>> known_;
};

// These throw InputError. The last refuses an automaton.
std::shared_ptr<Frame> frame_from(Source text, ReadContext& context);
std::shared_ptr<const Frame> frame_of(const Component& component);
std::shared_ptr<const Frame> protocol_of(const Component& component);

}  // namespace statewave::fractal
