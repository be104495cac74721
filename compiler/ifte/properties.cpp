#include "compiler/ifte/properties.hpp"

#include <fmt/ranges.h>

#include "compiler/ifte/flow.hpp"

namespace statewave::ifte {
namespace {

std::string exactly(const std::string& name) {
  return '"' + name + '"';
}

std::string listed(const Architecture& model, const Exceptions& exceptions) {
  std::vector<std::string> names;
  for (const u32 exception : exceptions) names.push_back(exactly(model.exceptions[exception]));
  return fmt::format("({})", fmt::join(names, ", "));
}

// In a text, {e} is the element. {unmasked} and {internal} are conditions on E.
class PatternWriter {
 public:
  PatternWriter(const Architecture& model, u32 number)
      : model_(model), element_(model.elements[number]) {
    const auto& own = element_.signals;
    for (const auto& [interface, service] : element_.services) {
      const Exceptions& signals = own ? *own : model.declared[interface];
      external_.insert(signals.begin(), signals.end());
    }
  }

  void add(const std::string& name, std::string_view text) {
    const auto outside = [&](const Exceptions& set) {
      return set.empty() ? "" : "where E not in " + listed(model_, set);
    };
    patterns_.emplace_back(name,
                           fmt::format(fmt::runtime(text), fmt::arg("e", exactly(element_.name)),
                                       fmt::arg("unmasked", outside(element_.masks)),
                                       fmt::arg("internal", outside(external_))));
  }

  // For each masked exception that can come from a server, or else from Normal.
  void add_for_masked(const std::string& name, bool is_from_normal, std::string_view text) {
    Exceptions arising;
    for (const auto& [interface, service] : element_.services) {
      if (service.callers.empty()) continue;
      if (is_from_normal) arising.insert(service.raises.begin(), service.raises.end());
      for (const u32 link : service.calls) {
        const Exceptions& received = model_.service_of(model_.links[link]).signalled;
        arising.insert(received.begin(), received.end());
      }
    }
    std::erase_if(arising, [&](u32 exception) { return !element_.masks.contains(exception); });
    if (!arising.empty())
      add(name, fmt::format("for each E in {}, {}", listed(model_, arising), text));
  }

  void add_failovers() {
    if (element_.masks.empty()) return;
    std::set<std::pair<u32, u32>> pairs;
    for (const auto& [interface, service] : element_.services) {
      for (const u32 number : links_of(model_, service)) {
        const Link& link = model_.links[number];
        if (link.failover != kNone) pairs.emplace(link.callee, model_.links[link.failover].callee);
      }
    }
    for (const auto& [first, second] : pairs) {
      add("5.5 the next replica is asked before any reply",
          fmt::format("right after Service_ABNresp({{e}}, {}, i, E) where E in {} "
                      "comes Service_req({{e}}, {}, i)",
                      exactly(model_.elements[first].name), listed(model_, element_.masks),
                      exactly(model_.elements[second].name)));
    }
  }

  Patterns take() { return std::move(patterns_); }

