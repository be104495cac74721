#include "compiler/logic/mcl.hpp"

#include <algorithm>
#include <array>

#include "compiler/limits.hpp"
#include "compiler/logic/events.hpp"
#include "compiler/logic/mcl_tree.hpp"
#include "compiler/logic/mcl_words.hpp"
#include "compiler/syntax/nesting.hpp"
#include "compiler/syntax/regex.hpp"

namespace statewave::logic {
namespace {

class MclParser {
 public:
  explicit MclParser(std::vector<MclWord> words) : words_(std::move(words)) {}

  Mcl run() {
    connectives(kStates);
    if (peek().kind != Token::kEnd) peek().fail_expected("the end of the formula");
    return {std::move(actions_), translate(nodes_)};
  }

 private:
  enum Sort : bool { kStates, kActions };

  static constexpr std::array<std::string_view, 4> kConnectives{"equ", "implies", "or", "and"};

  [[nodiscard]] const MclWord& peek() const { return words_[at_]; }

  bool accept(std::string_view symbol) {
    if (!peek().is(symbol)) return false;
    ++at_;
    return true;
  }

  void expect(std::string_view symbol) {
    if (!accept(symbol)) peek().fail_expected(in_quotes(symbol));
  }

  // Up to the last word that was taken, unless a macro has put that elsewhere.
  [[nodiscard]] Place from(std::size_t first) const {
    Place place = words_[first].place;
    const Place& last = words_[at_ - 1].place;
    if (last.source == place.source) place.end = std::max(place.end, last.end);
    return place;
  }

  u32 make(MclNode::Kind kind, std::vector<u32> operands, std::size_t first, u32 number = 0) {
    u32 height = 0;
    for (const u32 operand : operands) height = std::max(height, heights_[operand]);
    if (height > limits::kFormulaHeight) refuse_nesting(from(first), limits::kFormulaHeight);
    heights_.push_back(height + (kind == MclNode::kNot ? 0 : 1));
    nodes_.push_back({kind, std::move(operands), from(first), number});
    return static_cast<u32>(nodes_.size() - 1);
  }

  u32 make_action(Action action, std::size_t first) {
    action.place = from(first);
    actions_.push_back(std::move(action));
    return make(MclNode::kAction, {}, first, static_cast<u32>(actions_.size() - 1));
  }

  [[nodiscard]] u32 action_of(u32 node) const {
    if (nodes_[node].kind != MclNode::kAction) {
      nodes_[node].place.fail("a connective takes formulas of one action, and this is a sequence");
    }
    return nodes_[node].number;
  }

  u32 negate(Sort sort, u32 operand, std::size_t first) {
    return sort == kStates ? make(MclNode::kNot, {operand}, first)
                           : make_action({Action::kNot, action_of(operand)}, first);
  }

  u32 connect(Sort sort, std::string_view word, u32 left, u32 right, std::size_t first) {
    if (word == "implies") left = negate(sort, left, first);
    if (sort == kStates) {
      return make(word == "equ" ? MclNode::kEqu : MclNode::kOr, {left, right}, first);
    }
    const Action::Kind kind = word == "equ"   ? Action::kEqu
                              : word == "and" ? Action::kAnd
                                              : Action::kOr;
    return make_action({kind, action_of(left), action_of(right)}, first);
  }

  u32 connectives(Sort sort, std::size_t level = 0) {
    if (level == kConnectives.size()) return prefixed(sort);
    const std::size_t first = at_;
    const std::string_view word = kConnectives[level];
    std::vector<u32> operands{connectives(sort, level + 1)};
    while (accept(word)) {
      const u32 right = connectives(sort, level + 1);
      if (sort == kStates && (word == "and" || word == "or")) {
        operands.push_back(right);
      } else {
        operands[0] = connect(sort, word, operands[0], right, first);
      }
    }
    if (operands.size() == 1) return operands[0];
    return make(word == "and" ? MclNode::kAnd : MclNode::kOr, std::move(operands), first);
  }

  u32 prefixed(Sort sort) {
    const std::size_t first = at_;
    const Nesting nesting(depth_, limits::kFormulaHeight, peek().place);
    u32 node = 0;
    if (accept("not")) {
      node = negate(sort, prefixed(sort), first);
    } else if (accept("(")) {
      node = sort == kStates ? connectives(sort) : regular();
      expect(")");
    } else if (const bool is_true = accept("true"); is_true || accept("false")) {
      node = sort == kStates ? make(MclNode::kTrue, {}, first) : make_action({}, first);
      if (!is_true) node = negate(sort, node, first);
    } else {
      node = sort == kStates ? state_operand() : action_operand();
    }
    return node;
  }

  u32 state_operand() {
    if (peek().is("<") || peek().is("[")) return modality();
    if (peek().is("mu") || peek().is("nu")) return fixed_point();
    const MclWord& name = peek();
    if (name.kind != Token::kIdentifier) name.fail_expected("a state formula");
    const auto bound = std::find_if(bound_.rbegin(), bound_.rend(), [&](const Variable& variable) {
      return variable.name == name.text;
    });
    if (bound == bound_.rend()) {
      name.place.fail(in_quotes(name.text) + " is no macro, and no 'mu' or 'nu' binds it");
    }
    const std::size_t first = at_++;
    const u32 node = make(MclNode::kVariable, {}, first, bound->number);
    return bound->is_least ? node : negate(kStates, node, first);
  }

