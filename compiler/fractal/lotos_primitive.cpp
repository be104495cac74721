#include "compiler/fractal/lotos_primitive.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "compiler/logic/events.hpp"
#include "compiler/lotos/components.hpp"

namespace statewave::fractal {
namespace {

// " !PAIR (X, 2) !TRUE" gives "PAIR_X_2_TRUE".
std::string word_for_offers(std::string_view offers) {
  std::string word;
  bool is_apart = false;
  for (const char letter : offers) {
    const bool is_kept = std::isalnum(static_cast<unsigned char>(letter)) != 0;
    if (is_kept && is_apart && !word.empty()) word += '_';
    if (is_kept) word += letter;
    is_apart = !is_kept;
  }
  return word;
}

// The process is listed with numbers for its gates, which this turns into events.
class GateEvents {
 public:
  GateEvents(const Text& list, LotosPrimitive& primitive, ReadContext& context)
      : list_(list), primitive_(primitive), context_(context) {
    std::size_t offset = 0;
    for (std::string& event : split_list(list.text)) {
      if (const std::size_t found = list.text.find(event, offset); found != std::string::npos)
        offset = found;
      const Gate& gate = gates_.emplace_back(Gate{std::move(event), offset});
      // So that an event is checked even if it never happens.
      if (gate.event.find('*') == std::string::npos) add_label(gate.event, offset);
    }
    if (gates_.empty()) list.place.fail("expected an event for each gate of the process");
  }

  [[nodiscard]] std::vector<std::string> numbers() const {
    std::vector<std::string> all(gates_.size());
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = std::to_string(i);
    return all;
  }

  u32 translate(const std::string& label) {
    if (label == kHiddenName) return add_label(label, 0);
    const std::size_t length = std::min(label.find(' '), label.size());
    const std::string offers = label.substr(length);
    Gate& gate = gates_.at(std::stoul(label.substr(0, length)));
    const Source& source = *list_.place.source;
    const std::size_t place = std::min(list_.place.begin + gate.offset, source.text().size());
    std::string event = gate.event;
    if (const std::size_t star = event.find('*'); star != std::string::npos) {
      event.replace(star, 1, word_for_offers(offers));
      const std::string& first = offers_.try_emplace(event, offers).first->second;
      if (first != offers) {
        source.fail(place, fmt::format("the offers{} and{} both give {}", first, offers, event));
      }
    } else if (!offers.empty() && event != kHiddenName && !std::exchange(gate.has_warned, true)) {
      context_.warn(source, place,
                    "this event drops the values of its gate; a '*' in it would stand for them");
    }
    return add_label(event, gate.offset);
  }

 private:
  struct Gate {
    std::string event;
    std::size_t offset = 0;
    bool has_warned = false;
  };

  u32 add_label(const std::string& event, std::size_t offset) {
    const u32 label = primitive_.graph.labels.intern(event);
    if (label == primitive_.offsets.size()) primitive_.offsets.push_back(offset);
    return label;
  }

  const Text& list_;
  LotosPrimitive& primitive_;
  ReadContext& context_;
  std::vector<Gate> gates_;
  std::map<std::string, std::string> offers_;  // By event.
};

}  // namespace

// It has finished where it can exit. A server that is declared 'noexit' has in its initial state.
LotosPrimitive list_primitive(const Element& protocol, const Source& specification,
                              ReadContext& context) {
  LotosPrimitive primitive;
  const Text* gates = protocol.find("gates");
  if (gates == nullptr) protocol.place.fail("a LOTOS primitive needs 'gates': an event for each");
  GateEvents events(*gates, primitive, context);
  lotos::Call call{.place = protocol.place, .gates = events.numbers()};
  if (const Text* process = protocol.find("process")) call.process = stripped(process->text);
  if (const Text* values = protocol.find("values")) call.arguments = split_list(values->text);
  lotos::Components components(specification, context);
  const lts::Automaton listed = components.list(call);

  std::vector<std::optional<u32>> labels(listed.labels.size());  // None for an exit.
  for (u32 label = 0; label < labels.size(); ++label) {
    if (!listed.labels[label].starts_with("exit"))
      labels[label] = events.translate(listed.labels[label]);
  }
  primitive.graph.states = listed.states;
  primitive.finals.resize(listed.states);
  primitive.finals[listed.initial] = !components.may_exit(call);
  for (const auto [from, label, to] : listed.edges) {
    if (const std::optional<u32> event = labels[label]) {
      primitive.graph.edges.push_back({from, *event, to});
    } else {
      primitive.finals[from] = true;
    }
  }
  return primitive;
}

}  // namespace statewave::fractal
