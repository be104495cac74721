#include "host/pages/page.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "host/pages/figures.hpp"
#include "host/pages/letters.hpp"
#include "host/pages/style.hpp"
#include "host/report/units.hpp"

namespace statewave {
namespace {

std::string why_stopped(const SearchResult& search) {
  switch (search.stop) {
    case Stop::kNone:
      return "";
    case Stop::kViolation:
      return "The search stopped at the first violation; --keep-going explores the rest.";
    case Stop::kMaxStates:
      return "The search reached --max-states.";
    case Stop::kTimeLimit:
      return "The run reached --time-limit.";
    case Stop::kInterrupt:
      return "The run was interrupted.";
    case Stop::kUndecidable:
      return fmt::format("The search could not go on: {}.", search.obstacle);
    default:
      return fmt::format("The run needed more than its {} of memory{}{}.",
                         format_bytes(search.resources.memory_budget),
                         search.obstacle.empty() ? "" : "; ", search.obstacle);
  }
}

// A check that was cut short after all does not hold in any way.
bool holds_vacuously(const CheckResult& check) {
  return check.is_vacuous && check.verdict == Verdict::kPass;
}

std::string headline(const SearchResult& search) {
  const auto share = [&](Verdict verdict) {
    return fmt::format("{} of {}",
                       std::ranges::count(search.checks, verdict, &CheckResult::verdict),
                       counted(search.checks.size(), "check"));
  };
  if (search.verdict == Verdict::kError) return "An error ended the run, so there is no verdict.";
  if (search.verdict == Verdict::kFail && search.checks.size() == 1) return "The check failed.";
  if (search.verdict == Verdict::kFail) return share(Verdict::kFail) + " failed.";
  if (search.verdict == Verdict::kIncomplete)
    return "No violation was found, but this is no pass: not everything was decided.";
  if (search.checks.empty()) return "There was nothing to check.";
  const auto vacuous = std::ranges::count_if(search.checks, holds_vacuously);
  return fmt::format("Every check holds on the whole state space{}.",
                     vacuous == 0 ? "" : fmt::format(", {} of them only vacuously", vacuous));
}

class PageWriter {
 public:
  explicit PageWriter(const PageContent& content)
      : content_(content),
        report_(content.report),
        search_(report_.search),
        exhibits_(list_exhibits(search_)) {}

  std::string write() {
    const std::string name = std::filesystem::path(report_.file).filename().string();
    const char* verdict = name_of(search_.verdict);
    page_.add(
        "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>\n"
        "<meta http-equiv='Content-Security-Policy' "
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
        "<title>{}: {}</title>\n<style>",
        name, verdict);
    page_.add_verbatim(kPageStyle);
    page_.add(
        "</style></head>\n<body><header><h1><span class='badge {0}' id='verdict'>{0}</span> "
        "{1}</h1>\n<p>{2} {3}</p>\n",
        verdict, name, headline(search_), clip_to(why_stopped(search_), kLongestProse));
    const bool has_states = search_.counts.states != 0;
    if (has_states) add_totals();
    page_.add("</header><main>\n");
    if (!search_.checks.empty()) add_checks();
    if (can_draw_architecture(report_.outline)) add_architecture();
    add_traces();
    if (!report_.diagnostics.empty()) add_diagnostics();
    if (has_states) {
      add_levels();
      add_coverage();
      add_graph();
    }
    add_facts();
    page_.add("</main></body></html>\n");
    return page_.text();
  }

 private:
  static constexpr std::size_t kMostChecks = 500;
  static constexpr std::size_t kMostTraces = 20;
  static constexpr std::size_t kMostSteps = 200;
  static constexpr std::size_t kStepsInAll = 800;
  static constexpr std::size_t kMostListed = 200;
  static constexpr int kLongestName = 300;
  static constexpr int kLongestProse = 2000;

  void open_section(const std::string& id, const std::string& title) {
    page_.add("<section id='{}'><h2>{}</h2>\n", id, clip_to(title, kLongestName));
  }

  void note_rest(std::size_t all, std::size_t most, const char* noun) {
    if (all > most) page_.add("<p class='note'>Left out: {}.</p>\n", counted(all - most, noun));
  }

  void add_totals() {
    const auto add = [&](const char* name, const std::string& value) {
      page_.add("<div><dt>{}</dt><dd>{}</dd></div>", name, value);
    };
    page_.add("<dl class='totals'>");
    add(search_.stop == Stop::kNone ? "States" : "States so far",
        with_commas(search_.counts.states));
    add("Transitions", with_commas(search_.counts.transitions));
    add("Depth", with_commas(search_.counts.depth));
    add("Time", fmt::format("{:.3f} s", report_.total_seconds));
    add("Memory", format_bytes(report_.peak_bytes));
    page_.add("</dl>\n");
  }

