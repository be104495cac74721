// The parts of a wiring, with their operations renamed along its links.
#pragma once

#include "compiler/bp/consent.hpp"
#include "compiler/fractal/wiring.hpp"

namespace statewave::fractal {

// It builds no automaton until it is compiled. Both throw InputError.
class Assembly {
 public:
  explicit Assembly(Wiring wiring);

  [[nodiscard]] Network compile(const ReadContext& context) const;

  // The same for two whose searches are.
  [[nodiscard]] std::string digest() const;

 private:
  struct Unit {
    std::optional<Instance> instance;  // None for a queue.
    std::string digest;
    std::vector<Operation> operations;
    std::multimap<std::pair<std::string, std::string>, u32> by_name;
  };

  [[nodiscard]] bp::Binding bind(u32 part, const Operation& operation) const;
  void add_ports(const Wiring::Plug& plug, const std::string& method, u32 caller,
                 std::vector<bp::Port>& ports) const;
  [[nodiscard]] bool mixes_callers(const Wiring::Plug& callee, const std::string& method) const;

  Wiring wiring_;
  std::vector<Unit> units_;
  std::vector<bp::Member> members_;  // Without their behaviours.
};

}  // namespace statewave::fractal
