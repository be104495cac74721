// The components of a system, and who is bound to whom.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "compiler/bp/consent.hpp"

namespace statewave::bp {

class Architecture {
 public:
  struct Component {
    std::string name;
    const Protocol* protocol = nullptr;
    bool is_frame = false;
  };

  // Warns of bindings that look like slips. The system must outlive this.
  Architecture(const Source& source, const System& system, ReadContext& context);

  // In file order, the frame first.
  [[nodiscard]] const std::vector<Component>& components() const { return components_; }

  // For an operation that the component uses.
  [[nodiscard]] Binding binding(u32 component, u32 operation) const;

 private:
  // The components of one side of one 'sync', for which it binds one operation.
  using Side = std::shared_ptr<std::vector<Port>>;

  struct Link {
    Side left = std::make_shared<std::vector<Port>>();
    Side right = std::make_shared<std::vector<Port>>();
  };

  // The innermost 'sync' that lists an operation, around the place being visited.
  struct Scope {
    Link* link;
    bool on_left;
  };

  void visit(const Protocol& protocol, std::string_view name);
  void visit_sync(const Protocol& sync, std::string_view name);
  void bind_operations(const Protocol& protocol, u32 component);

  const Source& source_;
  const System& system_;
  ReadContext& context_;
  std::vector<Component> components_;
  std::deque<Link> links_;
  std::vector<std::vector<Scope>> scopes_;        // By operation, the innermost last.
  std::map<std::pair<u32, u32>, Side> partners_;  // By component and operation, if bound.
  std::set<u32> unbound_;
};

}  // namespace statewave::bp
