#include "compiler/ifte/compile.hpp"

#include <fmt/core.h>

#include "compiler/ifte/networks.hpp"
#include "compiler/ifte/properties.hpp"
#include "compiler/logic/specification.hpp"
#include "compiler/syntax/lexer.hpp"

namespace statewave::ifte {
namespace {

using Shared = std::shared_ptr<const Architecture>;

std::shared_ptr<logic::Specification> specify(const Architecture& model, const Patterns& patterns,
                                              ReadContext& context) {
  auto specification = std::make_shared<logic::Specification>(context);
  for (const auto& [name, text] : patterns)
    specification->add_pattern(name, Source(model.source.path(), text));
  return specification;
}

void add_users_properties(const Architecture& model, logic::Specification& specification) {
  for (const auto& [name, text] : model.properties) specification.add_pattern(name, text, true);
}

Network compile_whole(const Shared& model, ReadContext& context) {
  if (context.settings.wants_graph) return whole_network(model, false);
  const auto specification = specify(*model, whole_patterns(*model), context);
  add_users_properties(*model, *specification);
  return specification->attach(whole_network(model, true));
}

Network compile_element(const Shared& model, u32 number, bool is_opened, ReadContext& context) {
  Network network = element_network(model, number, is_opened);
  if (context.settings.wants_graph) return network;
  const Patterns patterns = (is_opened ? inner_patterns : outer_patterns)(*model, number);
  return specify(*model, patterns, context)->attach(std::move(network));
}

Outline outline_of(const Architecture& model) {
  constexpr const char* kKinds[] = {"client", "component", "connector"};
  Outline outline{{.path = "/", .is_composite = true}};
  for (const Link& link : model.links) {
    const std::string& interface = model.interfaces[link.interface];
    outline[0].bindings.emplace_back(model.elements[link.caller].name + "." + interface,
                                     model.elements[link.callee].name + "." + interface);
  }
  for (const Element& element : model.elements) {
    OutlineEntry& entry = outline.emplace_back(OutlineEntry{.path = "/" + element.name});
    for (const auto& [interface, service] : element.services) {
      if (interface != kNone) entry.interfaces.emplace_back(model.interfaces[interface], "server");
    }
    entry.attributes = {{"kind", kKinds[element.kind]},
                        {"opened", element.is_opened ? "true" : "false"},
                        {"layer", std::to_string(element.layer)}};
  }
  return outline;
}

}  // namespace

std::vector<Task> compile(const Source& source, ReadContext& context) {
  const Shared model = read_architecture(source, context);
  context.outline = outline_of(*model);
  std::vector<Task> tasks{{.compile = [model, &context] { return compile_whole(model, context); },
                           .component = "/",
                           .joins_checks = true}};
  for (u32 number = 0; number < model->elements.size(); ++number) {
    const Element& element = model->elements[number];
    for (const bool is_opened : {false, true}) {
      if (element.layer == 0 || (is_opened && !element.is_opened)) continue;
      tasks.push_back(
          {.compile = [=, &context] { return compile_element(model, number, is_opened, context); },
           .component = "/" + element.name + (is_opened ? "/parts" : ""),
           .joins_checks = true});
    }
  }
  const ReadSettings& settings = context.settings;
  if (!settings.component && !settings.wants_graph) return tasks;
  std::string wanted = settings.component.value_or("/");
  if (!wanted.starts_with('/')) wanted.insert(0, "/");
  std::erase_if(tasks, [&](const Task& task) { return task.component != wanted; });
  if (tasks.empty()) {
    source.fail(0, fmt::format("{} is neither an element that is called nor, as NAME/parts, the "
                               "inside of an opened one",
                               in_quotes(wanted)));
  }
  if (settings.wants_graph)
    tasks[0] = {.compile = tasks[0].compile, .component = settings.component ? wanted : ""};
  return tasks;
}

void check_syntax(const Source& source, ReadContext& context) {
  const Shared model = read_architecture(source, context);
  context.outline = outline_of(*model);
  logic::Specification specification(context);
  add_users_properties(*model, specification);
}

}  // namespace statewave::ifte
