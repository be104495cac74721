#include "host/explore/stepping/open.hpp"

#include <fmt/core.h>

#include "compiler/bp/architecture.hpp"
#include "compiler/bp/expand.hpp"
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

std::string spell(const bp::Letter& letter, const Names& operations) {
  std::vector<std::string> events;
  events.reserve(letter.events.size());
  for (const bp::Event& event : letter.events) {
    events.push_back(fmt::format("{}{}{}", event.emitted ? '!' : '?', operations[event.operation],
                                 event.response ? '$' : '^'));
  }
  std::ranges::sort(events);
  return letter.atomic ? fmt::format("[{}]", list_some(events, events.size())) : events.front();
}

// One protocol on its own, with every event open.
Network component_of(const Source& source, ReadContext& context, const std::string& name) {
  const bp::System system = bp::parse(source, context);
  const bp::Architecture architecture(source, system, context);
  Network network;
  for (const auto& component : architecture.components()) network.slots.push_back({component.name});
  network.make_slot_names_distinct();
  std::vector<std::string> names(network.slots.size());
  std::ranges::transform(network.slots, names.begin(), &Slot::name);
  const auto place = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
  if (place == names.size()) {
    source.fail(0, fmt::format("there is no component '{}', only {}", name, list_some(names, 20)));
  }
  const auto [alphabet, automaton] =
      bp::expand(source, *architecture.components()[place].protocol, false, context);
  std::vector<Table> tables(alphabet.letters.size());
  Table final;
  for (u32 state = 0; state < automaton.states(); ++state) {
    if (automaton.is_final[state]) final.push_back({state, state});
    for (const auto [letter, to] : automaton.edges_of(state)) tables[letter].push_back({state, to});
  }
  for (u32 letter = 0; letter < tables.size(); ++letter) {
    network.rules.push_back(
        {{{Op::kMove, 0, network.add_table(std::move(tables[letter]))}},
         network.labels.intern(spell(alphabet.letters[letter], system.operations))});
  }
  network.finals.push_back({{Op::kPresent, 0, network.add_table(std::move(final))}});
  network.slots = {{name, automaton.states()}};
  network.initial_states = {Valuation(1)};
  return network;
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
  if (part.component) {
    if (extension_of(path) != ".bp") {
      Source(path, "").fail(0, "--component does not apply to this language");
    }
    return step_tables(component_of(context.read(path), context, *part.component));
  }
  if (is_script(path)) return open_script(context.read(path), context, part);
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
