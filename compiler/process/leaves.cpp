// The leaves of an assembly.
#include <algorithm>
#include <set>
#include <utility>

#include "compiler/network/bisimulation.hpp"
#include "compiler/process/parts.hpp"

namespace statewave::process {
namespace {

constexpr double kBulk = 2048;  // States that a composition must seem to have to become a hole.
constexpr u64 kProbedStates = 64;
constexpr u64 kStatesOfInput = 8;  // A guess at what follows a step with an open offer.
constexpr u32 kMostHoles = 64;
constexpr u64 kLeavesAtFullBudget = 16;
constexpr std::size_t kEventsShown = 4;

// The operators through which a hole's steps pass one by one.
bool passes_holes(const Node& node) {
  return (node.kind >= Kind::kSequence && node.kind <= Kind::kRename) ||
         (node.kind == Kind::kInterrupt && node.data == kNoSet);
}

}  // namespace

class Assembly::Leaf {
 public:
  Leaf(Assembly& owner, Term initial)
      : owner_(owner),
        terms_(*owner.terms_),
        slot_(static_cast<u32>(owner.slots_.size())),
        is_whole_(terms_[initial].kind == Kind::kParallel) {
    owner.slots_.push_back({name_for(initial)});
    number_of(carve(initial), true);
  }

  Part build() {
    const u64 budget =
        owner_.budget_ / (owner_.spent_ > kLeavesAtFullBudget * owner_.budget_ ? 100 : 1);
    for (u32 state = 0; state < states_.size(); ++state) {
      const bool is_needed = owner_.reached_->contains(states_[state]);
      const bool is_old = owner_.listed_.contains(states_[state]);
      const bool is_wanted = is_needed || is_old || (is_new_[state] && spent_ < budget);
      if (!is_wanted || !expand(state, is_needed, !is_old))
        part_.markers.push_back({states_[state], {at(state)}});
      add_markers_of_holes(state);
    }
    owner_.spent_ += spent_;
    owner_.largest_ = std::max<u64>(owner_.largest_, edges_.size());
    if (holes_.empty() && part_.markers.empty()) merge_equal_states();
    add_actions();
    describe_slot();
    if (const auto done = std::ranges::find(states_, Terms::kDone); done != states_.end()) {
      part_.done = {at(static_cast<u32>(done - states_.begin()))};
    }
    return std::move(part_);
  }

 private:
  struct Hole {
    std::map<Event, std::vector<Action>> actions;
    std::vector<Marker> markers;
    u32 first_slot = 0;
    u32 end_slot = 0;
  };

  // The edges that differ only in their rows make one action, or one for each of a hole's.
  struct Effect {
    Event event = kTau;
    Event cause = kTau;
    Term hole = 0;
    Event inside = kTau;
    u32 ended = 0;  // The list of the holes that stop running.

    auto operator<=>(const Effect&) const = default;
  };

  struct Edge {
    Row row;
    Effect effect;
  };

  [[nodiscard]] Use at(u32 state) const { return make_use(Op::kPresent, slot_, {{state, state}}); }

  // In a Rendezvous, that of its process without the gates and values.
  std::string name_for(Term initial) {
    if (terms_.rendezvous() == nullptr) return terms_.show(initial);
    const std::string name = terms_.language().name_of(initial);
    return name.empty() ? "behaviour" : name.substr(0, name.find(' '));
  }

  u32 number_of(Term term, bool is_new) {
    const auto [entry, is_first] = numbers_.try_emplace(term, states_.size());
    if (is_first) {
      states_.push_back(term);
      is_new_.push_back(false);
    }
    if (is_new) is_new_[entry->second] = true;
    return entry->second;
  }

  // Calls `see` with each operand that runs and is no operator that passes holes, and puts what
  // that gives in its place.
  template <class See>
  Term rewrite(Term term, const See& see) {
    terms_.language().poll();
    const Node node = terms_[term];
    if (node.kind == Kind::kChoice) {
      const Tuples::Tuple before = terms_.list(node.data);
      std::vector<Term> operands(before.begin(), before.end());
      for (Term& operand : operands) operand = rewrite(operand, see);
      return std::ranges::equal(operands, before) ? term : terms_.choice(operands);
    }
    if (!passes_holes(node) || plain_.contains(term)) return see(term);
    const Term left = rewrite(node.left, see);
    const Term right = node.kind == Kind::kInterrupt ? rewrite(node.right, see) : node.right;
    const auto is_plain = [this](Term part) {
      return terms_[part].kind < Kind::kHole || plain_.contains(part);
    };
    if (is_plain(left) && (node.kind != Kind::kInterrupt || is_plain(right))) plain_.insert(term);
    return terms_.make(node.kind, node.data, left, right);
  }

