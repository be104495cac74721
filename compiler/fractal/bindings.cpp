#include "compiler/fractal/bindings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/limits.hpp"
#include "compiler/network/disjoint_sets.hpp"
#include "compiler/network/network.hpp"
#include "compiler/syntax/lexer.hpp"

namespace statewave::fractal {
namespace {

constexpr u32 kUsualQueue = 2;

// One end as it is written.
struct Ends {
  Body::Group group;
  std::string name;

  [[nodiscard]] End at(std::size_t copy, const Ends& other) const {
    if (group.is_counted) return {group.components[copy], name};
    const End end{group.components[0], name};
    return other.group.is_counted && is_whole_collection(end)
               ? End{end.component, name + std::to_string(copy + 1)}
               : end;
  }

  static bool is_whole_collection(const End& end) {
    return end.interface().cardinality == Interface::kCollection &&
           end.interface().name == end.name;
  }
};

Ends read_end(const Body& body, const Text& value, bool is_client) {
  const std::size_t dot = value.text.find('.');
  if (dot == std::string::npos) value.place.fail("expected COMPONENT.INTERFACE or this.INTERFACE");
  const std::string holder = value.text.substr(0, dot);
  const bool is_own = holder == "this";
  const auto found = body.children.find(holder);
  if (!is_own && found == body.children.end()) {
    value.place.fail(
        fmt::format("{} has no component {}", body.component->path, in_quotes(holder)));
  }
  Ends ends{is_own ? Body::Group{{body.component}} : found->second, value.text.substr(dot + 1)};
  const Component& component = *ends.group.components[0];
  const Interface* interface = component.find_interface(ends.name);
  if (interface == nullptr) {
    std::vector<std::string> names;
    names.reserve(component.interfaces.size());
    for (const auto& entry : component.interfaces) names.push_back(entry.first);
    value.place.fail(fmt::format("{} has no interface {}{}", component.path, in_quotes(ends.name),
                                 names.empty() ? "" : ", only " + list_some(names, 8)));
  }
  if (interface->is_client != (is_client != is_own)) {
    value.place.fail(fmt::format("{} is a {} interface, and so {}cannot be the {} of a binding",
                                 in_quotes(value.text), interface->is_client ? "client" : "server",
                                 is_own ? "from inside " : "", is_client ? "client" : "server"));
  }
  return ends;
}

// With a mode that is an argument, the queue may be given for a binding that has none.
Binding read_mode(const Element& element) {
  enum Mode : u8 { kSynchronous, kBlocking, kAsynchronous };
  const std::size_t mode =
      choice_in(element.find("mode"), {"synchronous", "blocking", "asynchronous"});
  const Text* queue = element.find("queue");
  const Text* one_way = element.find("oneway");
  if (element.find("mode") == nullptr && (queue != nullptr || one_way != nullptr)) {
    element.place.fail(R"(a queue needs mode="asynchronous")");
  }
  Binding binding{.place = element.place, .is_blocking = mode == kBlocking};
  if (mode != kAsynchronous) return binding;
  binding.queue = queue != nullptr ? count_in(*queue, limits::kQueuedRequests) : kUsualQueue;
  const std::vector<std::string> methods = split_list(one_way != nullptr ? one_way->text : "");
  binding.one_way = std::make_shared<const std::set<std::string>>(methods.begin(), methods.end());
  return binding;
}

void refuse_many_bindings(std::size_t count, const Place& place) {
  if (count <= limits::kBindings) return;
  place.fail(fmt::format("the architecture passes the limit of {} bindings", limits::kBindings));
}

void read_binding(const Body& body, const Element& element, std::vector<Binding>& bindings) {
  const Ends client = read_end(body, element.get("client"), true);
  const Ends server = read_end(body, element.get("server"), false);
  const std::size_t clients = client.group.components.size();
  const std::size_t servers = server.group.components.size();
  if (client.group.is_counted && server.group.is_counted && clients != servers) {
    element.place.fail(fmt::format("{} copies cannot be paired with {}", clients, servers));
  }
  Binding binding = read_mode(element);
  binding.owner = body.component;
  for (std::size_t copy = 0; copy < std::max(clients, servers); ++copy) {
    binding.client = client.at(copy, server);
    binding.server = server.at(copy, client);
    bindings.push_back(binding);
  }
  refuse_many_bindings(bindings.size(), element.place);
}

// Collections that are bound to each other as wholes have the same members.
class Collections {
 public:
  explicit Collections(const std::vector<Binding>& bindings) : sets_(2 * bindings.size()) {
    for (const Binding& binding : bindings) {
      const u32 client = number_of(binding.client);
      const u32 server = number_of(binding.server);
      if (is_wholesale(binding)) sets_.join(client, server);
    }
    for (const Binding& binding : bindings) {
      if (is_wholesale(binding)) continue;
      for (const End& end : {binding.client, binding.server}) {
        const std::string suffix = end.name.substr(end.interface().name.size());
        suffixes_[sets_.find(number_of(end))].emplace(suffix.size(), suffix);
      }
    }
  }

  static bool is_wholesale(const Binding& binding) {
    return Ends::is_whole_collection(binding.client) && Ends::is_whole_collection(binding.server);
  }

  // What follows its own name in those of its members.
  std::vector<std::string> suffixes_of(const Interface& interface) {
    std::vector<std::string> found;
    if (const auto number = numbers_.find(&interface); number != numbers_.end()) {
      for (const auto& entry : suffixes_[sets_.find(number->second)]) found.push_back(entry.second);
    }
    return found.empty() ? std::vector<std::string>(1) : found;
  }

 private:
  u32 number_of(const End& end) {
    return numbers_.try_emplace(&end.interface(), numbers_.size()).first->second;
  }

  DisjointSets sets_;
  std::map<const Interface*, u32> numbers_;
  std::map<u32, std::set<std::pair<std::size_t, std::string>>> suffixes_;  // So 9 precedes 10.
};

void insert(const Binding& binding, Tree& tree) {
  std::vector<Binding>& others = tree.bindings[binding.client];
  if (!others.empty() && binding.client.interface().cardinality != Interface::kMulticast) {
    binding.place.fail(fmt::format(
        "the interface {} of {} is already bound ({}); only a multicast one can be bound again",
        in_quotes(binding.client.name), binding.client.component->path, others[0].place.line()));
  }
  others.push_back(binding);
}

}  // namespace

void add_bindings(const std::deque<Body>& bodies, Tree& tree) {
  std::vector<Binding> written;
  for (const Body& body : bodies) {
    for (const Element& child : body.element->children) {
      if (child.tag == "binding") read_binding(body, child, written);
    }
  }
  Collections collections(written);
  std::size_t count = 0;
  for (const Binding& binding : written) {
    for (const std::string& suffix : Collections::is_wholesale(binding)
                                         ? collections.suffixes_of(binding.client.interface())
                                         : std::vector<std::string>(1)) {
      Binding single = binding;
      single.client.name += suffix;
      single.server.name += suffix;
      insert(single, tree);
      refuse_many_bindings(++count, binding.place);
    }
  }
  for (Component& component : tree.components) {
    for (auto& [name, interface] : component.interfaces) {
      for (const std::string& suffix : collections.suffixes_of(interface)) {
        interface.members.push_back(name + suffix);
      }
    }
  }
}

}  // namespace statewave::fractal