  void add_outcome(const CheckResult& check) {
    const auto exhibit = std::ranges::find(exhibits_, &check, &Exhibit::check);
    if (holds_vacuously(check)) page_.add("Its trigger never happens. ");
    if (exhibit != exhibits_.end()) {
      const auto number = static_cast<std::size_t>(exhibit - exhibits_.begin());
      const std::string text =
          fmt::format("{} of {}{}", exhibit->is_witness ? "Witness" : "Counterexample",
                      counted(exhibit->trace->steps.size(), "step"),
                      exhibit->trace->loop_start ? ", looping" : "");
      if (number < kMostTraces) {
        page_.add("<a href='#trace-{}'>{}</a>", number + 1, text);
      } else {
        page_.add("{}", text);
      }
    } else if (check.counterexample) {
      page_.add("{}", clip_to(check.counterexample->detail, kLongestProse));
    } else if (check.verdict == Verdict::kFail) {
      page_.add("There was no memory for its trace.");
    }
  }

  void add_check(const CheckResult& check, bool with_counts) {
    constexpr const char* kWords[] = {"✓ holds", "✗ fails", "✗ error", "? not decided"};
    page_.add(
        "<tr><th scope='row'>{}</th><td>{}</td><td class='badge {}'>{}</td>",
        clip_to(check.name, kLongestName), check.kind,
        holds_vacuously(check) ? "vacuous" : name_of(check.verdict),
        holds_vacuously(check) ? "! holds vacuously" : kWords[static_cast<int>(check.verdict)]);
    if (with_counts)
      page_.add("<td>{}</td>", check.counts ? with_commas(check.counts->states) : "");
    page_.add("<td>");
    add_outcome(check);
    page_.add("</td></tr>\n");
  }

  void add_checks() {
    std::vector<const CheckResult*> checks;
    bool with_counts = false;
    for (const CheckResult& check : search_.checks) {
      checks.push_back(&check);
      with_counts |= check.counts.has_value();
    }
    if (checks.size() > kMostChecks) {
      std::ranges::stable_sort(checks, {}, [](const CheckResult* check) {
        return std::pair(check->verdict != Verdict::kFail, check->verdict == Verdict::kPass);
      });
      checks.resize(kMostChecks);
    }
    open_section("checks", "Checks");
    page_.add(
        "<div class='scroll'><table class='checks'><thead><tr><th scope='col'>Check</th>"
        "<th scope='col'>Kind</th><th scope='col'>Verdict</th>");
    if (with_counts) page_.add("<th scope='col'>States</th>");
    page_.add("<th scope='col'>Evidence</th></tr></thead><tbody>\n");
    for (const CheckResult* check : checks) add_check(*check, with_counts);
    page_.add("</tbody></table></div>\n");
    note_rest(search_.checks.size(), kMostChecks, "check");
    page_.add("</section>\n");
  }

  void add_diagnostics() {
    std::vector<Diagnostic> all = report_.diagnostics;
    std::ranges::stable_sort(all, std::greater(), &Diagnostic::severity);
    open_section("diagnostics", all[0].severity == Diagnostic::kError ? "Errors" : "Warnings");
    for (std::size_t i = 0; i < std::min(all.size(), kMostListed); ++i) {
      page_.add("<pre class='{}'>", all[i].severity_name());
      const std::string text = render(all[i]);
      for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
        end = std::min(text.find('\n', begin), text.size());
        page_.add("{}\n", clip_to(text.substr(begin, end - begin), kLongestProse));
      }
      page_.add("</pre>\n");
    }
    note_rest(all.size(), kMostListed, "warning");
    page_.add("</section>\n");
  }

  // It shows the first counterexample in the whole or, if all is well, the last witness.
  void add_architecture() {
    open_section("architecture", "Architecture");
    const Exhibit* exhibit = nullptr;
    for (const Exhibit& candidate : exhibits_) {
      if (candidate.check->component.size() > 1) continue;
      exhibit = &candidate;
      if (!candidate.is_witness) break;
    }
    draw_architecture(page_, report_.outline, exhibit);
    page_.add("</section>\n");
  }

  void add_traces() {
    const std::size_t count = std::min(exhibits_.size(), kMostTraces);
    for (std::size_t i = 0; i < count; ++i) {
      const Exhibit& exhibit = exhibits_[i];
      open_section(fmt::format("trace-{}", i + 1), exhibit.title());
      if (!exhibit.ending().empty()) {
        page_.add("<p class='ending {}'>{}</p>\n", exhibit.is_witness ? "pass" : "fail",
                  clip_to(exhibit.ending(), kLongestProse));
      }
      draw_trace(page_, *exhibit.trace, content_.charter,
                 std::min(kMostSteps, kStepsInAll / count));
      page_.add("</section>\n");
    }
    note_rest(exhibits_.size(), kMostTraces, "further trace");
  }