  std::vector<Term> holes_in(Term term) {
    std::vector<Term> found;
    if (!terms_[term].has_hole) return found;
    rewrite(term, [&](Term part) {
      if (terms_[part].kind == Kind::kHole) found.push_back(terms_[part].right);
      return part;
    });
    return found;
  }

  // Turns the large compositions into holes.
  Term carve(Term term) {
    if (is_whole_) return term;
    std::vector<Term> busy = holes_in(term);
    return rewrite(term, [&](Term part) {
      if (terms_[part].kind != Kind::kParallel || std::ranges::count(busy, part) != 0 ||
          !(holes_.contains(part) || add_hole(part))) {
        return part;
      }
      busy.push_back(part);
      return terms_.make(Kind::kHole, 0, 0, part);
    });
  }

  bool add_hole(Term term) {
    if (owner_.holes_ == kMostHoles || !owner_.is_worth_slots(term)) return false;
    ++owner_.holes_;
    Hole& hole = holes_[term];
    hole.first_slot = static_cast<u32>(owner_.slots_.size());
    Part inner = owner_.part(term);
    hole.end_slot = static_cast<u32>(owner_.slots_.size());
    hole.markers = std::move(inner.markers);
    for (Action& action : inner.actions) hole.actions[action.event].push_back(std::move(action));
    std::vector<Event>& events = events_of_holes_[term];
    for (const auto& [event, actions] : hole.actions) events.push_back(event);
    // A component that does not run waits for nothing.
    for (u32 slot = hole.first_slot; slot < hole.end_slot; ++slot) {
      auto& pending = owner_.slots_[slot].pending;
      if (pending)
        pending = [inner = pending](u32 value) { return value == 0 ? "" : inner(value); };
    }
    return true;
  }

  // False if the state has an error, which matters only once a search has reached it.
  bool expand(u32 state, bool is_needed, bool is_new) {
    const Term term = states_[state];
    const std::unique_ptr<Exchange>& exchange = owner_.exchange_;
    const auto work = [&] { return exchange ? exchange->work() : 0; };
    const u64 start = work();
    Steps steps;
    try {
      terms_.set_holes(events_of_holes_);
      steps = exchange ? exchange->instantiate(term, is_new) : terms_.steps(term);
    } catch (const InputError&) {
      if (is_needed) throw;
      spent_ += work() - start;
      return false;
    }
    owner_.listed_.insert(term);
    if (is_new) spent_ += steps.size() + work() - start;
    const std::vector<Term> holes = holes_in(term);
    for (const Step& step : steps) {
      std::vector<Term> ended = holes;
      for (const Term hole : holes_in(step.target)) std::erase(ended, hole);
      const u32 target =
          number_of(carve(step.target), is_new || owner_.unscouted_.contains(step.target));
      edges_.push_back({{state, target},
                        {step.event, step.cause, step.hole, step.inside, terms_.add_list(ended)}});
    }
    return true;
  }

  void add_markers_of_holes(u32 state) {
    for (const Term hole : holes_in(states_[state])) {
      for (const Marker& marker : holes_[hole].markers) {
        part_.markers.emplace_back(marker).uses.push_back(at(state));
      }
    }
  }

  // The end of a process is told from a deadlock by a loop that no other state has.
  void merge_equal_states() {
    Graph graph;
    for (auto edge = edges_.begin(); graph.states() < states_.size(); graph.end_state()) {
      if (states_[graph.states()] == Terms::kDone)
        graph.edges.push_back({1U << 31, graph.states()});
      for (; edge != edges_.end() && edge->row.from == graph.states(); ++edge) {
        graph.edges.push_back({edge->effect.event, edge->row.to});
      }
    }
    const std::vector<u32> class_of =
        minimise(graph, Equivalence::kStrong, kTau, [this] { terms_.language().poll(); }).class_of;
    for (const auto before = std::exchange(states_, {}); const Term term : before) {
      if (class_of[numbers_[term]] == states_.size()) states_.push_back(term);
    }
    for (Edge& edge : edges_) edge.row = {class_of[edge.row.from], class_of[edge.row.to]};
    const auto key = [](const Edge& edge) { return std::pair(edge.row, edge.effect.event); };
    std::ranges::sort(edges_, {},
                      [](const Edge& edge) { return std::pair(edge.row, edge.effect); });
    edges_.erase(std::ranges::unique(edges_, {}, key).begin(), edges_.end());
  }

