#include "compiler/fractal/assembly.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace statewave::fractal {

Assembly::Assembly(Wiring wiring) : wiring_(std::move(wiring)) {
  for (const Wiring::Part& part : wiring_.parts) {
    Unit& unit = units_.emplace_back();
    if (part.frame) unit.instance = instantiate(part.frame, part.setting);
    unit.digest = unit.instance ? unit.instance->digest() : part.queue.digest();
    unit.operations = unit.instance ? unit.instance->operations : part.queue.operations();
    for (const Operation& operation : unit.operations) {
      unit.by_name.emplace(std::pair(operation.interface, operation.method), unit.by_name.size());
    }
  }
  for (u32 part = 0; part < units_.size(); ++part) {
    bp::Member& member = members_.emplace_back(
        bp::Member{.name = wiring_.parts[part].name, .is_queue = !wiring_.parts[part].frame});
    for (const Operation& operation : units_[part].operations) {
      member.bindings.emplace(member.bindings.size(), bind(part, operation));
    }
  }
}

void Assembly::add_ports(const Wiring::Plug& plug, const std::string& method, u32 caller,
                         std::vector<bp::Port>& ports) const {
  const Unit& unit = units_[plug.part];
  for (auto [entry, end] = unit.by_name.equal_range({plug.interface, method}); entry != end;
       ++entry) {
    const u32 own = unit.operations[entry->second].caller;
    if (own == caller || own == Operation::kAnyCaller) ports.push_back({plug.part, entry->second});
  }
}

// Whether it serves the method by single events, which do not tell its callers apart.
bool Assembly::mixes_callers(const Wiring::Plug& callee, const std::string& method) const {
  std::vector<bp::Port> ports;
  add_ports(callee, method, Operation::kAnyCaller, ports);
  return !ports.empty() &&
         wiring_.parts[callee.part].incoming.at(callee.operation(method)).size() > 1;
}

bp::Binding Assembly::bind(u32 part, const Operation& operation) const {
  const Wiring::Part& own = wiring_.parts[part];
  const Wiring::Plug plug{part, operation.interface};
  const auto name_at = [&](const Wiring::Plug& end) {
    return fmt::format("{}.{}.{}", wiring_.parts[end.part].name, end.interface, operation.method);
  };
  const auto name_of = [&](const Wiring::Link& link) {
    return link.callee && mixes_callers(*link.callee, operation.method)
               ? name_at(*link.callee)
               : link.name + '.' + operation.method;
  };
  const auto ports = std::make_shared<std::vector<bp::Port>>();
  if (!operation.is_served) {
    const u32 number = own.outgoing.at(operation.interface);
    const Wiring::Link& link = wiring_.links[number];
    if (!link.callee)
      return {link.is_unbound ? bp::Binding::kUnbound : bp::Binding::kOpen, name_of(link)};
    const std::vector<u32>& callers =
        wiring_.parts[link.callee->part].incoming.at(link.callee->operation(operation.method));
    add_ports(*link.callee, operation.method,
              static_cast<u32>(std::ranges::lower_bound(callers, number) - callers.begin()),
              *ports);
    return {bp::Binding::kBound, name_of(link), ports, link.is_blocking};
  }
  const auto incoming = own.incoming.find(plug.operation(operation.method));
  if (incoming == own.incoming.end()) return {bp::Binding::kUnbound, name_at(plug)};
  std::span<const u32> callers = incoming->second;
  if (operation.caller != Operation::kAnyCaller) callers = callers.subspan(operation.caller, 1);
  for (const u32 number : callers) {
    const std::optional<Wiring::Plug>& caller = wiring_.links[number].caller;
    if (callers.size() > 1 && (!caller || !wiring_.parts[caller->part].frame)) {
      own.frame->source->fail(
          operation.offset,
          "this interface has several callers, of which one is asynchronous or outside; to "
          "answer the right one it must be served by a call, as in ?i.m{...}");
    }
    if (!caller) return {bp::Binding::kOpen, name_of(wiring_.links[number])};
    add_ports(*caller, operation.method, Operation::kAnyCaller, *ports);
  }
  return {bp::Binding::kBound, name_of(wiring_.links[callers[0]]), ports};
}

Network Assembly::compile(const ReadContext& context) const {
  std::vector<bp::Member> members = members_;
  std::map<std::string, std::shared_ptr<bp::Behaviour>> known;
  for (std::size_t part = 0; part < members.size(); ++part) {
    const Unit& unit = units_[part];
    std::shared_ptr<bp::Behaviour>& behaviour = known[unit.digest];
    if (!behaviour) {
      behaviour =
          std::make_shared<bp::Behaviour>(unit.instance ? unit.instance->behaviour(context)
                                                        : wiring_.parts[part].queue.behaviour());
    }
    members[part].behaviour = behaviour;
  }
  return bp::compose(std::move(members), context);
}

std::string Assembly::digest() const {
  std::string text;
  for (std::size_t part = 0; part < members_.size(); ++part) {
    text += fmt::format("\n{}/{}", members_[part].name, units_[part].digest);
    for (const auto& [operation, binding] : members_[part].bindings) {
      text += fmt::format(";{} {}", static_cast<int>(binding.kind), binding.is_blocking);
      if (!binding.partners) continue;
      for (const bp::Port port : *binding.partners)
        text += fmt::format(" {}.{}", port.member, port.operation);
    }
  }
  return digest_of(text);
}

}  // namespace statewave::fractal
