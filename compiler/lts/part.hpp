// A network that is being put together, and what each operator of EXP makes of its operands.
#pragma once

#include <set>

#include "compiler/lts/exp.hpp"
#include "compiler/network/network.hpp"
#include "compiler/network/rule_budget.hpp"

namespace statewave::lts {

inline constexpr std::string_view kHidden = "i";

// Some slots and what they can do. The labels and causes of its rules are among the `texts`, and a
// rule has one step for each slot that it uses.
struct Part {
  u32 first_slot = 0;
  std::vector<Rule> rules;
  bool has_lotos = false;          // Its gates are in capitals, and names match in any case.
  std::optional<std::size_t> tau;  // The offset of its name, if it is an automaton with 'tau'.
  std::vector<std::string> idle_results;  // Of the vectors that can never fire.
};

struct Workbench {
  static constexpr u32 kHiddenText = 0;

  Workbench(const Source& source, ReadContext& reading) : context(reading), budget(source) {
    texts.intern(kHidden);
  }

  ReadContext& context;
  RuleBudget budget;
  Network network;  // Without its rules and labels.
  Names texts;
};

// Its text up to the first '!', '?', '(' or blank.
inline std::string_view gate_of(std::string_view label) {
  return label.substr(0, label.find_first_of("!?( \t"));
}

inline void hide(Rule& rule) {
  if (rule.label != Workbench::kHiddenText) rule.cause = rule.label;
  rule.label = Workbench::kHiddenText;
}

// Makes 'tau' in an automaton the hidden action, with a warning.
void hide_tau(Workbench& bench, const Parameters& scope, Part& part);

// The operands of these are the last slots of the network. They throw InputError.
Part join_by_vectors(Workbench& bench, Parameters& scope, const Composition& node,
                     std::vector<Part> operands);
Part join_on_names(Workbench& bench, Parameters& scope, const Composition& node,
                   std::vector<Part> operands,
                   const std::vector<std::vector<std::string>>& interfaces);
void hide_or_cut(Workbench& bench, Parameters& scope, const Composition& node, Part& part);
void rename(Workbench& bench, Parameters& scope, const Composition& node, Part& part);
void prioritise(Workbench& bench, Parameters& scope, const Composition& node, Part& part);

// The labels of the part that the selection has, the hidden one included.
std::set<u32> select(Workbench& bench, Parameters& scope, const Selection& selection,
                     Composition::Mode mode, Part& part);

}  // namespace statewave::lts
