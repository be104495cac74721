// A network as automata and synchronisation vectors, in which some automata can give way to the
// quotient of their product. It remembers how each was made, so that a run can be traced back.
//
// Every step of a rule is an action of an automaton, and a test is one that loops. A fault or a
// final condition is a vector of tests with a label of its own. Bisimulation is a congruence for
// such vectors, so it keeps all of these.
#pragma once

#include <deque>
#include <set>

#include "compiler/compositional/concern.hpp"
#include "compiler/network/product.hpp"

namespace statewave::compositional {

inline constexpr u32 kNone = ~u32{0};

struct Party {
  u32 component = 0;
  u32 action = 0;
};

struct Vector {
  u32 label = 0;
  std::vector<Party> parties;  // Sorted by component. Kept while it is live, or has no maker.

  u32 original_label = 0;  // Before hiding, if it has no maker.
  u32 maker = kNone;       // The component that came with it.
  Table origins;           // From a label of the maker's product to the earlier vector.
};

struct Component {
  u32 size = 1;
  u32 initial = 0;
  Subsystem extent;            // The least range that has its slots.
  std::vector<Table> actions;  // Of a live one, as are the vectors.
  std::set<u32> vectors;

  std::vector<u32> children;  // None for a slot.
  ListedProduct product;
  std::vector<u32> class_of;
  std::vector<u32> inner;  // By label of the product: the hidden vector that it is, or kNone.
};

class System {
 public:
  // A merger that is computed but not yet made. Any other merger spoils it.
  struct Merger {
    Component component;
    std::vector<Vector> vectors;
  };

  // The first components are the network's slots.
  System(const Network& network, const Concern& concern, std::function<void()> poll);

  // Nothing if the product has more states than that, or too many edges for so many.
  [[nodiscard]] std::optional<Merger> try_merger(const std::vector<u32>& children,
                                                 u64 most_states) const;
  u32 merge(Merger merger);

  // Whether all its live components together have no more states than that.
  [[nodiscard]] bool fits(u64 most_states) const;

  [[nodiscard]] const std::set<u32>& live() const { return live_; }
  [[nodiscard]] const std::set<u32>& live_vectors() const { return live_vectors_; }
  [[nodiscard]] const std::deque<Component>& components() const { return components_; }
  [[nodiscard]] const Vector& vector(u32 number) const { return vectors_[number]; }

  // The labels after those of the network.
  [[nodiscard]] u32 final_label() const { return final_label_; }
  [[nodiscard]] u32 fault_label(u32 check) const { return final_label_ + 1 + check; }

  void poll() const { poll_(); }

 private:
  class Trial;

  void add(Vector vector);

  Equivalence equivalence_;
  std::function<void()> poll_;
  u32 hidden_;
  u32 final_label_;
  std::deque<Component> components_;
  std::deque<Vector> vectors_;
  std::set<u32> live_;
  std::set<u32> live_vectors_;
};

}  // namespace statewave::compositional
