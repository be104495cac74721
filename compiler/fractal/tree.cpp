#include "compiler/fractal/tree.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/fractal/bindings.hpp"
#include "compiler/fractal/definitions.hpp"
#include "compiler/fractal/frames.hpp"
#include "compiler/limits.hpp"
#include "compiler/syntax/lexer.hpp"

namespace statewave::fractal {
namespace {

const std::string& name_in(const Element& element) {
  const Text& name = element.get("name");
  if (name.text.empty() || name.text == "this" ||
      name.text.find_first_of("./") != std::string::npos) {
    name.place.fail("a name cannot be empty or 'this', or have '.' or '/'");
  }
  return name.text;
}

Interface read_interface(const Element& element) {
  return {
      name_in(element), element.place, choice_in(&element.get("role"), {"server", "client"}) == 1,
      choice_in(element.find("contingency"), {"mandatory", "optional"}) == 1,
      static_cast<Interface::Cardinality>(choice_in(
          element.find("cardinality"), {"singleton", "collection", "multicast", "gathercast"}))};
}

bool is_within(const Component* inner, const Component* outer) {
  while (inner != nullptr && inner != outer) inner = inner->parent;
  return inner != nullptr;
}

class Builder {
 public:
  Builder(Tree& tree, ReadContext& context) : tree_(tree), context_(context), frames_(context) {}

  void build() {
    const Element top = load_definitions(tree_.sources, context_);
    const Text* name = top.find("name");
    const std::string full =
        name != nullptr ? name->text : top.place.source->path().stem().string();
    add(top, full.substr(full.rfind('.') + 1), nullptr);
    for (auto& entry : references_) share(entry.second);
    refuse_containment_loops();
    context_.outline.clear();
    for (const Body& body : bodies_) context_.outline.push_back(outline_of(body));
    for (const auto& [path, reference] : references_) {
      context_.outline.push_back({.path = path, .shares = reference.target->path});
    }
    add_bindings(bodies_, tree_);
    for (const Body& body : bodies_) {
      const auto& children = body.element->children;
      const auto protocol = std::ranges::find(children, "protocol", &Element::tag);
      if (protocol != children.end())
        body.component->frame = frames_.read(*protocol, *body.component);
    }
  }

 private:
  // A component that is another one.
  struct Reference {
    Component* holder = nullptr;
    const Element* element = nullptr;
    Component* target = nullptr;
    bool is_sought = false;
  };

  Component& add(const Element& element, const std::string& name, Component* parent) {
    context_.poll();
    parts_ += 1 + element.children.size();
    if (parts_ > limits::kBindings || tree_.components.size() == limits::kComponents) {
      element.place.fail(fmt::format(
          "the architecture passes the limit of {} components, or of {} elements in them",
          limits::kComponents, limits::kBindings));
    }
    Component& component = tree_.components.emplace_back(
        Component{static_cast<u32>(tree_.components.size()), name,
                  parent != nullptr ? parent->path_of(name) : "/", element.place, parent});
    Body& body = bodies_.emplace_back(Body{&component, &element});
    for (const Element& child : element.children) {
      if (child.tag == "interface") component.interfaces[name_in(child)] = read_interface(child);
      if (child.tag == "component") add_child(body, child);
      component.is_composite |= child.tag == "component" || child.tag == "binding";
    }
    return component;
  }

  void add_child(Body& body, const Element& element) {
    const std::string& name = name_in(element);
    const auto claim = [&](const std::string& given) -> Body::Group& {
      const auto [entry, is_new] = body.children.try_emplace(given);
      if (!is_new)
        element.place.fail(fmt::format("there is already a component {}", in_quotes(given)));
      return entry->second;
    };
    Body::Group& group = claim(name);
    const Text* count = element.find("count");
    if (is_shared(element)) {
      if (count != nullptr || !element.children.empty()) {
        element.place.fail("a shared component is described only where it is defined");
      }
      references_[body.component->path_of(name)] = {body.component, &element};
      return;
    }
    group.is_counted = count != nullptr;
    const u32 copies = count != nullptr ? count_in(*count, limits::kComponents) : 1;
    for (u32 copy = 1; copy <= copies; ++copy) {
      const std::string own = count != nullptr ? name + std::to_string(copy) : name;
      Component& child = add(element, own, body.component);
      body.component->children.push_back(group.components.emplace_back(&child));
      if (count != nullptr) claim(own).components = {&child};
    }
  }

