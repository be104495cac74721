// Checks Rebeca models that are given as text.
#pragma once

#include "tests/logic/judging.hpp"

namespace statewave::testing {

class Acting : public Judging {
 protected:
  SearchResult check(const std::string& model, const std::string& properties = "",
                     const SearchOptions& options = on_cpu()) {
    if (properties.empty()) return run({{"m.rebeca", model}}, options);
    return run({{"m.rebeca", model}, {"m.property", "property {" + properties + "}"}}, options);
  }

  // "line:column: message".
  std::string refusal(const std::string& model, const std::string& properties = "") try {
    check(model, properties);
    return "accepted";
  } catch (const InputError& error) {
    return fmt::format("{}:{}: {}", error.diagnostic().line, error.diagnostic().column,
                       error.what());
  }

  // The labels of all transitions from the states, each once.
  std::vector<std::string> first_steps(const std::string& model, u32 states = 1) {
    std::vector<std::string> labels;
    SearchOptions options = on_cpu();
    options.on_graph = [&](const StateSpace& space) {
      for (u32 state = 0; state < states; ++state) {
        for (const Graph::Edge edge : space.graph.from(state))
          labels.push_back(space.labels[edge.label]);
      }
    };
    check(model, "", options);
    return labels;
  }

  [[nodiscard]] std::string warnings() const {
    std::string text;
    for (const Diagnostic& warning : folder.context.warnings) text += warning.message + '\n';
    return text;
  }
};

// One rebec "a" with these variables, whose server "go" is sent once.
inline std::string one_rebec(const std::string& variables, const std::string& body,
                             const std::string& methods = "") {
  return "reactiveclass A(4) { statevars { " + variables + " } A() { self.go(); }\nmsgsrv go() { " +
         body + " }\n" + methods + " } main { A a():(); }";
}

inline std::string value_in(const Assignments& values, std::string_view name) {
  const auto found = std::ranges::find(values, name, &Assignments::value_type::first);
  return found == values.end() ? "(none)" : found->second;
}

}  // namespace statewave::testing
