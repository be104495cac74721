// The LTL and TCTL of a property file, in the forms that every language's properties have. Each
// greatest part without a temporal operator becomes one predicate.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/rebeca/properties.hpp"
#include "compiler/rebeca/store.hpp"
#include "compiler/syntax/lexer.hpp"

namespace statewave::rebeca {
namespace {

bool is_ltl_operator(std::string_view name) {
  return name == "G" || name == "F" || name == "X" || name == "U";
}

bool is_tctl_operator(std::string_view name) {
  return name.size() == 2 && (name[0] == 'A' || name[0] == 'E') &&
         (name[1] == 'G' || name[1] == 'F' || name[1] == 'U');
}

// The operands of a temporal node: a connective, or an operator of the logic.
std::span<const Node> operands_of(const Node& node, bool (*is_operator)(std::string_view),
                                  std::string_view operators) {
  if (node.kind == Node::kAnd || node.kind == Node::kOr) return node.items;
  if (node.kind != Node::kCall || !is_operator(node.text) || node[Node::kReceiver] ||
      node[Node::kAfter] || node[Node::kDeadline]) {
    node.place.fail(
        fmt::format("formulas are joined here only by !, &&, ||, -> and {}", operators));
  }
  return std::span(node.items).subspan(Node::kArguments);
}

void confirm_count(const Node& node, std::span<const Node> operands) {
  const bool is_until = node.text.ends_with('U');
  if (operands.size() != (is_until ? 2 : 1))
    node.place.fail(in_quotes(node.text) +
                    (is_until ? " takes two formulas" : " takes one formula"));
}

std::string_view whole_text(const Place& place) {
  return place.source->text().substr(place.begin, place.end - place.begin);
}

// In ProB's notation, with a number in place of each predicate.
class LtlWriter {
 public:
  std::vector<Place> predicates;

  std::string write(const Node& node) {
    if (node.is(Node::kPrefix, "!")) return "not " + write(node[0]);
    if (!is_temporal(node)) {
      const auto [entry, is_new] = numbers_.emplace(whole_text(node.place), predicates.size());
      if (is_new) predicates.push_back(node.place);
      return fmt::format("{{{}}}", entry->second);
    }
    const std::span<const Node> operands = operands_of(node, is_ltl_operator, "G, F, X and U");
    if (node.kind == Node::kCall) confirm_count(node, operands);
    std::vector<std::string> texts;
    for (const Node& operand : operands) texts.push_back(write(operand));
    if (node.kind == Node::kCall && texts.size() == 1)
      return fmt::format("{} {}", node.text, texts[0]);
    const char* sign = node.kind == Node::kCall ? " U " : node.kind == Node::kAnd ? " & " : " or ";
    return fmt::format("({})", fmt::join(texts, sign));
  }

 private:
  std::map<std::string_view, std::size_t> numbers_;
};

class TctlWriter {
 public:
  using Term = logic::Tctl::Term;

  explicit TctlWriter(const std::function<Cell(const Node&)>& constant) : constant_(constant) {}

  logic::Tctl made{.time_event = Store::kTimeEvent};

  u32 write(const Node& node) {
    const auto negate = [&](u32 operand) { return add({Term::kNot, {operand}, {}, node.place}); };
    if (node.is(Node::kPrefix, "!")) return negate(write(node[0]));
    if (!is_temporal(node)) return add({Term::kPredicate, {}, {}, node.place});
    std::span<const Node> operands =
        operands_of(node, is_tctl_operator, "AG, AF, AU, EG, EF and EU");
    Term term{Term::kAnd, {}, {}, node.place};
    if (node.kind == Node::kCall) {
      if (!operands.empty() && operands[0].kind == Node::kBinary &&
          operands[0][0].is(Node::kName, "time")) {
        term.bound = bound_of(operands[0]);
        operands = operands.subspan(1);
      }
      confirm_count(node, operands);
      term.kind =
          (node.text[0] == 'A') == (node.text[1] == 'G') ? Term::kSomeUntil : Term::kEveryUntil;
    }
    // "Or" and G are the duals of "and" and F.
    const bool is_dual = node.kind == Node::kOr || node.text.ends_with('G');
    for (const Node& operand : operands)
      term.operands.push_back(is_dual ? negate(write(operand)) : write(operand));
    const u32 number = add(std::move(term));
    return is_dual ? negate(number) : number;
  }

 private:
  u32 add(Term term) {
    made.terms.push_back(std::move(term));
    return static_cast<u32>(made.terms.size() - 1);
  }

  [[nodiscard]] logic::Tctl::Bound bound_of(const Node& node) const {
    using Bound = logic::Tctl::Bound;
    const Cell time = constant_(node[1]);
    if (node.text == "==") return {Bound::kExactly, time};
    if (node.text == "<" || node.text == "<=") return {Bound::kAtMost, time - (node.text == "<")};
    if (node.text == ">" || node.text == ">=") return {Bound::kAtLeast, time + (node.text == ">")};
    node.place.fail("a bound compares 'time' by <, <=, ==, >= or >");
  }

  const std::function<Cell(const Node&)>& constant_;
};

}  // namespace

bool is_temporal(const Node& formula) {
  return (formula.kind == Node::kCall &&
          (is_ltl_operator(formula.text) || is_tctl_operator(formula.text))) ||
         std::ranges::any_of(formula.items, is_temporal);
}

logic::Ltl translate_ltl(const Node& formula) {
  LtlWriter writer;
  const Source text("", "WEF => " + writer.write(formula));
  logic::Ltl ltl;
  try {
    ltl = logic::read_ltl({&text, 0, static_cast<u32>(text.text().size())}, false);
  } catch (const InputError& error) {
    formula.place.fail(error.what());
  }
  for (logic::Ltl::Atom& atom : ltl.atoms) {
    atom.place = writer.predicates[std::stoul(atom.text)];
    atom.text = whole_text(atom.place);
  }
  return ltl;
}

logic::Tctl translate_tctl(const Node& formula, const std::function<Cell(const Node&)>& constant) {
  TctlWriter writer(constant);
  writer.write(formula);
  return std::move(writer.made);
}

}  // namespace statewave::rebeca
