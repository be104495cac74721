#include "compiler/logic/tableau.hpp"

#include <algorithm>

namespace statewave::logic {

Tableau::Tableau(const Ltl& ltl, std::function<void(u64)> spend)
    : ltl_(ltl), spend_(std::move(spend)), mark_of_(ltl.terms.size()) {
  u32 untils = 0;
  for (u32 number = 0; number < ltl.terms.size(); ++number) {
    const Ltl::Term& term = ltl.terms[number];
    if (term.kind == Ltl::Term::kUntil) mark_of_[number] = u64{1} << untils++;
    if (term.kind == Ltl::Term::kYesterday) remembered_.push_back(term.left);
    if (term.kind == Ltl::Term::kSince) remembered_.push_back(2 * number);
  }
  number_of({2 * Ltl::negate(ltl.root)});
}

u32 Tableau::number_of(const Set& set) {
  const auto [entry, is_new] = numbers_.try_emplace(set, modes_.size());
  if (is_new) {
    spend_(sizeof(*entry) + 64 + set.size() * sizeof(u32));
    modes_.push_back(&entry->first);
  }
  return entry->second;
}

std::vector<Tableau::Step> Tableau::steps(u32 mode, u64 atoms) {
  Options options = expand_mode(mode, atoms, kStep);
  // What is remembered may speak of the future. It is guessed, and the run must bear that out.
  for (const Formula formula : remembered_) {
    const auto guess = [this](Formula guessed) {
      return conjoin(expand(guessed), {{{2 * guessed + 1}}});
    };
    const Options is_false = guess(Ltl::negate(formula));
    options = conjoin(options, disjoin(guess(formula), is_false));
  }
  std::vector<Step> found;
  for (const Option& option : options) found.push_back({number_of(option.next), option.postponed});
  spend_(found.size() * sizeof(Step));
  return found;
}

bool Tableau::can_end(u32 mode, u64 atoms) {
  return !expand_mode(mode, atoms, kEnd).empty();
}

bool Tableau::is_decided(u32 mode, u64 atoms) {
  return !expand_mode(mode, atoms, kUnknown).empty();
}

Tableau::Options Tableau::expand_mode(u32 mode, u64 atoms, Future future) {
  present_ = modes_[mode];
  atoms_ = atoms;
  future_ = future;
  expanded_.clear();
  Options options(1);
  for (const u32 member : *present_) {
    if (member % 2 == 0) options = conjoin(options, expand(member / 2));
  }
  return options;
}

const Tableau::Options& Tableau::expand(Formula formula) {
  const auto [entry, is_new] = expanded_.try_emplace(formula);
  if (is_new) entry->second = expand_anew(formula);
  return entry->second;
}

Tableau::Options Tableau::expand_anew(Formula formula) {
  const Ltl::Term& term = ltl_.terms[formula / 2];
  const u32 sign = formula % 2;
  const bool is_positive = sign == 0;
  switch (term.kind) {
    case Ltl::Term::kTrue:
      return Options(is_positive ? 1 : 0);
    case Ltl::Term::kAtom:
      if (future_ == kUnknown && ltl_.atoms[term.left].kind == Ltl::Atom::kTaken) return {};
      return Options((atoms_ >> term.left & 1) ^ sign);
    case Ltl::Term::kAnd:
      return is_positive ? conjoin(expand(term.left), expand(term.right))
                         : disjoin(expand(term.left ^ 1), expand(term.right ^ 1));
    case Ltl::Term::kNext:
      return later(term.left ^ sign, is_positive);
    case Ltl::Term::kYesterday:
      return earlier(term.left ^ sign, is_positive);
    default:
      return expand_until(formula);
  }
}

// "Since" is its mirror image.
Tableau::Options Tableau::expand_until(Formula formula) {
  const Ltl::Term& term = ltl_.terms[formula / 2];
  const bool is_positive = formula % 2 == 0;
  const Options again = term.kind == Ltl::Term::kSince
                            ? earlier(formula, is_positive)
                            : later(formula, is_positive, is_positive ? mark_of_[formula / 2] : 0);
  return is_positive ? disjoin(expand(term.right), conjoin(expand(term.left), again))
                     : conjoin(expand(term.right ^ 1), disjoin(expand(term.left ^ 1), again));
}

Tableau::Options Tableau::later(Formula formula, bool must_come, u64 postponed) const {
  if (future_ == kStep) return {{{2 * formula}, postponed}};
  return Options(future_ == kEnd && !must_come ? 1 : 0);
}

// The first state of a run remembers neither a formula nor its negation.
Tableau::Options Tableau::earlier(Formula formula, bool must_have_been) const {
  const Formula memory = must_have_been ? formula : Ltl::negate(formula);
  return Options(std::ranges::binary_search(*present_, 2 * memory + 1) == must_have_been ? 1 : 0);
}

Tableau::Options Tableau::conjoin(const Options& left, const Options& right) {
  Options options;
  for (const Option& first : left) {
    for (const Option& second : right) {
      Option both{{}, first.postponed | second.postponed};
      std::ranges::set_union(first.next, second.next, std::back_inserter(both.next));
      add_option(options, std::move(both));
    }
  }
  return options;
}

Tableau::Options Tableau::disjoin(Options left, const Options& right) {
  for (const Option& option : right) add_option(left, option);
  return left;
}

// An option that asks for more than another is of no use.
void Tableau::add_option(Options& options, Option option) {
  const auto covers = [](const Option& weaker, const Option& stronger) {
    return (weaker.postponed & ~stronger.postponed) == 0 &&
           std::ranges::includes(stronger.next, weaker.next);
  };
  spend_(0);
  if (std::ranges::any_of(options, [&](const Option& old) { return covers(old, option); })) return;
  std::erase_if(options, [&](const Option& old) { return covers(option, old); });
  options.push_back(std::move(option));
}

}  // namespace statewave::logic
