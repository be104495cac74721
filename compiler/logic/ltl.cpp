#include "compiler/logic/ltl.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

#include "compiler/limits.hpp"
#include "compiler/logic/events.hpp"
#include "compiler/syntax/lexer.hpp"

namespace statewave::logic {
namespace {

// The usual spelling of each word, and its others. "?" is what ProB has and we do not.
constexpr std::array<std::array<std::string_view, 4>, 38> kLtlWords{{
    {"true"},
    {"false"},
    {"deadlock"},
    {"sink"},
    {"goal"},
    {"deterministic"},
    {"controller"},
    {"e", "enabled"},
    {"WF", "wf"},
    {"SF", "sf"},
    {"WEF"},
    {"("},
    {")"},
    {"["},
    {"{"},
    {"=>", "⇒", "implies", "->"},
    {"<=>", "⇔", "equivalent", "<->"},
    {"&", "∧", "and", "&&"},
    {"or", "∨", "||"},
    {"not", "¬"},
    {"U", "until", "stronguntil"},
    {"W", "weakuntil"},
    {"R", "release"},
    {"S", "since"},
    {"T", "trigger"},
    {"G", "globally", "always", "□"},
    {"F", "eventually", "finally", "<>"},
    {"F", "⋄"},
    {"X", "next"},
    {"H", "historically"},
    {"O", "once"},
    {"Y", "yesterday"},
    {"?", "SEF", "current", "error"},
    {"?", "Av", "available", "det_output"},
    {"?", "changed", "unchanged", "UNCHANGED"},
    {"?", "increasing", "decreasing"},
    {"?", "BA", "before_after"},
    {"?", "#", "!"},
}};

class LtlParser {
 public:
  LtlParser(const Place& text, bool is_in_string)
      : source_(*text.source),
        text_(source_.text().substr(0, text.end)),
        is_in_string_(is_in_string),
        end_(text.begin) {
    scan();
  }

  Ltl run() {
    result_.is_fair = accept("WEF");
    if (result_.is_fair && !accept("=>") && !accept("&")) fail_expected("'=>'");
    result_.root = formula();
    if (begin_ != text_.size()) fail_expected("the end of the formula");
    return std::move(result_);
  }

 private:
  using Formula = Ltl::Formula;
  using Term = Ltl::Term;
  using Atom = Ltl::Atom;

  static constexpr Formula kYes = Ltl::kAlwaysTrue;
  static constexpr Formula no(Formula formula) { return Ltl::negate(formula); }

  // Words need no blanks between them, as in "GF", so the longest is taken.
  void scan() {
    begin_ = end_ = std::min(text_.find_first_not_of(" \t\n\f\v", end_), text_.size());
    word_ = {};
    for (const auto& spellings : kLtlWords) {
      for (const std::string_view spelling : spellings) {
        if (spelling.size() <= end_ - begin_ || !text_.substr(begin_).starts_with(spelling))
          continue;
        word_ = spellings[0];
        end_ = begin_ + spelling.size();
      }
    }
  }

  bool accept(std::string_view word) {
    if (word_ != word) return false;
    scan();
    return true;
  }

  [[noreturn]] void fail_expected(std::string_view what) const {
    const std::string_view rest = text_.substr(begin_);
    source_.fail(
        begin_,
        fmt::format("expected {}, found {}", what,
                    rest.empty() ? "the end of the formula"
                                 : in_quotes(rest.substr(0, rest.find_first_of(" \n(", 1)))));
  }

  [[noreturn]] void fail_limit(std::string_view what, u32 most) const {
    source_.fail(begin_, fmt::format("the formula has more than {} {}", most, what));
  }

  Formula make(Term::Kind kind, Formula left, Formula right = kYes) {
    const Term term{kind, left, right};
    const auto [entry, is_new] = numbers_.try_emplace(term, result_.terms.size());
    if (!is_new) return 2 * entry->second;
    heights_.push_back(kind == Term::kAtom ? 0
                                           : 1 + std::max(heights_[left / 2], heights_[right / 2]));
    if (heights_.back() > limits::kFormulaHeight) fail_limit("levels", limits::kFormulaHeight);
    if (kind == Term::kUntil && ++untils_ > limits::kPropertyParts) {
      fail_limit("uses of G, F, U, W and R", limits::kPropertyParts);
    }
    result_.terms.push_back(term);
    return 2 * entry->second;
  }

