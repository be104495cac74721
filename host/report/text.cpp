#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "compiler/network/network.hpp"
#include "host/report/report.hpp"
#include "host/report/units.hpp"

namespace statewave {
namespace {

constexpr std::size_t kUnfiredShown = 12;
constexpr std::size_t kLeastNameWidth = 20;
constexpr std::size_t kTreeWidth = 36;
constexpr std::size_t kWidestAlignedLabel = 48;

std::string join(const Assignments& assignments) {
  std::string text;
  for (const auto& [name, value] : assignments) {
    text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", name, value);
  }
  return text.empty() ? "(no change)" : printable(text);
}

std::string label_of(const TraceStep& step) {
  return step.hides.empty() ? step.label : fmt::format("{} ({})", step.label, step.hides);
}

bool is_temporal(const CheckResult& check) {
  return check.kind == "ltl" || check.kind == "tctl" || check.kind == "formula";
}

void write_trace(const CheckResult& check, const Counterexample& example, bool is_compositional,
                 std::ostream& out) {
  if (!example.has_state) {
    out << fmt::format("\n'{}' fails: {}.\n", printable(check.name), printable(example.detail));
    return;
  }
  const bool may_be_long =
      is_compositional || check.kind == "tctl" || (example.loop_start && is_temporal(check));
  const char* title = may_be_long ? "Counterexample to" : "Shortest counterexample to";
  if (example.is_scouted) title = "A random walk's counterexample to";
  out << fmt::format("\n{} '{}':\n", check.counterexample ? title : "Witness for",
                     printable(check.name));
  write_steps(example, out);
  out << fmt::format("  At the end, {}.\n", printable(example.detail));
}

std::string render_check(const CheckResult& check, std::size_t width) {
  std::string outcome = check.verdict == Verdict::kPass ? "holds" : "not decided";
  if (check.is_vacuous) outcome = "holds, but only vacuously";
  if (check.verdict == Verdict::kFail) outcome = "FAILS; there was no memory for its trace";
  if (check.counterexample) {
    const std::size_t steps = check.counterexample->steps.size();
    outcome = steps == 0 ? "FAILS in the initial state" : "FAILS after " + counted(steps, "step");
    if (check.counterexample->loop_start && is_temporal(check))
      outcome = "FAILS on an endless run, shown in " + counted(steps, "step");
    if (!check.counterexample->has_state) outcome = "FAILS";
  }
  if (check.counts) outcome += fmt::format(" ({})", counted(check.counts->states, "state"));
  const std::string name = printable(check.name);
  if (name.size() > width) return fmt::format("  {}\n  {:<{}}  {}\n", name, "", width, outcome);
  return fmt::format("  {:<{}}  {}\n", name, width, outcome);
}

// A line for each composite, and under it one for each of its checks that does not hold.
void write_tree(const Report& report, std::ostream& out) {
  std::multimap<std::string_view, const CheckResult*> checks;
  for (const CheckResult& check : report.search.checks) checks.emplace(check.component, &check);
  const std::vector<std::optional<Verdict>> verdicts = report.outline_verdicts();
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    const std::optional<Verdict> verdict = verdicts[i];
    if (!verdict) continue;
    const OutlineEntry& entry = report.outline[i];
    const auto [first, end] = checks.equal_range(entry.path);
    const std::string indent(
        entry.path == "/" ? 0 : 2 * static_cast<std::size_t>(std::ranges::count(entry.path, '/')),
        ' ');
    const std::string name = entry.path == "/" ? "/" : entry.path.substr(entry.path.rfind('/') + 1);
    std::string outcome = verdict == Verdict::kPass ? "holds" : "not decided";
    if (verdict == Verdict::kFail) outcome = "FAILS";
    if (first != end)
      outcome +=
          fmt::format(" ({})", counted(first->second->counts.value_or(Counts()).states, "state"));
    if (entry.checked_as != entry.path)
      outcome += fmt::format(" (by the search of {})", printable(entry.checked_as));
    out << fmt::format("  {:<{}}  {}\n", indent + printable(name), kTreeWidth, outcome);
    for (auto found = first; found != end; ++found) {
      if (found->second->verdict != Verdict::kFail) continue;
      CheckResult check{indent + "  - " + found->second->name.substr(entry.path.size() + 2),
                        found->second->kind, Verdict::kFail, found->second->counterexample};
      out << render_check(check, kTreeWidth);
    }
  }
}

std::string describe_stop(const Report& report) {
  const SearchResult& search = report.search;
  switch (search.stop) {
    case Stop::kViolation:
      return "Stopped at the first violation; --keep-going explores the rest.";
    case Stop::kMaxStates:
      return "Stopped by --max-states.";
    case Stop::kTimeLimit:
      return "Stopped by --time-limit.";
    case Stop::kInterrupt:
      return "Interrupted.";
    case Stop::kUndecidable:
      return fmt::format("Cannot decide: {}.", printable(search.obstacle));
    default:
      return fmt::format("Out of {}memory {}, with {} allowed{}.",
                         search.resources.on_gpu ? "GPU " : "",
                         report.model ? "for states" : "while compiling",
                         format_bytes(search.resources.memory_budget),
                         search.obstacle.empty() ? "" : "; " + printable(search.obstacle));
  }
}

std::string render_totals(const Report& report) {
  const SearchResult& search = report.search;
  const bool partial = !search.is_explored;
  std::string memory = format_bytes(report.peak_bytes);
  if (search.resources.on_gpu)
    memory += fmt::format(" and {} on the GPU", format_bytes(search.resources.store_bytes));
  if (search.resources.disk_bytes != 0) {
    memory += fmt::format(" and {} on disk", format_bytes(search.resources.disk_bytes));
  }
  std::string preface;
  if (search.resumed_states != 0) {
    preface = fmt::format("Resumed from the checkpoint at {}.\n",
                          counted(search.resumed_states, "state"));
  }
  if (report.is_compositional) preface += "After hiding and minimising: ";
  return preface + fmt::format("{}, {}, {} {}; {:.3f} s, {}\nRan on the {} ({}): {}.\n",
                               counted(search.counts.states, "state"),
                               counted(search.counts.transitions, "transition"),
                               partial ? "up to the last whole level at depth" : "depth",
                               with_commas(search.counts.depth), report.total_seconds, memory,
                               search.resources.on_gpu ? "GPU" : "CPU", search.resources.processor,
                               search.resources.backend_reason);
}

}  // namespace

