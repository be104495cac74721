#include "host/explore/stepping/open.hpp"

#include <fmt/core.h>

#include "compiler/csp/compile.hpp"
#include "compiler/languages.hpp"
#include "compiler/logic/specification.hpp"
#include "compiler/lotos/compile.hpp"

namespace statewave::explore {
namespace {

const csp::Node& subject_of(const csp::Script& script, const Source& source,
                            const ReadSettings& settings, const Part& part) {
  for (u32 number = 0; number < script.assertions.size(); ++number) {
    const csp::Assertion& assertion = script.assertions[number];
    const Place& place = assertion.place;
    if (settings.assertion_line ? place.source->path() != source.path() ||
                                      place.line_number() != settings.assertion_line
                                : number != part.assertion) {
      continue;
    }
    if (!assertion.question) place.fail("this assertion is about no process");
    return *assertion.subject;
  }
  source.fail(0, settings.assertion_line
                     ? fmt::format("no assertion starts on line {}", *settings.assertion_line)
                     : fmt::format("the trace is of assertion {}, counted from 0, and the script "
                                   "has no such; --process names another process",
                                   part.assertion.value_or(0)));
}

void warn_of_assertions(const csp::Script& script, const Source& source, ReadContext& context) {
  if (script.assertions.empty()) return;
  const std::optional<u64> line = context.settings.assertion_line;
  const auto named = std::ranges::find_if(script.assertions, [&](const csp::Assertion& assertion) {
    return assertion.place.source->path() == source.path() && assertion.place.line_number() == line;
  });
  const Place& place = (named != script.assertions.end() ? *named : script.assertions[0]).place;
  context.warn(*place.source, place.begin,
               "walks only look for a deadlock of one process; 'check' decides the assertions");
}

// Tables are faster and take no memory for a state, but those of a large leaf are never whole.
std::unique_ptr<Stepper> open_script(const Source& source, ReadContext& context, const Part& part) {
  const ReadSettings& settings = context.settings;
  if (settings.goal) source.fail(0, "--goal does not apply to this language");
  const bool is_asserted = !settings.process && (settings.assertion_line || part.assertion);
  const Source named("--process", settings.process.value_or(""));
  const std::shared_ptr<csp::Interpreter> interpreter =
      settings.process || is_asserted
          ? csp::load(source, context, is_asserted ? nullptr : &named)
          : csp::load_main(source, context, "--process or --assertion-line names another");
  const csp::Script& script = interpreter->script();
  if (part.is_checked) warn_of_assertions(script, source, context);
  const process::Term start = interpreter->term_of(
      is_asserted ? subject_of(script, source, settings, part) : *script.queries.back());
  const std::shared_ptr<process::Terms> terms(interpreter, &interpreter->terms());
  Network network = process::compile(terms, {.process = start});
  return network.deepen ? step_terms(terms, start) : step_tables(std::move(network));
}

}  // namespace

bool is_script(const std::filesystem::path& path) {
  return goes_with("machine.mch", path);
}

bool is_machine(const std::filesystem::path& path) {
  return goes_with(path, "guide.csp");
}

std::unique_ptr<Stepper> open_stepper(const std::filesystem::path& path, ReadContext& context,
                                      const Part& part) {
  if (part.component) return step_tables(compile_component(path, *part.component, context));
  if (is_script(path)) return open_script(context.read(path), context, part);
  if (extension_of(path) == ".fractal") context.settings.component = "/*";
  if (!part.search.empty()) context.settings.component = part.search;
  Network network = compile_file(path, context);
  for (const auto& [name, place] : network.ltl_assertions) {
    context.warn(*place.source, place.begin,
                 fmt::format("walks leave out {}; 'check' decides it", name));
  }
  if (network.deepen) {        // Of the languages that are left, only LOTOS lists a model in part.
    context.warnings.clear();  // They come again.
    const lotos::Start start = lotos::load(Source::read(path), context);
    return step_terms(start.terms, start.terms->make(process::Kind::kClosed, 0, start.term));
  }
  for (const auto& property : network.properties) {
    context.warnings.push_back(
        {Diagnostic::kWarning,
         fmt::format("walks leave out {}; 'check' decides it", property->name)});
  }
  if (!network.evaluator) return step_tables(std::move(network));
  const bool may_hide = !context.companions.empty() && !network.hidden_label.empty();
  return step_evaluator(std::move(network), may_hide, context.poll);
}

}  // namespace statewave::explore
