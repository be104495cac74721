// What the labels and values in a trace do not say of their B machine.
#pragma once

#include <map>
#include <set>

#include "compiler/network/evaluator.hpp"

namespace statewave {

struct MachineOutline {
  struct Parameter {
    std::string name;
    std::string set;  // The enumerated or deferred set that is its type, if it has such a type.
  };

  struct Signature {
    std::vector<Parameter> parameters;
    std::vector<std::string> results;
  };

  struct Call {
    std::string name;
    const Signature* signature = nullptr;
    std::vector<std::string> fields;  // A value for each parameter, and then for each result.
  };

  std::string name;
  std::map<std::string, Signature, std::less<>> operations;
  std::set<std::string, std::less<>> variables;
  std::set<std::string, std::less<>> constants;
  Assignments defined;  // The constants that --define has fixed.
  bool has_set_up = false;

  // Nothing for a step that a guide takes alone.
  [[nodiscard]] std::optional<Call> find_call(std::string_view label) const;
};

// Throws InputError.
MachineOutline outline_machine(const Source& source, ReadContext& context);

}  // namespace statewave
