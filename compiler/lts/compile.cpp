#include "compiler/lts/compile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <memory>

#include "compiler/lotos/components.hpp"
#include "compiler/lts/files.hpp"
#include "compiler/lts/part.hpp"
#include "compiler/syntax/stack.hpp"

namespace statewave::lts {
namespace {

// An automaton whose label l is the network's table first_table + l.
struct Component {
  std::shared_ptr<const Automaton> automaton;
  u32 first_table = 0;
};

Network empty_network() {
  Network network;
  network.checks.push_back({"no deadlock", "deadlock", Check::kStuck});
  network.initial_states.emplace_back();
  network.hidden_label = kHidden;
  return network;
}

Component add_tables(Network& network, Automaton automaton) {
  Component component{std::make_shared<const Automaton>(std::move(automaton)),
                      static_cast<u32>(network.tables.size())};
  std::vector<Table> tables(component.automaton->labels.size());
  for (const Edge& edge : component.automaton->edges) {
    tables[edge.label].push_back({edge.from, edge.to});
  }
  for (Table& table : tables) network.add_table(std::move(table));
  return component;
}

std::string describe_waiting(const Automaton& automaton, u32 state) {
  std::set<std::string> labels;
  for (const Edge& edge : automaton.edges) {
    if (edge.from == state) labels.insert(in_quotes(automaton.labels[edge.label]));
  }
  if (labels.empty()) return "has stopped";
  return "waits for " + list_some({labels.begin(), labels.end()}, 3, " or ");
}

std::string stem_of(const std::filesystem::path& path) {
  const std::string name = path.filename().string();
  return name.substr(0, name.size() - extension_of(path).size());
}

// Gives a rule for each of its labels.
std::vector<Rule> add_slot(Network& network, std::string name, const Component& component,
                           Names& labels) {
  const std::shared_ptr<const Automaton>& automaton = component.automaton;
  const auto number = static_cast<u32>(network.slots.size());
  Slot& slot = network.slots.emplace_back(Slot{std::move(name), automaton->states});
  if (!automaton->numbers.empty()) {
    slot.show = [automaton](u32 state) { return std::to_string(automaton->numbers[state]); };
  }
  slot.pending = [automaton](u32 state) { return describe_waiting(*automaton, state); };
  network.initial_states.front().push_back(automaton->initial);
  std::vector<Rule> rules(automaton->labels.size());
  for (u32 label = 0; label < rules.size(); ++label) {
    rules[label] = {{{Op::kMove, number, component.first_table + label}},
                    labels.intern(automaton->labels[label])};
  }
  return rules;
}

// Walks the tree of operators, through the files that it names.
class Composer {
 public:
  Composer(const Source& source, ReadContext& context)
      : bench_(source, context), context_(context) {
    bench_.network = empty_network();
    for (const auto& [name, text] : context.settings.defines)
      defined_.emplace(name, Parameters::parse({"--define " + name, text}));
  }

  Network compose(const Source& source) {
    std::error_code unknown;
    open_.push_back(weakly_canonical(source.path(), unknown).string());
    Part whole = instantiate(source, parse_exp(source), {});
    for (const auto& [name, text] : context_.settings.defines) {
      if (!constants_.contains(name))
        Source("--define " + name, text).fail(0, "the network has no constant " + in_quotes(name));
    }
    Network& network = bench_.network;
    network.rules = std::move(whole.rules);
    for (Rule& rule : network.rules) {
      rule.label = network.labels.intern(bench_.texts[rule.label]);
      if (rule.cause) rule.cause = network.causes.intern(bench_.texts[*rule.cause]);
    }
    // A result that no vector can give is an action too, and one that never fires.
    for (const std::string& result : whole.idle_results) network.labels.intern(result);
    network.make_slot_names_distinct();
    return std::move(network);
  }

 private:
  using Values = std::map<std::string_view, Parameters::Value>;

  struct File {
    std::filesystem::path path;
    std::string identity;
  };

  struct Nested {
    Source source;
    ExpFile file = parse_exp(source);
  };

  Part instantiate(const Source& source, const ExpFile& file, const Values& given) {
    Parameters scope(source, turns_);
    std::set<std::string_view> names;
    for (const auto& [name, value] : file.constants) {
      if (!names.insert(name.text).second)
        source.fail(name.offset, in_quotes(name.text) + " is declared twice");
      if (!given.contains(name.text)) constants_.emplace(name.text);
      const Values& values = given.contains(name.text) ? given : defined_;
      const auto found = values.find(name.text);
      scope.define(name.text, found != values.end() ? found->second : scope.evaluate(value));
    }
    Part part = build(*file.root, scope);
    hide_tau(bench_, scope, part);
    return part;
  }

  Part build(const Composition& node, Parameters& scope) {
    const Place place = scope.place_of(node.offset);
    if (stack_is_low()) place.fail("this is nested too deeply");
    context_.poll();
    if (node.kind == Composition::kFile) return leaf(node, scope);
    std::vector<Part> operands;
    std::vector<std::vector<std::string>> interfaces;
    scope.for_each(node.operands, [&](const Operand& operand) {
      interfaces.push_back(expand(operand.interface, scope));
      operands.push_back(build(*operand.composition, scope));
    });
    if (operands.empty()) place.fail("this has no components");
    if (node.kind == Composition::kVectors || node.kind == Composition::kParallel) {
      bench_.network.subsystems.push_back(
          {operands[0].first_slot, static_cast<u32>(bench_.network.slots.size())});
      return node.kind == Composition::kVectors
                 ? join_by_vectors(bench_, scope, node, std::move(operands))
                 : join_on_names(bench_, scope, node, std::move(operands), interfaces);
    }
    operands[0].idle_results.clear();
    (node.kind == Composition::kRename     ? rename
     : node.kind == Composition::kPriority ? prioritise
                                           : hide_or_cut)(bench_, scope, node, operands[0]);
    return std::move(operands[0]);
  }

