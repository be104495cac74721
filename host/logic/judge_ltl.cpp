#include <algorithm>

#include "compiler/logic/vocabulary.hpp"
#include "host/logic/finder.hpp"
#include "host/logic/judge.hpp"
#include "host/logic/letter_product.hpp"

namespace statewave::logic {
namespace {

class LtlProduct final : public LetterProduct {
 public:
  LtlProduct(World& world, const Ltl& ltl, Alphabet alphabet)
      : LetterProduct(world, std::move(alphabet)),
        loan_(world.allowance()),
        tableau_(ltl, [this, &world](u64 bytes) {
          world.tick();
          loan_.add(bytes);
        }) {}

 private:
  bool is_goal(Situation situation, bool is_end) override {
    return is_end ? tableau_.can_end(situation.mode, situation.state_bits)
                  : tableau_.is_decided(situation.mode, situation.state_bits);
  }

  std::vector<Step> find_steps(Situation situation, u64 event_bits, bool /*is_hidden*/) override {
    return tableau_.steps(situation.mode, situation.state_bits | event_bits);
  }

  Loan loan_;
  Tableau tableau_;
};

std::vector<bool> labels_named_by(const Ltl::Atom& atom, const World& world) {
  const EventPattern pattern(atom.text);
  std::vector<bool> is_named(world.labels().size());
  for (u32 label = 0; label < is_named.size(); ++label) {
    is_named[label] = names_label(pattern, world.labels()[label], world.is_hidden(label));
  }
  return is_named;
}

Bits where_enabled_or_sink(const Ltl::Atom& atom, World& world) {
  const Graph& graph = world.graph();
  if (atom.kind == Ltl::Atom::kSink) {
    return world.select([&](u32 state) {
      return std::ranges::all_of(graph.from(state),
                                 [&](Graph::Edge edge) { return edge.target == state; });
    });
  }
  const std::vector<bool> is_named = labels_named_by(atom, world);
  return world.select([&](u32 state) {
    return std::ranges::any_of(graph.from(state),
                               [&](Graph::Edge edge) { return is_named[edge.label]; });
  });
}

}  // namespace

Judgement judge(World& world, const Ltl& ltl) {
  Loan loan(world.allowance());
  std::deque<Truth> truths;
  Alphabet alphabet{.events = std::vector<Alphabet::Event>(world.labels().size())};
  for (std::size_t i = 0; i < ltl.atoms.size(); ++i) {
    const Ltl::Atom& atom = ltl.atoms[i];
    const u64 bit = u64{1} << i;
    if (atom.kind == Ltl::Atom::kTaken) {
      const std::vector<bool> is_named = labels_named_by(atom, world);
      for (u32 label = 0; label < is_named.size(); ++label)
        alphabet.events[label].bits |= is_named[label] ? bit : 0;
    } else if (atom.kind == Ltl::Atom::kPredicate) {
      alphabet.tests.push_back({bit, &world.where(atom.text, atom.place), atom.place});
    } else if (atom.kind == Ltl::Atom::kDeadlock) {
      alphabet.tests.push_back({bit, &world.deadlocks()});
    } else {
      loan.add(world.bytes_of_set());
      alphabet.tests.push_back(
          {bit, &truths.emplace_back(Truth{where_enabled_or_sink(atom, world)})});
    }
  }
  LtlProduct product(world, ltl, std::move(alphabet));
  Fairness fairness{.to_actions = world.specification().is_fair()};
  if (ltl.is_fair) (world.has_actors() ? fairness.to_actions : fairness.to_labels) = true;
  std::optional<Run> run = find_run(world, product, {Tableau::kStart, fairness});
  if (!run) return {};
  std::string detail = "the formula is false however the run goes on";
  if (world.graph().from(run->states.back()).empty())
    detail = "nothing can happen, and the formula is false for this run";
  if (run->loop_start)
    detail = describe_loop(*run, fairness.is_assumed()) + ", and the formula is false for that run";
  return {false, std::move(run), detail};
}

}  // namespace statewave::logic