  void add_actions() {
    std::map<Effect, Table> tables;
    for (const Edge& edge : edges_) tables[edge.effect].push_back(edge.row);
    for (auto& [effect, rows] : tables) {
      const Use own = make_use(Op::kMove, slot_, std::move(rows));
      const Action alone;
      std::span<const Action> inner(&alone, 1);
      if (effect.hole != 0) inner = holes_[effect.hole].actions[effect.inside];
      for (const Action& action : inner) {
        Action& joint = part_.actions.emplace_back(
            Action{effect.event, effect.cause != kTau ? effect.cause : action.cause, action.uses});
        for (const Term hole : terms_.list(effect.ended)) reset(holes_[hole], joint.uses);
        joint.uses.push_back(own);
      }
    }
  }

  void reset(const Hole& hole, Uses& uses) {
    std::vector<bool> is_used(hole.end_slot - hole.first_slot);
    for (Use& use : uses) {
      if (use.slot < hole.first_slot || use.slot >= hole.end_slot) continue;
      is_used[use.slot - hole.first_slot] = true;
      Table rows = *use.table;
      for (Row& row : rows) row.to = 0;
      use = make_use(Op::kMove, use.slot, std::move(rows));
    }
    for (u32 slot = hole.first_slot; slot < hole.end_slot; ++slot) {
      if (is_used[slot - hole.first_slot]) continue;
      const auto [entry, is_new] = resets_.try_emplace(slot);
      if (is_new) {
        Table rows(owner_.slots_[slot].size);
        for (u32 value = 0; value < rows.size(); ++value) rows[value].from = value;
        entry->second = make_use(Op::kMove, slot, std::move(rows));
      }
      uses.push_back(entry->second);
    }
  }

  void describe_slot() {
    Slot& slot = owner_.slots_[slot_];
    const auto states = std::make_shared<const std::vector<Term>>(states_);
    slot.size = static_cast<u32>(states_.size());
    slot.show = [terms = owner_.terms_, states](u32 value) {
      return terms->show((*states)[value]);
    };
    slot.pending = [terms = owner_.terms_, states](u32 value) -> std::string {
      const Term term = (*states)[value];
      if (term == Terms::kDone || (*terms)[term].has_hole) return "";
      std::vector<std::string> events;
      for (const Step& step : terms->steps(term)) events.push_back(terms->show_event(step.event));
      events.erase(std::unique(events.begin(), events.end()), events.end());
      return events.empty() ? "has stopped"
                            : "waits for " + list_some(events, kEventsShown, " or ");
    };
  }

  Assembly& owner_;
  Terms& terms_;
  u32 slot_;
  bool is_whole_;  // A composition that has too many actions to be taken apart.
  u64 spent_ = 0;
  std::vector<Term> states_;
  std::vector<bool> is_new_;  // It follows a state that is listed for the first time.
  std::unordered_map<Term, u32> numbers_;
  std::unordered_set<Term> plain_;  // Operators in which no hole or composition runs.
  std::vector<Edge> edges_;
  std::map<Term, Hole> holes_;
  std::map<Term, std::vector<Event>> events_of_holes_;
  std::map<u32, Use> resets_;
  Part part_;
};

bool Assembly::is_worth_slots(Term composition) {
  return estimate(composition) >= kBulk;
}

double Assembly::estimate(Term term) {
  terms_->language().poll();
  const Node node = (*terms_)[term];
  if (node.kind == Kind::kHide || node.kind == Kind::kRename) return estimate(node.left);
  if (const auto known = estimates_.find(term); known != estimates_.end()) return known->second;
  const double states =
      node.kind == Kind::kParallel ? estimate(node.left) * estimate(node.right) : probe(term);
  return estimates_[term] = states;
}

double Assembly::probe(Term term) try {
  std::set<Term> seen{term};
  u64 unseen = 0;
  for (std::vector<Term> open{term}; !open.empty() && seen.size() < kProbedStates;) {
    const Steps& steps = terms_->steps(open.back());
    open.pop_back();
    for (const Step& step : steps) {
      if (!seen.insert(step.target).second) continue;
      if ((*terms_)[step.target].awaits) {
        unseen = kStatesOfInput;
      } else {
        open.push_back(step.target);
      }
    }
  }
  return static_cast<double>(seen.size() + unseen);
} catch (const InputError&) {
  return 1;
}

Part Assembly::leaf(Term term) {
  return Leaf(*this, term).build();
}

}  // namespace statewave::process