  Formula both(Formula left, Formula right) {
    if (left == kYes || right == kYes) return left == kYes ? right : left;
    return make(Term::kAnd, left, right);
  }
  Formula either(Formula left, Formula right) { return no(both(no(left), no(right))); }
  Formula finally(Formula formula) { return make(Term::kUntil, kYes, formula); }
  Formula globally(Formula formula) { return no(finally(no(formula))); }

  Formula atom(Atom made) {
    const auto known = std::ranges::find_if(result_.atoms, [&](const Atom& other) {
      return other.kind == made.kind && other.text == made.text;
    });
    const auto number = static_cast<u32>(known - result_.atoms.begin());
    if (number == limits::kPropertyParts) fail_limit("predicates and actions", number);
    if (known == result_.atoms.end()) result_.atoms.push_back(std::move(made));
    return make(Term::kAtom, number);
  }

  // An assumption of fairness reaches over all that follows it. Other implications group to the
  // left.
  Formula formula() {
    const u32 before = plain_operands_;
    const Formula left = junction();
    if (plain_operands_ == before && accept("=>")) return either(no(left), equivalence(junction()));
    return equivalence(left);
  }

  Formula equivalence(Formula first) {
    const Formula left = implication(first);
    if (!accept("<=>")) return left;
    const Formula right = implication(junction());
    const Formula neither = both(no(left), no(right));
    return either(both(left, right), neither);
  }

  Formula implication(Formula left) {
    while (accept("=>")) left = either(no(left), junction());
    return left;
  }

  Formula junction() {
    for (Formula left = binary();;) {
      if (accept("&")) {
        left = both(left, binary());
      } else if (accept("or")) {
        left = either(left, binary());
      } else {
        return left;
      }
    }
  }

  [[nodiscard]] bool at_letter(std::string_view letters) const {
    return word_.size() == 1 && letters.find(word_[0]) != std::string_view::npos;
  }

  Formula binary() {
    Formula left = unary();
    while (at_letter("UWRST")) {
      const char letter = word_[0];
      scan();
      const Formula right = unary();
      const Term::Kind kind = letter == 'S' || letter == 'T' ? Term::kSince : Term::kUntil;
      if (letter == 'U' || letter == 'S') {
        left = make(kind, left, right);
      } else {
        left = no(letter == 'W' ? make(kind, no(right), both(no(left), no(right)))
                                : make(kind, no(left), no(right)));
      }
    }
    return left;
  }

  Formula unary() {
    if (++depth_ > limits::kNesting)
      fail_limit("levels of brackets and prefixes", limits::kNesting);
    Formula result = kYes;
    if (accept("not")) {
      result = no(unary());
    } else if (at_letter("GFXHOY")) {
      const char letter = word_[0];
      scan();
      result = temporal(letter, unary());
    } else if (accept("(")) {
      result = formula();
      if (!accept(")")) fail_expected("')'");
    } else if (word_ == "WF" || word_ == "SF") {
      result = fairness();
    } else {
      ++plain_operands_;
      result = operand();
    }
    --depth_;
    return result;
  }

  Formula temporal(char letter, Formula operand) {
    if (letter == 'G') return globally(operand);
    if (letter == 'F') return finally(operand);
    if (letter == 'H') return no(make(Term::kSince, kYes, no(operand)));
    if (letter == 'O') return make(Term::kSince, kYes, operand);
    return make(letter == 'X' ? Term::kNext : Term::kYesterday, operand);
  }

  Formula fairness() {
    const bool is_weak = word_ == "WF";
    scan();
    Atom action = enclosed(Atom::kEnabled, "(", ")")[0];
    const Formula enabled = atom(action);
    action.kind = Atom::kTaken;
    const Formula taken = atom(action);
    if (is_weak) return globally(finally(either(no(enabled), taken)));
    const Formula often_enabled = globally(finally(enabled));
    return either(no(often_enabled), globally(finally(taken)));
  }