  static std::vector<std::string> expand(const Family<Token>& names, Parameters& scope) {
    std::vector<std::string> texts;
    scope.for_each(names, [&](const Token& name) { texts.push_back(scope.expand(name)); });
    return texts;
  }

  // A family names one file many times, and the file system is asked only once.
  const File& find_file(const std::string& name, const Place& place) {
    const auto [entry, is_new] = files_.try_emplace({place.source, name});
    if (is_new) {
      entry->second.path = find_component(name, place, context_);
      entry->second.identity = weakly_canonical(entry->second.path).string();
    }
    return entry->second;
  }

  Part leaf(const Composition& node, Parameters& scope) {
    const Place place = scope.place_of(node.offset);
    const File& file = find_file(scope.expand(node.file), place);
    const std::filesystem::path& path = file.path;
    if (++leaves_ > limits::kLeaves)
      place.fail(fmt::format("the network has more than {} components", limits::kLeaves));
    const bool is_lotos = is_lotos_file(path);
    if (!is_lotos && (!node.process.text.empty() || !node.gates.empty()))
      place.fail("only a LOTOS file has processes and gates; 'rename' changes those of any other");
    if (extension_of(path) == ".exp") return nest(file, node, scope);
    if (!is_lotos && !node.arguments.empty()) place.fail("an automaton takes no values");

    Part part{.first_slot = static_cast<u32>(bench_.network.slots.size()), .has_lotos = is_lotos};
    const Component component = is_lotos ? list_process(path, node, scope) : read_automaton(path);
    if (!is_lotos && component.automaton->labels.find("tau")) part.tau = node.offset;
    part.rules = add_slot(
        bench_.network, node.process.text.empty() ? stem_of(path) : std::string(node.process.text),
        component, bench_.texts);
    return part;
  }

  Component read_automaton(const std::filesystem::path& path) {
    const auto [entry, is_new] = automata_.try_emplace(path);
    if (is_new)
      entry->second = add_tables(bench_.network, parse_aut(context_.read(path), context_));
    return entry->second;
  }

  Component list_process(const std::filesystem::path& path, const Composition& node,
                         Parameters& scope) {
    lotos::Call call{scope.place_of(node.offset), std::string(node.process.text),
                     expand(node.gates, scope)};
    for (const auto& [name, value] : node.arguments) {
      if (!name.text.empty())
        scope.source().fail(name.offset, "the values of a LOTOS process go by their order");
      call.arguments.push_back(scope.text(value));
    }
    const auto [entry, is_new] =
        processes_.try_emplace({path, call.process, call.gates, call.arguments});
    if (is_new) {
      if (!specifications_.contains(path))
        specifications_.try_emplace(path, context_.read(path), context_);
      entry->second = add_tables(bench_.network, specifications_.at(path).list(call));
    }
    return entry->second;
  }

  Part nest(const File& file, const Composition& node, Parameters& scope) {
    const Place place = scope.place_of(node.offset);
    const std::string& key = file.identity;
    if (std::ranges::count(open_, key) != 0) place.fail("the network includes itself");
    if (open_.size() > limits::kNesting)
      place.fail(fmt::format("networks are nested more than {} deep", limits::kNesting));
    std::unique_ptr<const Nested>& nested = networks_[key];
    if (!nested) nested.reset(new Nested{context_.read(file.path)});
    Values given;
    for (const auto& [name, value] : node.arguments) {
      const auto name_of = [](const Setting& constant) { return constant.name.text; };
      if (name.text.empty()) place.fail("the values of a network go by their names, as in (N = 3)");
      if (std::ranges::count(nested->file.constants, name.text, name_of) == 0)
        scope.source().fail(name.offset, "that network has no constant " + in_quotes(name.text));
      given[name.text] = scope.evaluate(value);
    }
    open_.push_back(key);
    Part part = instantiate(nested->source, nested->file, given);
    open_.pop_back();
    return part;
  }

  using Words = std::vector<std::string>;

  Workbench bench_;
  ReadContext& context_;
  Values defined_;
  std::set<std::string, std::less<>> constants_;  // Those that --define can set.
  std::vector<std::string> open_;
  std::map<std::pair<const Source*, std::string>, File> files_;
  std::map<std::string, std::unique_ptr<const Nested>> networks_;
  std::map<std::filesystem::path, Component> automata_;
  std::map<std::filesystem::path, lotos::Components> specifications_;
  std::map<std::tuple<std::filesystem::path, std::string, Words, Words>, Component> processes_;
  u64 turns_ = 0;
  u64 leaves_ = 0;
};

}  // namespace

Network compile_aut(const Source& source, ReadContext& context) {
  Network network = empty_network();
  const Component component = add_tables(network, parse_aut(source, context));
  network.rules = add_slot(network, stem_of(source.path()), component, network.labels);
  return network;
}

Network compile_exp(const Source& source, ReadContext& context) {
  return Composer(source, context).compose(source);
}

}  // namespace statewave::lts
