#include "compiler/fractal/wiring.hpp"

#include <fmt/core.h>

namespace statewave::fractal {
namespace {

// Follows each client interface along the bindings, through the composites that are opened.
class Router {
 public:
  Router(const Tree& tree, const Component& top, bool is_flat, ReadContext& context)
      : tree_(tree), top_(top), is_flat_(is_flat), context_(context) {}

  Wiring run() {
    if (top_.frame) add_component(top_);
    open(top_);
    for (u32 part = 0, end = static_cast<u32>(wiring_.parts.size()); part < end; ++part) {
      const Wiring::Part& caller = wiring_.parts[part];
      for (const auto& [interface, uses] : instantiate(caller.frame, caller.setting).uses(false)) {
        follow({Plug{part, interface}, uses}, {caller.setting.component, interface});
      }
    }
    if (!top_.frame) open_to_outside();
    while (!gatherings_.empty()) gather();
    for (Wiring::Part& part : wiring_.parts) {
      for (const auto& [operation, links] : part.incoming) {
        part.setting.callers[operation] = static_cast<u32>(links.size());
      }
    }
    return std::move(wiring_);
  }

 private:
  using Plug = Wiring::Plug;

  struct Call {
    std::optional<Plug> caller;
    Uses uses;
    u32 hops = 0;
    bool is_blocking = false;
  };

  [[nodiscard]] std::string name_of(const Component& component) const {
    const std::string prefix = top_.path_of("");
    if (&component == &top_) return "this";
    return component.path.starts_with(prefix) ? component.path.substr(prefix.size())
                                              : component.path;
  }
  [[nodiscard]] std::string name_of(const End& end) const {
    return name_of(*end.component) + '.' + end.name;
  }

  u32 add_part(Wiring::Part part) {
    wiring_.parts.push_back(std::move(part));
    return static_cast<u32>(wiring_.parts.size() - 1);
  }

  void add_component(const Component& component) {
    if (!component.frame && component.interfaces.empty()) return;
    parts_[&component] =
        add_part({name_of(component), frame_of(component), {&component, &component == &top_}});
  }

  u32 add_connector(const End& end, std::string_view kind, std::string protocol) {
    const Place& place = end.interface().place;
    return add_part(
        {fmt::format("{} ({})", name_of(end), kind),
         frame_from(Source::within(*place.source, place.begin, std::move(protocol)), context_)});
  }

  void open(const Component& composite) {
    wiring_.opened.push_back(&composite);
    opened_.insert(&composite);
    for (const Component* child : composite.children) {
      if (parts_.contains(child) || opened_.contains(child)) continue;
      if (child->is_composite && (is_flat_ || !is_sealed(*child))) {
        open(*child);
      } else {
        add_component(*child);
      }
    }
  }

  std::vector<const Binding*> bindings_of(const End& client, u32 hops) {
    std::vector<const Binding*> found;
    const auto entry = tree_.bindings.find(client);
    if (entry == tree_.bindings.end()) return found;
    for (const Binding& binding : entry->second) {
      if (opened_.contains(binding.owner)) found.push_back(&binding);
    }
    steps_ += found.size();
    if (hops > 4 * limits::kNesting || steps_ > limits::kBindings) {
      entry->second[0].place.fail(
          "the bindings from here go round in a loop, or branch past the limit");
    }
    return found;
  }

  // The outside may call whatever is served behind an interface.
  void add_served(const End& client, u32 hops, Uses& uses) {
    for (const Binding* binding : bindings_of(client, hops)) {
      const Component* server = binding->server.component;
      if (server == &top_) continue;
      if (opened_.contains(server)) {
        add_served(binding->server, hops + 1, uses);
      } else {
        uses.merge(instantiate(server->frame, {server}).uses(true)[binding->server.name]);
      }
    }
  }

  void open_to_outside() {
    for (const auto& [name, interface] : top_.interfaces) {
      if (interface.is_client) continue;
      for (const std::string& member : interface.members) {
        Call call;
        add_served({&top_, member}, 0, call.uses);
        if (!call.uses.empty()) follow(call, {&top_, member});
      }
    }
  }