  u32 modality() {
    const std::size_t first = at_;
    const bool is_box = words_[at_++].is("[");
    const auto dual = [&](u32 node) { return is_box ? negate(kStates, node, first) : node; };
    const u32 path = regular();
    expect(is_box ? "]" : ">");
    if (accept(is_box ? "-|" : "@")) return dual(make(MclNode::kLoop, {path}, first));
    return dual(make(MclNode::kDiamond, {path, dual(prefixed(kStates))}, first));
  }

  u32 fixed_point() {
    const std::size_t first = at_;
    const bool is_least = words_[at_++].is("mu");
    const auto dual = [&](u32 node) { return is_least ? node : negate(kStates, node, first); };
    if (peek().kind != Token::kIdentifier) peek().fail_expected("a variable");
    const auto number = static_cast<u32>(first);
    bound_.push_back({words_[at_++].text, number, is_least});
    expect(".");
    const u32 body = dual(prefixed(kStates));
    bound_.pop_back();
    return dual(make(MclNode::kMu, {body}, first, number));
  }

  u32 regular(bool is_choice = true) {
    const std::size_t first = at_;
    std::vector<u32> parts;
    do {
      parts.push_back(is_choice ? regular(false) : repeated());
    } while (accept(is_choice ? "|" : "."));
    if (parts.size() == 1) return parts[0];
    return make(is_choice ? MclNode::kChoice : MclNode::kSequence, std::move(parts), first);
  }

  u32 repeated() {
    const std::size_t first = at_;
    for (u32 node = connectives(kActions);;) {
      if (accept("*")) {
        node = make(MclNode::kStar, {node}, first);
      } else if (accept("+")) {
        node = make(MclNode::kPlus, {node}, first);
      } else if (accept("?")) {
        node = make(MclNode::kChoice, {make(MclNode::kSequence, {}, first), node}, first);
      } else {
        return node;
      }
    }
  }

  u32 action_operand() {
    const std::size_t first = at_;
    if (accept("nil")) return make(MclNode::kSequence, {}, first);
    if (accept("tau")) return make_action({.kind = Action::kLabel, .text = kHiddenName}, first);
    std::string label;
    std::string regex;
    bool is_regex = false;
    do {
      const MclWord& word = peek();
      if (word.kind != Token::kString && word.kind != Token::kCharacter) {
        word.fail_expected("an action such as \"label\", 'regular expression' or true");
      }
      is_regex |= word.kind == Token::kCharacter;
      add_text(words_[at_++], label, regex);
    } while (accept("#"));
    if (!is_regex) return make_action({.kind = Action::kLabel, .text = label}, first);
    return make_action({.kind = Action::kRegex,
                        .text = regex,
                        .regex = std::bind_front(&Regex::matches_whole, Regex(regex, from(first)))},
                       first);
  }

  static void add_text(const MclWord& word, std::string& label, std::string& regex) {
    const bool is_exact = word.kind == Token::kString;
    const std::string_view escaped = is_exact ? "\"\\" : "'";
    for (std::size_t i = 0; i < word.text.size(); ++i) {
      if (word.text[i] == '\\' && escaped.find(word.text[i + 1]) != std::string_view::npos) {
        ++i;
      } else if (word.text[i] == '\\' && !is_exact) {
        regex += word.text[i++];
      }
      if (is_exact && std::string_view("\\.*[^$").find(word.text[i]) != std::string_view::npos) {
        regex += '\\';
      }
      label += word.text[i];
      regex += word.text[i];
    }
  }

  struct Variable {
    std::string_view name;
    u32 number;
    bool is_least;
  };

  std::vector<MclWord> words_;
  std::size_t at_ = 0;
  u32 depth_ = 0;
  std::vector<Variable> bound_;
  std::vector<MclNode> nodes_;
  std::vector<u32> heights_;
  std::vector<Action> actions_;
};

}  // namespace

bool Action::matches(const std::string& label, bool is_hidden) const {
  return kind == kRegex ? regex(label) : label == text || (is_hidden && text == kHiddenName);
}

std::vector<bool> Mcl::evaluate(const std::function<bool(const Action&)>& atom) const {
  std::vector<bool> values(actions.size(), true);
  for (std::size_t i = 0; i < actions.size(); ++i) {
    const Action& action = actions[i];
    const bool left = values[action.left];
    const bool right = values[action.right];
    if (action.is_atom()) values[i] = atom(action);
    if (action.kind == Action::kNot) values[i] = !left;
    if (action.kind == Action::kAnd) values[i] = left && right;
    if (action.kind == Action::kOr) values[i] = left || right;
    if (action.kind == Action::kEqu) values[i] = left == right;
  }
  return values;
}

Mcl read_mcl(std::deque<Source>& sources, ReadContext& context) {
  return MclParser(read_mcl_words(sources, context)).run();
}

}  // namespace statewave::logic
