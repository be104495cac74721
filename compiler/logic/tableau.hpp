// An automaton for the runs that break an LTL formula, made as far as it is asked for.
//
// A mode is the set of formulas that the rest of the run must satisfy, with what the past operators
// remember. Each step is worked out for one letter, whose atoms are all known, so only temporal
// operators make it branch. Acceptance is on steps: none may postpone an "until" for ever.
#pragma once

#include <functional>
#include <map>

#include "compiler/logic/ltl.hpp"

namespace statewave::logic {

class Tableau {
 public:
  static constexpr u32 kStart = 0;

  struct Step {
    u32 mode = 0;
    u64 postponed = 0;  // A bit for each "until".

    bool operator==(const Step&) const = default;
  };

  // `spend` is told of the bytes that are taken. It may throw, also to stop long work.
  Tableau(const Ltl& ltl, std::function<void(u64)> spend);

  // `atoms` has a bit for each that is true.
  std::vector<Step> steps(u32 mode, u64 atoms);

  // Whether the formula is broken if the run ends in a state with these atoms.
  bool can_end(u32 mode, u64 atoms);

  // Whether it is broken however the run goes on from there.
  bool is_decided(u32 mode, u64 atoms);

 private:
  using Formula = Ltl::Formula;
  using Set = std::vector<u32>;  // Sorted. Twice a formula, and one more for a memory of it.

  struct Option {
    Set next;
    u64 postponed = 0;
  };
  using Options = std::vector<Option>;

  enum Future : u8 { kStep, kEnd, kUnknown };

  Options expand_mode(u32 mode, u64 atoms, Future future);
  const Options& expand(Formula formula);
  Options expand_anew(Formula formula);
  Options expand_until(Formula formula);
  [[nodiscard]] Options later(Formula formula, bool must_come, u64 postponed = 0) const;
  [[nodiscard]] Options earlier(Formula formula, bool must_have_been) const;
  Options conjoin(const Options& left, const Options& right);
  Options disjoin(Options left, const Options& right);
  void add_option(Options& options, Option option);
  u32 number_of(const Set& set);

  const Ltl& ltl_;
  std::function<void(u64)> spend_;
  std::vector<u64> mark_of_;  // By term.
  std::vector<Formula> remembered_;
  std::map<Set, u32> numbers_;
  std::vector<const Set*> modes_;

  // Of the step that is being worked out.
  const Set* present_ = nullptr;
  u64 atoms_ = 0;
  Future future_ = kStep;
  std::map<Formula, Options> expanded_;
};

}  // namespace statewave::logic