void write_steps(const Counterexample& example, std::ostream& out) {
  const std::string_view start = "(start)";
  std::size_t width = start.size();
  for (const TraceStep& step : example.steps) width = std::max(width, label_of(step).size());
  width = std::min(width, kWidestAlignedLabel);
  const std::size_t digits = std::to_string(example.steps.size()).size();

  const auto add_line = [&](std::size_t number, std::string_view label, const Assignments& values) {
    out << fmt::format("  {:>{}}  {:<{}}  {}\n", number, digits, printable(label), width,
                       join(values));
  };
  add_line(0, start, example.initial);
  for (std::size_t i = 0; i < example.steps.size(); ++i) {
    add_line(i + 1, label_of(example.steps[i]), example.steps[i].changes);
  }
}

void write_text(const Report& report, std::ostream& out) {
  const SearchResult& search = report.search;
  if (search.verdict == Verdict::kError) return;
  out << fmt::format("{}: {}\n", printable(report.file),
                     report.written ? "exported" : name_of(search.verdict));
  std::size_t width = kLeastNameWidth;
  for (const CheckResult& check : search.checks) width = std::max(width, check.name.size());
  if (std::ranges::all_of(report.outline, &std::string::empty, &OutlineEntry::checked_as)) {
    for (const CheckResult& check : search.checks)
      out << render_check(check, std::min(width, kWidestAlignedLabel));
  }
  write_tree(report, out);
  if (report.written) {
    out << fmt::format("  Wrote {} and {}.\n", counted(report.written->states, "state"),
                       counted(report.written->transitions, "transition"));
  }
  for (const CheckResult& check : search.checks) {
    if (check.counterexample)
      write_trace(check, *check.counterexample, report.is_compositional, out);
    if (check.witness) write_trace(check, *check.witness, report.is_compositional, out);
  }
  out << '\n';
  if (search.never_fired && !search.never_fired->empty()) {
    out << fmt::format("{} never fired: {}\n", counted(search.never_fired->size(), "action"),
                       printable(list_some(*search.never_fired, kUnfiredShown)));
  }
  if (search.stop == Stop::kViolation && search.counts.states == 0) return;
  if (search.stop != Stop::kNone) out << describe_stop(report) + '\n';
  if (!search.resources.processor.empty()) out << render_totals(report);
}

void write_info(const Report& report, std::ostream& out) {
  const SearchResult& search = report.search;
  const ModelSummary model = report.model.value_or(ModelSummary());
  out << fmt::format("{}: {}\n{} in {}, {}, {}\n{:>13}  slot\n", printable(report.file),
                     name_of(search.verdict), counted(model.components.size(), "slot"),
                     counted(model.bits, "bit"), counted(model.tables, "table"),
                     counted(model.rules, "rule"), "values");
  for (const auto& [name, values] : model.components) {
    out << fmt::format("{:>13}  {}\n", with_commas(values), printable(name));
  }
  if (model.has_evaluator) {
    out << fmt::format("The evaluator computed {}, with {:.2f}% of the transitions.\n",
                       counted(search.evaluation.answers, "row"), 100 * report.evaluator_share());
  }
  if (search.stop != Stop::kNone) out << describe_stop(report) + '\n';
  out << render_totals(report);
}

void write_values(const Report& report, std::ostream& out) {
  for (const std::string& value : report.values) out << printable(value) << '\n';
}

}  // namespace statewave