 private:
  const Architecture& model_;
  const Element& element_;
  Exceptions external_;
  Patterns patterns_;
};

void add_failover_scenarios(const Architecture& model, Patterns& patterns) {
  std::set<std::pair<u32, u32>> seen;
  for (u32 number = 0; number < model.links.size(); ++number) {
    const Link& link = model.links[number];
    if (link.failover == kNone || !model.service_of(link).callers.contains(number) ||
        !seen.emplace(link.caller, link.callee).second) {
      continue;
    }
    const std::string& caller = model.elements[link.caller].name;
    const std::string& first = model.elements[link.callee].name;
    const std::string& second = model.elements[model.links[link.failover].callee].name;
    patterns.emplace_back(
        fmt::format("5.6 {} fails over from {} to {}", caller, first, second),
        fmt::format("after Service_ABNresp({0}, {1}), sometimes Service_resp({0}, {2}) "
                    "then later Service_resp(_, {0}) until Service_*resp(_, {0})",
                    exactly(caller), exactly(first), exactly(second)));
  }
}

void add_followed(const Architecture& model, u32 exception, Patterns& patterns) {
  std::vector<std::string> clients;
  for (const Element& element : model.elements) {
    if (element.kind == Element::kClient) clients.push_back(exactly(element.name));
  }
  const bool escapes = can_reach_a_client(model, exception);
  const std::string& name = model.exceptions[exception];
  patterns.emplace_back(
      fmt::format("5.10 {} {}", name, escapes ? "is followed to a client" : "is masked"),
      fmt::format(
          "after Raise(_, {0}) or ProvNor_ABNresp(_, {0}) or Service_ABNresp(_, _, _, {0}), "
          "sometimes {1} until Service_resp or Service_req",
          exactly(name),
          escapes ? fmt::format("Service_ABNresp(c) where c in ({})", fmt::join(clients, ", "))
                  : "Service_resp"));
}

}  // namespace

Patterns whole_patterns(const Architecture& architecture) {
  Patterns patterns{{"Stop stays reachable", "after Start, Stop stays reachable"}};
  add_failover_scenarios(architecture, patterns);
  std::set<u32> used;
  for (const Element& element : architecture.elements) {
    for (const auto& [interface, service] : element.services) {
      if (!service.callers.empty() && !architecture.declared[interface].empty())
        used.insert(interface);
    }
  }
  for (const u32 interface : used) {
    patterns.emplace_back("5.8 every declared exception occurs",
                          fmt::format("for each E in {}, sometimes Service_ABNresp(_, _, {}, E)",
                                      listed(architecture, architecture.declared[interface]),
                                      exactly(architecture.interfaces[interface])));
  }
  for (const u32 exception : architecture.followed) add_followed(architecture, exception, patterns);
  return patterns;
}

Patterns outer_patterns(const Architecture& architecture, u32 element) {
  PatternWriter writer(architecture, element);
  const std::string after = "after Service_ABNresp({e}, _, _, E) {unmasked}, ";
  const std::string no_reply = after + "never Service_resp(_, {e}) until Service_ABNresp(_, {e})";
  const std::string can_signal =
      after + "Service_ABNresp(_, {e}) is reachable until Service_*resp(_, {e})";
  const std::string goes_on =
      "right after Service_ABNresp({e}, _, _, E) {unmasked} "
      "comes Service_ABNresp(_, {e}) or Service_req({e})";
  const std::string can_mask =
      "after Service_ABNresp({e}, _, _, E), sometimes Service_resp(_, {e}) "
      "until Service_*resp(_, {e})";
  for (const char* name :
       {"1.2 an unmasked exception is signalled or retried", "1.5 both 1.2 and 1.4"})
    writer.add(name, goes_on);
  for (const char* name : {"1.3 no normal reply follows an unmasked exception",
                           "4.5 no element hides an unmasked exception", "5.9 the same as 4.5"})
    writer.add(name, no_reply);
  for (const char* name : {"5.1 an unmasked exception is passed on", "5.3 both 5.1 and 5.2"})
    writer.add(name, fmt::format("{};{}", no_reply, can_signal));
  for (const char* name :
       {"1.4 a masked exception can end in a normal reply", "1.5 both 1.2 and 1.4",
        "5.2 an element masks what it claims to", "5.3 both 5.1 and 5.2"})
    writer.add_for_masked(name, false, can_mask);
  writer.add("1.6 an element signals only external exceptions",
             "never Service_ABNresp(_, {e}, _, E) {internal}");
  writer.add("4.2 one call is open at a time",
             "after Service_req({e}), never Service_req until Service_*resp({e});"
             "after Service_req(_, {e}), never Service_req(_, {e}) until Service_*resp(_, {e})");
  writer.add("4.4 a reply answers an open request",
             "Service_req(a, b, i) precedes Service_*resp(a, b, i);"
             "after Service_*resp(a, b, i), Service_req(a, b, i) precedes Service_*resp(a, b, i)");
  writer.add_failovers();
  return writer.take();
}

Patterns inner_patterns(const Architecture& architecture, u32 element) {
  PatternWriter writer(architecture, element);
  writer.add("2.3 only Normal's exception starts a handler",
             "ProvAbn_req comes only right after ProvNor_ABNresp");
  writer.add("2.4 no request goes straight to a handler",
             "never Service_req(_, {e}) then ProvAbn_req");
  writer.add(
      "2.5 a normal result goes to the caller",
      "never ProvNor_resp or ProvAbn_resp then Service_ABNresp or ProvNor_req or ProvAbn_req");
  writer.add(
      "2.6 an exception is a rejection or a handler's",
      "Service_ABNresp(_, {e}) comes only right after Service_req(_, {e}) or ProvAbn_ABNresp");
  writer.add("2.7 only Required calls a server",
             "Service_req({e}) comes only right after NorReq_req or AbnReq_req");
  writer.add("2.8 Provided and Required never talk",
             "right after Service_*resp({e}) comes NorReq_*resp or AbnReq_*resp;"
             "right after Service_req(_, {e}) comes ProvNor_req or Service_ABNresp(_, {e})");
  writer.add("2.9 only Provided calls Abnormal",
             "after Service_req(_, {e}), ProvAbn_req precedes Abn*_req or ProvAbn_*resp");
  const std::string not_masked = " {unmasked}, never ProvAbn_resp until Service_*resp(_, {e})";
  writer.add("3.1 Normal's unmasked exception stays one",
             "after ProvNor_ABNresp(_, E)" + not_masked);
  writer.add("3.2 a server's unmasked exception stays one",
             "after Service_ABNresp({e}, _, _, E)" + not_masked);
  writer.add_for_masked(
      "3.3 a handler can mask Normal's exception", true,
      "after ProvNor_ABNresp(_, E), sometimes ProvAbn_resp until Service_*resp(_, {e})");
  writer.add_for_masked(
      "3.4 a handler can mask a server's exception", false,
      "after Service_ABNresp({e}, _, _, E), sometimes ProvAbn_resp until Service_*resp(_, {e})");
  writer.add("3.5 every exception reaches a handler",
             "right after ProvNor_ABNresp comes ProvAbn_req;"
             "right after NorReq_req then Service_req then Service_ABNresp({e}, _, _, E) "
             "comes NorReq_ABNresp(_, E) then ProvNor_ABNresp(_, E) or AbnNor_ABNresp(_, E);"
             "right after AbnReq_req then Service_req then Service_ABNresp({e}, _, _, E) "
             "comes AbnReq_ABNresp(_, E)");
  writer.add("3.6 a handler signals only external exceptions",
             "never ProvAbn_ABNresp(_, E) {internal}");
  return writer.take();
}

}  // namespace statewave::ifte