  // A link is named after its caller, unless that is no component.
  void link(const Call& call, std::optional<Plug> callee, std::string name,
            bool is_unbound = false) {
    const auto number = static_cast<u32>(wiring_.links.size());
    if (call.caller) {
      Wiring::Part& part = wiring_.parts[call.caller->part];
      part.outgoing[call.caller->interface] = number;
      if (part.setting.component != nullptr) name = part.name + '.' + call.caller->interface;
    }
    for (const auto& use : call.uses) {
      if (callee)
        wiring_.parts[callee->part].incoming[callee->operation(use.first)].push_back(number);
    }
    wiring_.links.push_back(
        {call.caller, std::move(callee), std::move(name), is_unbound, call.is_blocking});
  }

  void follow(Call call, const End& client) {
    const std::vector<const Binding*> bindings = bindings_of(client, ++call.hops);
    if (bindings.empty()) return link(call, std::nullopt, name_of(client), true);
    if (bindings.size() == 1) return cross(call, *bindings[0]);
    const u32 part =
        add_connector(client, "multicast", multicast_protocol(call.uses, bindings.size()));
    link(call, Plug{part, "in0"}, name_of(client));
    for (std::size_t i = 0; i < bindings.size(); ++i) {
      call.caller = Plug{part, fmt::format("out{}", i)};
      cross(call, *bindings[i]);
    }
  }

  void cross(Call call, const Binding& binding) {
    call.is_blocking |= binding.is_blocking;
    if (binding.queue != 0) {
      const auto [entry, is_new] = queues_.try_emplace({binding.owner, binding.server.component});
      if (is_new) {
        entry->second = add_part(
            {.name = name_of(*binding.server.component) + " (queue)", .queue = {binding.place}});
      }
      Queue& queue = wiring_.parts[entry->second].queue;
      call.is_blocking = false;
      link(call, Plug{entry->second, fmt::format("in{}", queue.inputs.size())},
           name_of(binding.server) + ".queued");
      call.caller = Plug{entry->second, fmt::format("out{}", queue.inputs.size())};
      queue.capacity = std::max(queue.capacity, binding.queue);
      for (auto& [method, use] : queue.inputs.emplace_back(call.uses)) {
        use.returns_at_once = binding.one_way->contains(method);
      }
    }
    if (binding.server.interface().cardinality != Interface::kGathercast)
      return enter(call, binding.server);
    if (gathered_.contains(binding.server)) {
      binding.place.fail(
          "a gathercast interface that is called through a later one is not supported");
    }
    gatherings_[binding.server].push_back(std::move(call));
  }

  void enter(const Call& call, const End& server) {
    if (const auto part = parts_.find(server.component); part != parts_.end()) {
      link(call, Plug{part->second, server.name}, name_of(server));
    } else if (server.component == &top_) {
      link(call, std::nullopt, name_of(server));
    } else {
      follow(call, server);
    }
  }

  void gather() {
    const auto node = gatherings_.extract(gatherings_.begin());
    const End& server = *gathered_.insert(node.key()).first;
    const std::vector<Call>& calls = node.mapped();
    if (calls.size() == 1) return enter(calls[0], server);
    Uses uses;
    for (const Call& call : calls) {
      for (const auto& [method, use] : call.uses)
        uses[method] = {uses[method].has_response || use.has_response, 1};
    }
    const u32 part = add_connector(server, "gathercast", gathercast_protocol(uses, calls.size()));
    for (std::size_t i = 0; i < calls.size(); ++i) {
      link(calls[i], Plug{part, fmt::format("in{}", i)}, name_of(server) + ".gathered");
    }
    enter({Plug{part, "out0"}, uses}, server);
  }

  const Tree& tree_;
  const Component& top_;
  bool is_flat_;
  ReadContext& context_;
  Wiring wiring_;
  std::map<const Component*, u32> parts_;
  std::set<const Component*> opened_;
  std::map<std::pair<const Component*, const Component*>, u32> queues_;  // By owner and server.
  std::map<End, std::vector<Call>> gatherings_;  // Those of outer composites first.
  std::set<End> gathered_;
  u64 steps_ = 0;
};

}  // namespace

Wiring wire(const Tree& tree, const Component& composite, bool is_flat, ReadContext& context) {
  return Router(tree, composite, is_flat, context).run();
}

}  // namespace statewave::fractal