  // Its path starts at the top of the definition in which it is written.
  Component* share(Reference& reference, u32 depth = 0) {
    if (reference.target != nullptr) return reference.target;
    const Text& path = reference.element->get("definition");
    if (std::exchange(reference.is_sought, true) || depth > limits::kNesting) {
      path.place.fail("this path leads to no component that is defined");
    }
    Component* found = reference.holder;
    for (u32 level = 1; level < reference.element->depth; ++level) found = found->parent;
    for (const std::filesystem::path& step : std::filesystem::path(path.text)) {
      if (step == ".") continue;
      const auto& children = bodies_[found->number].children;
      const auto child = children.find(step.string());
      if (child == children.end() || child->second.is_counted) {
        path.place.fail(
            fmt::format("{} has no single component {}", found->path, in_quotes(step.string())));
      }
      const auto further = references_.find(found->path_of(step.string()));
      found = further != references_.end() ? share(further->second, depth + 1)
                                           : child->second.components[0];
    }
    const std::string& name = name_in(*reference.element);
    if (found->name != name || found->parent == nullptr) {
      path.place.fail(
          fmt::format("a shared component must keep its name, {}", in_quotes(found->name)));
    }
    reference.holder->children.push_back(found);
    bodies_[reference.holder->number].children[name].components = {found};
    for (auto [start, other] :
         {std::pair(reference.holder, found->parent), {found->parent, reference.holder}}) {
      for (; !is_within(other, start); start = start->parent) start->is_pierced = true;
    }
    return reference.target = found;
  }

  // Takes away the components that nothing holds, until only those in or under a loop are left.
  void refuse_containment_loops() const {
    std::vector<u32> holders(tree_.components.size());
    std::vector<u32> depths(tree_.components.size());
    for (const Component& component : tree_.components) {
      for (const Component* child : component.children) ++holders[child->number];
    }
    for (std::vector<const Component*> free{&tree_.components.front()}; !free.empty();) {
      const Component* component = free.back();
      free.pop_back();
      if (depths[component->number] > limits::kNesting) {
        component->place.fail(
            fmt::format("components nest deeper than the limit of {}", limits::kNesting));
      }
      for (const Component* child : component->children) {
        depths[child->number] = std::max(depths[child->number], depths[component->number] + 1);
        if (--holders[child->number] == 0) free.push_back(child);
      }
    }
    for (const auto& [path, reference] : references_) {
      if (holders[reference.holder->number] != 0 && holders[reference.target->number] != 0) {
        reference.element->place.fail("a shared component cannot be inside itself");
      }
    }
  }

  static OutlineEntry outline_of(const Body& body) {
    OutlineEntry entry{.path = body.component->path, .is_composite = body.component->is_composite};
    for (const auto& [name, interface] : body.component->interfaces) {
      entry.interfaces.emplace_back(name, interface.is_client ? "client" : "server");
    }
    for (const Element& child : body.element->children) {
      if (child.tag == "binding")
        entry.bindings.emplace_back(child.get("client").text, child.get("server").text);
      if (child.tag != "attributes") continue;
      for (const Element& attribute : child.children) {
        entry.attributes.emplace_back(attribute.get("name").text, attribute.get("value").text);
      }
    }
    return entry;
  }

  Tree& tree_;
  ReadContext& context_;
  FrameReader frames_;
  std::deque<Body> bodies_;                      // By the number of the component.
  std::map<std::string, Reference> references_;  // By path.
  u64 parts_ = 0;
};

}  // namespace

const Interface& End::interface() const {
  return *component->find_interface(name);
}

std::pair<u32, std::string_view> End::key() const {
  return {component->number, name};
}

const Interface* Component::find_interface(std::string_view used) const {
  for (std::size_t length = used.size(); length != 0; --length) {
    const auto found = interfaces.find(used.substr(0, length));
    if (found == interfaces.end()) continue;
    if (length == used.size() || found->second.cardinality == Interface::kCollection)
      return &found->second;
  }
  return nullptr;
}

std::string Component::path_of(std::string_view child) const {
  return fmt::format("{}/{}", parent != nullptr ? path : "", child);
}

const Component& Tree::find(std::string_view path) const {
  const Component* found = &components.front();
  for (const std::filesystem::path& step : std::filesystem::path(path).relative_path()) {
    if (step.empty()) continue;
    const auto child = std::ranges::find(found->children, step.string(), &Component::name);
    if (child == found->children.end()) {
      std::vector<std::string> names;
      names.reserve(found->children.size());
      for (const Component* other : found->children) names.push_back(other->name);
      found->place.fail(fmt::format("{} has no component {}{}", found->path,
                                    in_quotes(step.string()),
                                    names.empty() ? "" : ", only " + list_some(names, 20)));
    }
    found = *child;
  }
  return *found;
}

std::shared_ptr<const Tree> read_tree(const Source& source, ReadContext& context) {
  const auto tree = std::make_shared<Tree>();
  tree->sources.push_back(source);
  Builder(*tree, context).build();
  return tree;
}

}  // namespace statewave::fractal
