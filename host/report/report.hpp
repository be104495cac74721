// Everything that one run has to say, and its two renderings.
#pragma once

#include <algorithm>
#include <ostream>

#include "compiler/syntax/diagnostic.hpp"
#include "host/search/result.hpp"

namespace statewave {

struct ModelSummary {
  struct Component {
    std::string name;
    u32 states = 0;
  };

  std::vector<Component> components;
  u32 bits = 0;
  u64 rules = 0;
  u64 tables = 0;
  bool has_evaluator = false;
};

struct Report {
  std::string file;
  std::vector<Input> inputs;
  SearchResult search;  // Its verdict is that of the run, even if there was no search.
  std::optional<ModelSummary> model;
  bool is_compositional = false;  // The counts are of a reduced model, and no trace is a shortest.
  double compile_seconds = 0;
  double search_seconds = 0;
  double total_seconds = 0;
  u64 peak_bytes = 0;
  std::vector<Diagnostic> diagnostics;
  std::optional<Counts> written;    // Of an exported graph.
  std::vector<std::string> values;  // Of an expression.

  Outline outline;

  // Of each entry of the outline that a search was about.
  [[nodiscard]] std::vector<std::optional<Verdict>> outline_verdicts() const;

  // The part of the transitions that was not found in the tables.
  [[nodiscard]] double evaluator_share() const {
    const u64 computed = search.evaluation.transitions;
    return static_cast<double>(computed) /
           static_cast<double>(std::max({search.counts.transitions, computed, u64{1}}));
  }
};

// Both write a step at a time, since a trace may have millions. The text leaves out the
// diagnostics, which go to standard error.
void write_text(const Report& report, std::ostream& out);
void write_json(const Report& report, std::ostream& out);

// Parts of those, for other commands: the numbered lines of a trace, and an entry of "checks".
void write_steps(const Counterexample& example, std::ostream& out);
void write_check_as_json(const CheckResult& check, std::ostream& out);

void write_info(const Report& report, std::ostream& out);
void write_values(const Report& report, std::ostream& out);

}  // namespace statewave
