// Compiles a process to slots, and actions on them.
//
// The tree of parallel, hiding and renaming operators at the top becomes actions that join those of
// its leaves. A leaf is an automaton in one slot. It may be listed only in part: a state at its
// edge has a marker, and the leaf is listed further once a search has come there. A large parallel
// composition within a leaf is a hole in the leaf's terms, and gets slots of its own, which hold
// their first values while it does not run.
#pragma once

#include <memory>
#include <unordered_set>

#include "compiler/network/network.hpp"
#include "compiler/process/exchange.hpp"

namespace statewave::process {

struct Use {
  Op op = Op::kMove;
  u32 slot = 0;
  std::shared_ptr<const Table> table;
};

using Uses = std::vector<Use>;

inline Use make_use(Op op, u32 slot, Table rows) {
  return {op, slot, std::make_shared<const Table>(std::move(rows))};
}

struct Action {
  Event event = kTau;
  Event cause = kTau;
  Uses uses;
};

struct Marker {
  Term state = 0;
  Uses uses;
};

struct Part {
  std::vector<Action> actions;
  std::vector<Marker> markers;
  std::optional<Uses> done;  // What holds after its tick, if it has one.
};

class Assembly {
 public:
  static constexpr u64 kFirstBudget = 200'000;  // Steps of one leaf.

  explicit Assembly(std::shared_ptr<Terms> terms) : terms_(std::move(terms)) {
    if (terms_->rendezvous() != nullptr) exchange_ = std::make_unique<Exchange>(*terms_);
  }

  // Starts anew. Every slot begins at zero. Each leaf lists the states that were reached, and about
  // `budget` more steps after them. Throws InputError if one of those states has an error.
  Part build(Term process, const std::unordered_set<Term>& reached, u64 budget);

  std::vector<Slot>& slots() { return slots_; }
  [[nodiscard]] const std::vector<Subsystem>& subsystems() const { return subsystems_; }

  // The steps of the largest leaf.
  [[nodiscard]] u64 largest() const { return largest_; }

 private:
  class Leaf;

  Part build_once(Term process);
  Part part(Term term);
  bool is_network(Term term);
  Part leaf(Term term);
  std::optional<Part> compose(const Meeting& meeting, Part left, Part right);
  void add_ending(Part& whole, Uses done);
  bool is_worth_slots(Term composition);
  double estimate(Term term);
  double probe(Term term);

  // For a Rendezvous.
  Part build_in_passes(Term process);
  u64 scout(u64 allowance);
  bool is_bulky(Term term);
  void close(Part& whole);
  bool generate(Event open, Term request);
  std::optional<Event> joint_event(Event left, Event right);

  std::shared_ptr<Terms> terms_;
  std::unordered_set<Term> listed_;  // The states of leaves whose steps are in the tables.
  std::unordered_map<Term, double> estimates_;
  std::unique_ptr<Exchange> exchange_;
  std::unordered_set<Term> unscouted_;  // New states that only their leaf can list.
  std::unordered_set<Event> generated_;
  std::unordered_set<u32> needed_gates_;  // On these, a search has met an offer with no partner.

  // Of one call of `build`.
  std::vector<Slot> slots_;
  std::vector<Subsystem> subsystems_;
  const std::unordered_set<Term>* reached_ = nullptr;
  u64 budget_ = 0;
  u64 spent_ = 0;
  u64 largest_ = 0;
  u32 holes_ = 0;
};

}  // namespace statewave::process