  Formula operand() {
    const Place place{&source_, static_cast<u32>(begin_), static_cast<u32>(end_)};
    if (accept("true")) return kYes;
    if (accept("false")) return no(kYes);
    if (accept("sink")) return atom({Atom::kSink, "", place});
    if (accept("goal")) return atom({Atom::kPredicate, "GOAL", place});
    if (accept("e")) return atom(enclosed(Atom::kEnabled, "(", ")")[0]);
    if (word_ == "[") return atom(enclosed(Atom::kTaken, "[", "]")[0]);
    if (word_ == "{") return atom(enclosed(Atom::kPredicate, "{", "}")[0]);
    if (accept("deadlock"))
      return word_ == "(" ? count_enabled().first : atom({Atom::kDeadlock, "", place});
    if (accept("deterministic")) return count_enabled().second;
    if (accept("controller")) {
      const auto [none, at_most_one] = count_enabled();
      return both(no(none), at_most_one);
    }
    if (word_ == "WEF") place.fail("WEF can stand only at the start of a formula");
    if (word_ == "?") place.fail(in_quotes(place.text()) + " is not supported in LTL formulas");
    fail_expected("a formula such as {predicate}, [operation] or e(operation)");
  }

  // That none of a list of operations is enabled, and that at most one is.
  std::pair<Formula, Formula> count_enabled() {
    Formula none = kYes;
    Formula at_most_one = kYes;
    for (const Atom& action : enclosed(Atom::kEnabled, "(", ",)")) {
      const Formula enabled = atom(action);
      at_most_one = both(at_most_one, either(none, no(enabled)));
      none = both(none, no(enabled));
    }
    return {none, at_most_one};
  }

  // The texts from here to the last of `ends`. Any other of those parts them.
  std::vector<Atom> enclosed(Atom::Kind kind, std::string_view open, std::string_view ends) {
    if (word_ != open) fail_expected(in_quotes(open));
    std::vector<Atom> atoms;
    for (bool more = true; more; more = text_[end_++] != ends.back()) {
      const std::size_t first = end_;
      const std::string text = take_text(ends);
      if (end_ == text_.size() || ends.find(text_[end_]) == std::string_view::npos) {
        source_.fail(begin_, "this bracket is never closed");
      }
      if (trim(text).empty()) source_.fail(begin_, "these brackets must hold something");
      atoms.push_back({kind,
                       std::string(trim(text)),
                       {&source_, static_cast<u32>(first), static_cast<u32>(end_)}});
    }
    scan();
    return atoms;
  }

  std::string take_text(std::string_view ends) {
    std::string plain;
    std::vector<std::size_t> offsets;
    for (std::size_t i = end_; i < text_.size(); ++i) {
      offsets.push_back(i);
      if (is_in_string_ && text_.substr(i).starts_with("\\\"")) ++i;
      plain += text_[i] == '\n' ? ' ' : text_[i];
      if (ends.find(text_[i]) != std::string_view::npos &&
          length_before(plain, ends) < plain.size())
        break;
    }
    offsets.push_back(text_.size());
    plain.resize(length_before(plain, ends));
    end_ = offsets[plain.size()];
    return plain;
  }

  const Source& source_;
  std::string_view text_;  // It ends where the formula does.
  bool is_in_string_;
  std::size_t begin_ = 0;  // Of the next word.
  std::size_t end_;
  std::string_view word_;
  Ltl result_;
  std::map<Term, u32> numbers_;
  std::vector<u32> heights_{0};
  u32 untils_ = 0;
  u32 depth_ = 0;
  u32 plain_operands_ = 0;  // Those that are no assumptions of fairness.
};

}  // namespace

Ltl read_ltl(const Place& text, bool is_in_string) {
  if (text.end - text.begin > limits::kLtlBytes) {
    text.fail(fmt::format("the formula is longer than {} bytes", limits::kLtlBytes));
  }
  return LtlParser(text, is_in_string).run();
}

}  // namespace statewave::logic
