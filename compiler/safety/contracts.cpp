#include "compiler/safety/contracts.hpp"

#include <fmt/format.h>

namespace statewave::safety {
namespace {

// Ports with the same failures stand together, where the first of them stood.
std::string deny(const std::vector<Term>& terms) {
  std::vector<FailureSet> order;
  std::map<u64, std::vector<std::string_view>> ports;
  for (const Term& term : terms) {
    std::vector<std::string_view>& group = ports[term.failures.to_ulong()];
    if (group.empty()) order.push_back(term.failures);
    group.emplace_back(term.port);
  }
  const auto list = [](const auto& items) {
    return items.size() == 1 ? std::string(items[0])
                             : fmt::format("{{ {} }}", fmt::join(items, " , "));
  };
  std::vector<std::string> groups;
  groups.reserve(order.size());
  for (const FailureSet failures : order)
    groups.push_back(list(ports[failures.to_ulong()]) + '.' + list(names_of(failures)));
  return fmt::format("not ( {} )", fmt::join(groups, " && "));
}

}  // namespace

Contract::Contract(const Rule& rule) {
  for (const Term& term : rule.inputs) {
    if (!term.failures[kNoFailure]) causes.push_back(term);
  }
  for (Term term : rule.outputs) {
    if (term.failures.reset(kNoFailure).any()) effects.push_back(std::move(term));
  }
}

std::string Contract::assumption() const {
  return causes.empty() ? "false" : deny(causes);
}

std::string Contract::guarantee() const {
  return effects.empty() ? "true" : deny(effects);
}

}  // namespace statewave::safety
