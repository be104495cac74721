#include "compiler/fractal/compile.hpp"

#include <fmt/core.h>

#include "compiler/fractal/assembly.hpp"
#include "compiler/syntax/lexer.hpp"

namespace statewave::fractal {
namespace {

constexpr std::size_t kFlawsNamed = 6;

// Those of the composite's own inside and of its children. A collection may be empty.
void find_unbound(const Tree& tree, const Component& composite, ReadContext& context,
                  std::vector<std::string>& found) {
  const auto look_at = [&](const Component& component, bool is_child) {
    for (const auto& [name, interface] : component.interfaces) {
      if (interface.is_client != is_child || interface.is_optional ||
          interface.cardinality == Interface::kCollection ||
          tree.bindings.contains({&component, name})) {
        continue;
      }
      found.push_back(fmt::format("the mandatory interface {} of {} is not bound{}",
                                  in_quotes(name), component.path, is_child ? "" : " inside it"));
      context.warn(*interface.place.source, interface.place.begin, found.back());
    }
  };
  look_at(composite, false);
  for (const Component* child : composite.children) {
    if (child->parent == &composite) look_at(*child, true);
  }
}

Network compile_alone(const Component& component, ReadContext& context) {
  const Instance instance = instantiate(frame_of(component), {&component});
  return bp::open_protocol(component.name,
                           std::make_shared<bp::Behaviour>(instance.behaviour(context)),
                           instance.names, context);
}

// A fuller network may have a message about a place in the tree's files.
Network holding(const std::shared_ptr<const Tree>& tree, Network network,
                const std::optional<Check>& check = {}) {
  if (check) network.checks.push_back(*check);
  if (!network.deepen) return network;
  network.deepen = [tree, check, deepen = network.deepen](const std::vector<bool>& fired,
                                                          u64 states) {
    std::optional<Network> fuller = deepen(fired, states);
    return fuller ? std::optional(holding(tree, std::move(*fuller), check)) : std::nullopt;
  };
  return network;
}

class Planner {
 public:
  Planner(const Source& source, ReadContext& context)
      : context_(context), tree_(read_tree(source, context)) {}

  std::vector<Task> plan() {
    const ReadSettings& settings = context_.settings;
    std::string path = settings.component.value_or("/");
    const bool is_flat = settings.is_flat || settings.wants_graph || path.ends_with("/*");
    if (path.ends_with("/*")) path.pop_back();
    const Component& top = tree_->find(path);
    if (!top.is_composite) {
      return {
          {.compile = [tree = tree_, &top,
                       &context = context_] { return holding(tree, compile_alone(top, context)); },
           .component = top.parent != nullptr ? top.path : ""}};
    }
    if (is_flat) {
      add_search(top, true);
    } else {
      visit(top, top);
    }
    return std::move(tasks_);
  }

 private:
  void visit(const Component& composite, const Component& top) {
    if (&composite == &top || is_sealed(composite)) {
      add_search(composite, false);
    } else if (composite.frame) {
      context_.warn(
          *composite.frame->source, composite.frame->system.protocol.offset,
          fmt::format("{} shares a component with its outside, so its parts are checked with those "
                      "around it, and this frame is not used",
                      composite.path));
    }
    for (const Component* child : composite.children) {
      if (child->is_composite && child->parent == &composite) visit(*child, top);
    }
  }

  void add_search(const Component& composite, bool is_flat) {
    Wiring wiring = wire(*tree_, composite, is_flat, context_);
    if (wiring.parts.empty())
      composite.place.fail(fmt::format("nothing in {} has a <protocol>", composite.path));
    std::vector<std::string> flaws;
    for (const Component* opened : wiring.opened) {
      find_unbound(*tree_, *opened, context_, flaws);
    }
    const std::vector<const Component*> covered = wiring.opened;
    const auto assembly = std::make_shared<const Assembly>(std::move(wiring));
    if (!is_flat) {
      const auto [first, is_new] = searched_.try_emplace(
          flaws.empty() ? assembly->digest() : composite.path, composite.path);
      for (const Component* opened : covered)
        context_.outline[opened->number].checked_as = first->second;
      if (!is_new) return;
    }
    std::optional<Check> unbound;
    if (!flaws.empty() && !context_.settings.wants_graph) {
      unbound = {.name = "mandatory interfaces are bound",
                 .kind = "unbound-requires",
                 .fails_at_start = list_some(flaws, kFlawsNamed, "; ")};
    }
    const auto compile = [tree = tree_, assembly, unbound, &context = context_] {
      return holding(tree, assembly->compile(context), unbound);
    };
    std::string path = composite.path;
    if (is_flat) path = composite.parent != nullptr ? composite.path_of("*") : "";
    tasks_.push_back({.compile = compile, .component = path});
  }

  ReadContext& context_;
  std::shared_ptr<const Tree> tree_;
  std::map<std::string, std::string> searched_;  // Paths, by digest.
  std::vector<Task> tasks_;
};

}  // namespace

std::vector<Task> compile(const Source& source, ReadContext& context) {
  return Planner(source, context).plan();
}

Network compile_component(const Source& source, const std::string& path, ReadContext& context) {
  const std::shared_ptr<const Tree> tree = read_tree(source, context);
  return holding(tree, compile_alone(tree->find(path), context));
}

void check_syntax(const Source& source, ReadContext& context) {
  const std::shared_ptr<const Tree> tree = read_tree(source, context);
  std::vector<std::string> flaws;
  for (const Component& component : tree->components) {
    if (component.is_composite) find_unbound(*tree, component, context, flaws);
  }
}

bp::Solo read_solo(const Source& source, ReadContext& context) {
  const std::shared_ptr<const Tree> tree = read_tree(source, context);
  const Component& component = tree->find(context.settings.component.value_or("/"));
  Instance instance = instantiate(protocol_of(component), {&component});
  return {component.name, std::move(instance.protocol), std::move(instance.names)};
}

}  // namespace statewave::fractal