  void add_levels() {
    open_section("levels", "Width of each level");
    if (search_.level_widths.empty()) {
      page_.add("<p class='note'>The checkpoint did not record it.</p>\n");
    } else {
      if (std::ranges::count_if(search_.checks, &std::optional<Counts>::has_value,
                                &CheckResult::counts) > 1) {
        page_.add("<p class='note'>Of the largest search.</p>\n");
      }
      draw_levels(page_, search_.level_widths);
    }
    page_.add("</section>\n");
  }

  void list_actions(const char* classes, const char* title, const std::vector<std::string>& names) {
    if (names.empty()) return;
    std::vector<std::string_view> first(std::min(names.size(), kMostListed));
    std::ranges::partial_sort_copy(names, first, comes_before);
    page_.add("<h3>{} ({})</h3><ul class='actions {}'>", title, with_commas(names.size()), classes);
    for (const std::string_view name : first) page_.add("<li>{}</li>", clip_to(name, 80));
    page_.add("</ul>\n");
    note_rest(names.size(), kMostListed, "action");
  }

  void add_coverage() {
    open_section("coverage", "Action coverage");
    const std::vector<std::string>& fired = search_.fired_actions;
    const std::vector<std::string>& unfired =
        search_.never_fired ? *search_.never_fired : search_.unfired_actions;
    const std::size_t all = fired.size() + unfired.size();
    const char* when = search_.stop == Stop::kNone ? "" : " before the search stopped";
    if (fired.empty() && search_.counts.transitions != 0 && search_.resumed_states != 0) {
      page_.add("<p class='note'>The checkpoint did not record which actions fired.</p>\n");
    } else if (content_.is_script || all == 0) {
      page_.add("<p>{} fired{}.{}</p>\n", counted(fired.size(), "action"), when,
                content_.is_script ? " For a script, only those that fired are listed." : "");
    } else {
      page_.add(
          "<p>{} of {} fired{}.</p><svg class='meter' aria-hidden='true'>"
          "<rect width='100%' height='10'/><rect class='fired' width='{:.1f}%' height='10'/>"
          "</svg>\n",
          with_commas(fired.size()), counted(all, "action"), when,
          100 * static_cast<double>(fired.size()) / static_cast<double>(all));
    }
    list_actions("unfired", search_.never_fired ? "Never fired" : "Not fired so far", unfired);
    list_actions("fired", "Fired", fired);
    page_.add("</section>\n");
  }

  void add_graph() {
    const SmallGraph& graph = content_.graph;
    open_section("graph", "State graph");
    if (!graph.remark.empty())
      page_.add("<p class='note'>{}</p>\n", clip_to(graph.remark, kLongestProse));
    const bool is_its_trace =
        !exhibits_.empty() && (graph.check == nullptr || graph.check == exhibits_[0].check);
    if (graph.space) draw_graph(page_, *graph.space, is_its_trace ? exhibits_.data() : nullptr);
    page_.add("</section>\n");
  }

  void add_inputs() {
    const std::vector<Input>& inputs = report_.inputs;
    page_.add("<details><summary>{} read, with digests</summary><table class='facts'><tbody>\n",
              counted(inputs.size(), "file"));
    for (const Input& input : std::span(inputs).first(std::min(inputs.size(), kMostListed)))
      page_.add("<tr><td>{}</td><td><code>{}</code></td></tr>\n", input.file.string(),
                input.digest);
    page_.add("</tbody></table>\n");
    note_rest(inputs.size(), kMostListed, "file");
    page_.add("</details>\n");
  }

  void add_facts() {
    const auto add = [&](const char* name, const std::string& value) {
      page_.add("<tr><th scope='row'>{}</th><td>{}</td></tr>\n", name,
                clip_to(value, kLongestProse));
    };
    const Resources& resources = search_.resources;
    open_section("run", "This run");
    page_.add("<table class='facts'><tbody>\n");
    add("Model", report_.file);
    if (!content_.options.empty())
      add("Options", fmt::format("{}", fmt::join(content_.options, " ")));
    if (!resources.processor.empty()) {
      add(resources.on_gpu ? "GPU" : "CPU",
          fmt::format("{}: {}", resources.processor, resources.backend_reason));
    }
    if (search_.resumed_states != 0) add("Resumed at", counted(search_.resumed_states, "state"));
    page_.add("</tbody></table>\n");
    if (!report_.inputs.empty()) add_inputs();
    page_.add("<p class='note'>Written by statewave.</p></section>\n");
  }

  const PageContent& content_;
  const Report& report_;
  const SearchResult& search_;
  std::vector<Exhibit> exhibits_;
  Markup page_;
};

}  // namespace

std::string as_page(const PageContent& content) {
  return PageWriter(content).write();
}

}  // namespace statewave
