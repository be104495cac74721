#include "compiler/ifte/flow.hpp"

#include <algorithm>
#include <ranges>

#include "compiler/ifte/behaviour.hpp"

namespace statewave::ifte {
namespace {

// A conversion is taken at its word, so that a wrong one fails a check.
Exceptions ways_out_of(const Architecture& architecture, const Element& element, u32 interface,
                       u32 exception) {
  const Exceptions& external =
      element.signals ? *element.signals : architecture.declared[interface];
  for (const u32 type : lineage(architecture, exception)) {
    if (const auto found = element.converts.find(type); found != element.converts.end())
      return found->second;
    if (external.contains(type)) return {type};
  }
  return {};
}

void find_callers(Architecture& architecture) {
  for (const u32 number : architecture.order) {
    const Element& element = architecture.elements[number];
    for (const auto& [interface, service] : element.services) {
      if (element.kind != Element::kClient && service.callers.empty()) continue;
      for (const u32 used : links_of(architecture, service)) {
        const Link& link = architecture.links[used];
        Element& callee = architecture.elements[link.callee];
        callee.services.at(link.interface).callers.insert(used);
        callee.layer = std::max(callee.layer, element.layer + 1);
      }
    }
  }
}

void find_ways_out(const Architecture& architecture, const Element& element, u32 interface,
                   Service& service) {
  Exceptions arising = service.raises;
  for (const u32 link : links_of(architecture, service)) {
    const Exceptions& received = architecture.service_of(architecture.links[link]).signalled;
    arising.insert(received.begin(), received.end());
  }
  for (const u32 exception : arising) {
    const Exceptions& ways = service.ways_out[exception] =
        ways_out_of(architecture, element, interface, exception);
    if (!element.masks.contains(exception)) service.failures.insert(ways.begin(), ways.end());
  }
}

}  // namespace

std::vector<u32> lineage(const Architecture& architecture, u32 exception) {
  std::vector<u32> types{exception};
  std::set<u32> seen{exception};
  for (std::size_t i = 0; i < types.size(); ++i) {
    for (const u32 type : architecture.supertypes[types[i]]) {
      if (seen.insert(type).second) types.push_back(type);
    }
  }
  return types;
}

std::set<u32> links_of(const Architecture& architecture, const Service& service) {
  std::set<u32> links;
  for (u32 link : service.calls) {
    while (link != kNone && links.insert(link).second) link = architecture.links[link].failover;
  }
  return links;
}

void derive_flow(Architecture& architecture) {
  find_callers(architecture);
  RuleBudget budget(architecture.source);
  for (const u32 number : std::views::reverse(architecture.order)) {
    Element& element = architecture.elements[number];
    if (element.kind == Element::kClient) continue;
    for (auto& [interface, service] : element.services) {
      if (!service.callers.empty()) find_ways_out(architecture, element, interface, service);
    }
    for (const auto& [event, rows] :
         explore_element(architecture, number, element.is_opened, budget).moves) {
      if (event.kind != Event::kException) continue;
      const Link& link = architecture.links[event.subject];
      if (link.callee == number) element.services[link.interface].signalled.insert(event.exception);
    }
  }
}

bool can_reach_a_client(const Architecture& architecture, u32 exception) {
  std::set<std::pair<const Service*, u32>> seen;  // What leaves where.
  std::vector<std::pair<const Service*, u32>> open;
  const auto leave = [&](const Service& service, const Exceptions& ways) {
    for (const u32 way : ways) {
      if (seen.emplace(&service, way).second) open.emplace_back(&service, way);
    }
  };
  std::multimap<u32, const Service*> users;  // By link.
  for (const Element& element : architecture.elements) {
    for (const auto& [interface, service] : element.services) {
      if (service.callers.empty()) continue;
      for (const u32 link : links_of(architecture, service)) users.emplace(link, &service);
      if (service.rejects.contains(exception)) leave(service, {exception});
      if (service.raises.contains(exception)) leave(service, service.ways_out.at(exception));
    }
  }
  while (!open.empty()) {
    const auto [service, leaving] = open.back();
    open.pop_back();
    for (const u32 number : service->callers) {
      const Link& link = architecture.links[number];
      const Element& caller = architecture.elements[link.caller];
      if (caller.kind == Element::kClient) return true;
      if (link.failover != kNone && caller.masks.contains(leaving)) continue;
      for (auto [user, end] = users.equal_range(number); user != end; ++user) {
        const auto ways = user->second->ways_out.find(leaving);
        if (ways != user->second->ways_out.end()) leave(*user->second, ways->second);
      }
    }
  }
  return false;
}

}  // namespace statewave::ifte
