#include "compiler/compositional/stuttering.hpp"

#include <algorithm>
#include <array>

#include "compiler/syntax/stack.hpp"

namespace statewave::compositional {
namespace {

using logic::Equation;
using logic::Ltl;

// An equation is *kept* if equivalent states agree on it. A connective of kept equations is, and so
// is X = F and [A] X where A has the hidden step: F then holds after every hidden step too, so it
// may look one step ahead. Its conjuncts may be [B] K, for a kept K and a B without the hidden
// step, and <A> true. The same goes for the dual. All are assumed to be kept until they are found
// not to be, which is an induction over the approximants of the fixed points.
class KeptEquations {
 public:
  KeptEquations(const logic::Equations& equations, const std::vector<bool>& has_hidden)
      : all_(equations.all), has_hidden_(has_hidden), is_kept_(all_.size(), true) {}

  bool decide(u32 root) {
    for (bool has_changed = true; has_changed && is_kept_[root];) {
      if (work_ > kMostWork) return false;
      has_changed = drop_others(false);
      has_changed |= drop_others(true);
    }
    return is_kept_[root];
  }

 private:
  enum Reading : u8 { kNeither, kLooksAhead, kRecurs };

  // The fixed points come second, when it is known which of their parts are kept on their own.
  bool drop_others(bool among_fixed_points) {
    bool has_changed = false;
    for (own_ = 0; own_ < all_.size(); ++own_, ++work_) {
      if ((all_[own_].sign != Equation::kPlain) != among_fixed_points) continue;
      if (!is_kept_[own_] || has_kept_form()) continue;
      is_kept_[own_] = false;
      has_changed = true;
    }
    return has_changed;
  }

  bool has_kept_form() {
    const Equation& equation = all_[own_];
    if (equation.is_constant()) return true;
    if (equation.is_modal()) return false;
    if (is_kept_[equation.left] && is_kept_[equation.right]) return true;
    if (equation.sign == Equation::kPlain) return false;
    return std::ranges::any_of(std::array{true, false}, [this](bool is_universal) {
      is_universal_ = is_universal;
      return recurs(own_);
    });
  }

  // Only the operators of the fixed point itself are looked into.
  [[nodiscard]] bool is_inner_connective(u32 number) const {
    const Equation& equation = all_[number];
    return (equation.kind == Equation::kAnd || equation.kind == Equation::kOr) &&
           (number == own_ || equation.sign == Equation::kPlain) && !stack_is_low();
  }

  // A kept operand decides the same in all states of a class, and so any connective may add one.
  bool recurs(u32 number) {
    const Equation& equation = all_[number];
    if (is_inner_connective(number) &&
        (equation.left == equation.right || is_kept_[equation.left] != is_kept_[equation.right]))
      return recurs(is_kept_[equation.left] ? equation.right : equation.left);
    return read(number, true) == kRecurs;
  }

  Reading read(u32 number, bool is_first = false) {
    const Equation& equation = all_[number];
    if (!is_first && is_kept_[number]) return kLooksAhead;
    if (++work_ > kMostWork) return kNeither;
    if (equation.is_modal()) return read_modality(equation);
    const bool is_naming = equation.left == equation.right;
    if (!is_inner_connective(number) || (!is_naming && equation.needs_one(is_universal_)))
      return kNeither;
    const Reading left = read(equation.left);
    if (left == kNeither || is_naming) return left;
    const Reading right = read(equation.right);
    return right == kNeither ? kNeither : std::max(left, right);
  }

  [[nodiscard]] Reading read_modality(const Equation& equation) const {
    const bool has_hidden = has_hidden_[equation.action];
    if (equation.needs_one(is_universal_)) {
      const Equation::Kind trivial = is_universal_ ? Equation::kTrue : Equation::kFalse;
      return has_hidden && all_[equation.left].kind == trivial ? kLooksAhead : kNeither;
    }
    if (has_hidden) return equation.left == own_ ? kRecurs : kNeither;
    return is_kept_[equation.left] ? kLooksAhead : kNeither;
  }

  static constexpr u64 kMostWork = 100'000'000;  // Shared operands can make a reading exponential.

  const std::vector<Equation>& all_;
  const std::vector<bool>& has_hidden_;
  std::vector<bool> is_kept_;
  u32 own_ = 0;
  bool is_universal_ = true;
  u64 work_ = 0;
};

// What is known of a formula when hidden steps are put into a run, or taken out.
struct AtHiddenSteps {
  bool is_kept = false;  // It keeps its value at all other places. The rest needs this.
  bool is_true = false;
  bool is_false = false;
  bool is_as_next = false;
};

AtHiddenSteps judge_term(const Ltl& ltl, const Ltl::Term& term,
                         const std::vector<AtHiddenSteps>& earlier) {
  if (term.kind == Ltl::Term::kTrue) return {true, true, false, true};
  if (term.kind == Ltl::Term::kAtom)
    return {ltl.atoms[term.left].kind != Ltl::Atom::kEnabled, false, true};
  if (term.kind != Ltl::Term::kAnd && term.kind != Ltl::Term::kUntil) return {};
  const auto operand = [&](Ltl::Formula formula) {
    AtHiddenSteps known = earlier[formula / 2];
    if (formula % 2 == 1) std::swap(known.is_true, known.is_false);
    return known;
  };
  const AtHiddenSteps left = operand(term.left);
  const AtHiddenSteps right = operand(term.right);
  if (!left.is_kept || !right.is_kept) return {};
  if (term.kind == Ltl::Term::kAnd) {
    return {true, left.is_true && right.is_true, left.is_false || right.is_false,
            left.is_as_next && right.is_as_next};
  }
  const bool passes =
      left.is_true ? right.is_false || right.is_as_next : left.is_as_next && right.is_as_next;
  return {.is_kept = passes, .is_as_next = passes};
}

}  // namespace

bool ignores_stuttering(const logic::Equations& equations, const std::vector<bool>& has_hidden) {
  return KeptEquations(equations, has_hidden).decide(equations.root);
}

bool ignores_stuttering(const Ltl& ltl) {
  std::vector<AtHiddenSteps> terms;
  terms.reserve(ltl.terms.size());
  for (const Ltl::Term& term : ltl.terms) terms.push_back(judge_term(ltl, term, terms));
  return terms[ltl.root / 2].is_kept && terms[ltl.root / 2].is_as_next;
}

}  // namespace statewave::compositional
