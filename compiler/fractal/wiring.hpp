// What takes part in the search of one composite, and who calls whom there.
#pragma once

#include "compiler/fractal/connectors.hpp"

namespace statewave::fractal {

struct Wiring {
  // An interface of a part.
  struct Plug {
    u32 part = 0;
    std::string interface;

    [[nodiscard]] std::string operation(const std::string& method) const {
      return interface + '.' + method;
    }
  };

  // Where a composite has no frame, its outside is no part, and such a link is open.
  struct Link {
    std::optional<Plug> caller;
    std::optional<Plug> callee;
    std::string name;
    bool is_unbound = false;
    bool is_blocking = false;
  };

  // A component, the inverted frame, or a connector.
  struct Part {
    std::string name;
    std::shared_ptr<const Frame> frame;  // Null for a queue.
    Setting setting;
    Queue queue;
    std::map<std::string, u32> outgoing;               // Links, by interface.
    std::map<std::string, std::vector<u32>> incoming;  // By "interface.method".
  };

  std::deque<Part> parts;
  std::vector<Link> links;
  std::vector<const Component*> opened;  // The composite, and those in it that are no parts.
};

// Whether its frame can stand for it, and so it has a search of its own.
inline bool is_sealed(const Component& composite) {
  return composite.frame && !composite.is_pierced;
}

// With `is_flat` no composite is a part. Throws InputError.
Wiring wire(const Tree& tree, const Component& composite, bool is_flat, ReadContext& context);

}  // namespace statewave::fractal
