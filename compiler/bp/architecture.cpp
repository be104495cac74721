#include "compiler/bp/architecture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "compiler/syntax/lexer.hpp"

namespace statewave::bp {
namespace {

// The syntax has no names for components, so a one-word comment before one serves.
bool is_name(std::string_view comment) {
  return !comment.empty() && std::isalpha(static_cast<unsigned char>(comment.front())) != 0 &&
         comment.find_first_of(kBlanks) == std::string_view::npos;
}

}  // namespace

Architecture::Architecture(const Source& source, const System& system, ReadContext& context)
    : source_(source), system_(system), context_(context), scopes_(system.operations.size()) {
  for (const Mention& mention : system.unbound) unbound_.insert(mention.operation);
  visit(system.protocol, "");
}

void Architecture::visit(const Protocol& protocol, std::string_view name) {
  if (protocol.kind == Protocol::kSync) {
    visit_sync(protocol, is_name(protocol.comment) ? protocol.comment : name);
    return;
  }
  if (is_name(protocol.comment)) name = protocol.comment;
  const auto number = static_cast<u32>(components_.size());
  Component component{std::string(name), &protocol, system_.has_frame && number == 0};
  if (component.is_frame) {
    component.name = "frame";
  } else if (name.empty()) {
    component.name = fmt::format("component {}", system_.has_frame ? number : number + 1);
  }
  components_.push_back(std::move(component));
  bind_operations(protocol, number);
}

// A chain groups to the right: each list has its own operand on the left, and stays in scope, on
// the right, for all that follow.
void Architecture::visit_sync(const Protocol& sync, std::string_view name) {
  std::vector<std::pair<Mention, const Link*>> opened;
  for (std::size_t i = 0; i < sync.bindings.size(); ++i) {
    std::set<u32> listed;
    for (const Mention& mention : sync.bindings[i]) {
      if (!listed.insert(mention.operation).second) continue;
      scopes_[mention.operation].push_back({&links_.emplace_back(), true});
      opened.emplace_back(mention, &links_.back());
    }
    visit(sync.operands[i], name);
    for (const u32 operation : listed) scopes_[operation].back().on_left = false;
  }
  visit(sync.operands.back(), name);

  for (const auto& [mention, link] : opened) {
    scopes_[mention.operation].pop_back();
    if (!link->left->empty() || !link->right->empty()) continue;
    context_.warn(source_, mention.offset,
                  fmt::format("{} is listed here, but this list binds it for no component",
                              in_quotes(system_.operations[mention.operation])));
  }
}

void Architecture::bind_operations(const Protocol& protocol, u32 component) {
  for (const Protocol& operand : protocol.operands) bind_operations(operand, component);
  for (const Event& event : protocol.letter.events) {
    const std::pair key{component, event.operation};
    const auto [entry, is_new] = partners_.try_emplace(key, nullptr);
    if (!is_new) continue;
    if (!scopes_[event.operation].empty()) {
      const auto [link, on_left] = scopes_[event.operation].back();
      (on_left ? link->left : link->right)->push_back({component, event.operation});
      entry->second = on_left ? link->right : link->left;
    } else if (system_.has_frame && !unbound_.contains(event.operation)) {
      context_.warn(source_, protocol.offset,
                    fmt::format("{} is neither bound nor listed as unbound, so it fires freely and "
                                "is not checked",
                                in_quotes(system_.operations[event.operation])));
    }
  }
}

Binding Architecture::binding(u32 component, u32 operation) const {
  const std::string& name = system_.operations[operation];
  if (const Side& partners = partners_.at({component, operation})) {
    return {Binding::kBound, name, partners};
  }
  return {unbound_.contains(operation) ? Binding::kUnbound : Binding::kOpen, name};
}

}  // namespace statewave::bp
