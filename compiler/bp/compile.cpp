#include "compiler/bp/compile.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/bp/architecture.hpp"

namespace statewave::bp {
namespace {

struct File {
  File(const Source& text, ReadContext& context)
      : source(std::make_shared<const Source>(text)),
        system(parse(*source, context)),
        architecture(*source, system, context) {}

  [[nodiscard]] std::shared_ptr<Behaviour> behaviour_of(const Protocol& protocol,
                                                        const ReadContext& context) const {
    const u64 most_states = context.settings.whole_states.value_or(limits::kAutomatonStates);
    return std::make_shared<Behaviour>(make_behaviour(source, protocol, most_states, context));
  }

  [[nodiscard]] const Protocol& find(const std::optional<std::string>& name) const {
    const std::vector<Architecture::Component>& components = architecture.components();
    if (!name && (system.has_frame || components.size() == 1)) return *components[0].protocol;
    Network named;
    for (const auto& component : components) named.slots.push_back({component.name});
    named.make_slot_names_distinct();
    std::vector<std::string> names;
    for (const Slot& slot : named.slots) {
      if (slot.name == name) return *components[names.size()].protocol;
      names.push_back(slot.name);
    }
    source->fail(
        0, name ? fmt::format("there is no component '{}', only {}", *name, list_some(names, 20))
                : "there is no frame; --component names one of " + list_some(names, 20));
  }

  std::shared_ptr<const Source> source;
  System system;
  Architecture architecture;
};

Protocol inverse_of(Protocol protocol) {
  invert(protocol);
  return protocol;
}

}  // namespace

Network compile(const Source& source, ReadContext& context) {
  const File file(source, context);
  std::vector<Member> members;
  for (const auto& [name, protocol, is_frame] : file.architecture.components()) {
    Member member{name, is_frame ? file.behaviour_of(inverse_of(*protocol), context)
                                 : file.behaviour_of(*protocol, context)};
    for_each_event(*protocol, [&](const Event& event, const Protocol& /*letter*/) {
      member.bindings[event.operation] =
          file.architecture.binding(static_cast<u32>(members.size()), event.operation);
    });
    members.push_back(std::move(member));
  }
  return compose(std::move(members), context);
}

Network compile_component(const Source& source, const std::string& name, ReadContext& context) {
  const File file(source, context);
  return open_protocol(name, file.behaviour_of(file.find(name), context), file.system.operations,
                       context);
}

void check_syntax(const Source& source, ReadContext& context) {
  const File file(source, context);
}

Solo read_solo(const Source& source, ReadContext& context) {
  File file(source, context);
  const std::optional<std::string>& name = context.settings.component;
  return {name.value_or(source.path().stem()), file.find(name), std::move(file.system.operations)};
}

}  // namespace statewave::bp
