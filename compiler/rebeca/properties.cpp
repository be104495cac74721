#include "compiler/rebeca/properties.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/rebeca/coder.hpp"
#include "compiler/syntax/lexer.hpp"

namespace statewave::rebeca {
namespace {

class PropertyReader {
 public:
  PropertyReader(const Source& source, ReadContext& context, Program& program)
      : program_(program),
        context_(context),
        bench_{program, context},
        text_(parse_properties(program.sources.emplace_back(source))) {}

  Properties run() {
    for (const auto& [name, formula] : text_.definitions) {
      context_.poll();
      const auto [entry, is_new] = program_.definitions.emplace(
          name.text, Coder(bench_, Coder::kProperty).compile_query(formula));
      if (!is_new) name.place.fail(in_quotes(name.text) + " is defined twice");
      numbers_.emplace(name.text, made_.definitions.size());
      made_.definitions.push_back({name, &entry->second});
    }
    for (const auto& [name, formula] : text_.assertions) add_assertion(name, formula);
    for (const auto& [name, formula] : text_.ltl) {
      add_formula(name, translate_ltl(formula), formula);
    }
    for (const auto& [name, formula] : text_.tctl) {
      const auto constant = [this](const Node& node) {
        return Coder::constant_integer(bench_, node);
      };
      add_formula(name, translate_tctl(formula, constant), formula);
      if (program_.semantics != Semantics::kFineGrained && context_.settings.check_ltl_assertions)
        name.place.fail("TCTL needs --semantics tts; --no-ltl leaves the formulas out");
    }
    // A definition can name only earlier ones.
    for (std::size_t i = made_.definitions.size(); i-- > 0;) {
      if (made_.definitions[i].is_used) note_uses(text_.definitions[i].formula);
    }
    return std::move(made_);
  }

 private:
  Query predicate(const Node& node) {
    context_.poll();
    Query query = Coder(bench_, Coder::kProperty).compile_query(node);
    if (!query.type.is_boolean()) {
      node.place.fail(fmt::format("expected a condition, but {} is of type {}",
                                  in_quotes(node.place.text()), program_.show_type(query.type)));
    }
    return query;
  }

  void note_uses(const Node& node) {
    const auto found = node.kind == Node::kName ? numbers_.find(node.text) : numbers_.end();
    if (found != numbers_.end()) made_.definitions[found->second].is_used = true;
    if (node.kind == Node::kMember) return;
    for (const Node& item : node.items) note_uses(item);
  }

  // Each conjunct gets a table of its own, which reads little. An undefined one fails like a false
  // one, so their order makes no difference.
  void add_assertion(const Node& name, const Node& formula) {
    Properties::Assertion assertion{name, formula};
    std::set<std::size_t> opened;
    for (std::vector<const Node*> open{&formula}; !open.empty();) {
      const Node& node = *open.back();
      open.pop_back();
      const auto definition = node.kind == Node::kName ? numbers_.find(node.text) : numbers_.end();
      if (node.kind == Node::kAnd) {
        for (std::size_t i = node.items.size(); i-- > 0;) open.push_back(&node[i]);
      } else if (definition == numbers_.end() ||
                 !made_.definitions[definition->second].query->type.is_boolean()) {
        assertion.conjuncts.push_back(predicate(node));
      } else if (opened.insert(definition->second).second) {
        open.push_back(&text_.definitions[definition->second].formula);
      }
    }
    if (!context_.settings.check_invariant) return;
    note_uses(formula);
    made_.assertions.push_back(std::move(assertion));
  }

  void check_predicates(const Node& node) {
    if (!is_temporal(node)) {
      predicate(node);
      return;
    }
    for (const Node& item : node.items) {
      const bool is_bound = item.kind == Node::kBinary && item[0].is(Node::kName, "time") &&
                            node.kind == Node::kCall && node.text.size() == 2;
      if (item && !is_bound) check_predicates(item);
    }
  }

  template <class Formula>
  void add_formula(const Node& name, Formula formula, const Node& text) {
    check_predicates(text);
    if (!context_.settings.check_ltl_assertions) return;
    note_uses(text);
    made_.formulas.push_back(std::make_shared<logic::Property>(
        logic::Property{std::string(name.text), std::move(formula)}));
  }

  Program& program_;
  ReadContext& context_;
  Workbench bench_;
  PropertyText text_;
  Properties made_;
  std::map<std::string_view, std::size_t> numbers_;  // Of the definitions.
};

}  // namespace

Properties read_properties(const Source& source, ReadContext& context, Program& program) {
  return PropertyReader(source, context, program).run();
}

}  // namespace statewave::rebeca
