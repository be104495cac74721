// The terms of a process algebra and the steps that they take, free of any one language's syntax.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <unordered_map>

#include "compiler/network/graph.hpp"
#include "compiler/store/numbering.hpp"
#include "compiler/store/tuples.hpp"
#include "compiler/syntax/diagnostic.hpp"

namespace statewave::process {

using Event = u32;
using Term = u32;  // Equal terms have one number.

inline constexpr Event kTau = 0;
inline constexpr Event kTick = 1;
inline constexpr Event kFirstVisible = 2;
inline constexpr const char* kHiddenLabel = "τ";
inline constexpr u32 kNoSet = ~u32{0};

struct Step {
  Event event = kTau;
  Term target = 0;
  Event cause = kTau;  // What a hidden step hides.
  Term hole = 0;       // If it is a step of a hole: which, and what the hole did.
  Event inside = kTau;

  auto operator<=>(const Step&) const = default;
};

using Steps = std::vector<Step>;

// A language numbers its events, sets and relations of events, and the closures behind its terms.
// Any call may throw InputError.
class Language {
 public:
  virtual ~Language() = default;

  virtual Term resolve(u32 closure) = 0;
  virtual Steps offer(u32 closure) = 0;
  virtual bool contains(u32 set, Event event) = 0;
  virtual const std::vector<Event>& images(u32 relation, Event event) = 0;

  virtual std::string show_event(Event event) = 0;
  virtual std::string show_closure(u32 closure) = 0;
  virtual std::string name_of(Term term) = 0;  // Empty if it has none.

  // A hash of what the number stands for, whatever the order in which things were numbered.
  enum class Numbered : u8 { kClosure, kSet, kRelation, kEvent };
  virtual u64 digest(Numbered kind, u32 number) = 0;

  // Called in long or deep work. It throws to stop that.
  virtual void poll() = 0;
};

inline u64 combine(u64 hash, u64 part) {
  return hash_to_range(hash * kSecondHashFactor + part + 1, ~u64{0});
}

// How the two sides of a parallel composition meet.
struct Meeting {
  enum Kind : u8 {
    kShared,     // On the first set.
    kAlphabets,  // Each side keeps to its set, and they meet on what is in both.
    kLinked,     // By a relation and its inverse, in a hidden step.
  };

  Kind kind = kShared;
  u32 first = kNoSet;
  u32 second = kNoSet;

  auto operator<=>(const Meeting&) const = default;
};

enum class Kind : u8 {
  kStop,
  kDone,  // What is left after a tick.
  kSkip,
  kDiv,
  kOffer,     // `data` is a closure, as for the next.
  kDeferred,  // It is resolved only when it starts.
  kThen,      // A sequence whose first part has not started either.
  kError,     // It raises its error when it is asked for its steps.
  kRun,       // `data` is a list of events, as for the next.
  kChaos,
  kExplicit,  // The state `right` of the graph `data`.
  kHole,      // It stands for the term `right`, which runs in slots of its own.
  kInternal,  // `data` is a list of terms, as for the next.
  kChoice,

  // These run `left`.
  kSequence,
  kTimeout,
  kException,  // `data` is a set, as for the next.
  kHide,
  kRename,  // `data` is a relation.
  kChase,
  kPriority,  // `data` is a list of sets.
  kCompress,  // `data` is a Compression.

  // These run `right` too.
  kInterrupt,  // `data` is the set on which the sides meet, as for the next.
  kJointChoice,
  kParallel,  // `data` is a Meeting.

  // These are for a Rendezvous, in which `right` of a kSequence awaits the values of the end.
  kAwaiting,  // `data` is a closure.
  kClosed,    // `left`, with no partner for its open offers.
};

enum Compression : u8 { kStrongly, kWeakly, kNormally };

struct Node {
  Kind kind = Kind::kStop;
  bool has_hole = false;
  bool awaits = false;  // A kAwaiting runs in it.
  u32 data = 0;
  Term left = 0;
  Term right = 0;

  bool operator==(const Node&) const = default;
};

class Rendezvous;

class Terms {
 public:
  static constexpr Term kStop = 0;
  static constexpr Term kDone = 1;
  static constexpr Term kSkip = 2;
  static constexpr Term kDiv = 3;

  explicit Terms(Language& language);
  explicit Terms(Rendezvous& language);

  // The operands that run are started.
  Term make(Kind kind, u32 data, Term left = 0, Term right = 0);
  Term choice(const std::vector<Term>& operands);
  Term parallel(const Meeting& meeting, Term left, Term right);
  Term error(const InputError& error);
  Term state_of(Graph graph);  // Its first. Its labels are events.
  u32 add_list(Tuples::Tuple items) { return lists_.intern(items); }

  // Resolves a term that was deferred.
  Term start(Term term);

  // What a compression turns out to be: a smaller graph, or its operand if that is too large.
  Term compressed(Term term);

  // Sorted, and with each event and target once. Throws InputError. The steps of a term with a hole
  // last only until `set_holes` is called.
  const Steps& steps(Term term);

  // The target of an open step, given the values of an event. Nothing if it refuses them.
  std::optional<Term> fill(Term term, Event event);

  // The events that each hole may do.
  void set_holes(const std::map<Term, std::vector<Event>>& holes);

  enum Role : u8 { kBlocked, kAlone, kJoint };
  Role role(const Meeting& meeting, bool on_left, Event event);

  // The events of the right side that a joint event of the left meets.
  std::span<const Event> partners(const Meeting& meeting, const Event& event);
  bool contains(u32 set, Event event);

  // What a renaming makes of an event.
  std::span<const Event> renamed(u32 relation, const Event& event);

  // As in Language.
  u64 digest(Term term);

  // For when races decide the numbers of terms, which otherwise order the operands of a choice.
  void show_in_order_of_digests() { shows_by_digest_ = true; }

  std::string show(Term term, u32 depth = 0);
  std::string show_event(Event event);

  const Node& operator[](Term term) const { return nodes_[term]; }
  [[nodiscard]] Tuples::Tuple list(u32 number) const { return lists_[number]; }
  [[nodiscard]] const Meeting& meeting(u32 number) const { return meetings_[number]; }
  [[nodiscard]] Language& language() const { return language_; }
  [[nodiscard]] Rendezvous* rendezvous() const { return rendezvous_; }  // Or null.

 private:
  struct Hash {
    u64 operator()(const Node& node) const;
    u64 operator()(const Meeting& meeting) const;
  };

  Term add(Node node);
  u64 digest_data(const Node& node);
  Steps compute(Term term);
  Steps choose(const Node& node);
  Steps follow(const Node& node);
  Steps contend(const Node& node);
  Steps compose(const Node& node);
  Steps prioritise(const Node& node);
  Steps chase(const Node& node);
  Steps negotiate(const Node& node);
  Steps synchronise(const Node& node);
  void add_closed(Step step, bool hides, Steps& found);

  Language& language_;
  Rendezvous* rendezvous_ = nullptr;
  Numbering<Node, Hash> nodes_;
  std::deque<std::optional<Steps>> steps_;
  std::unordered_map<Term, Steps> steps_with_holes_;
  const std::map<Term, std::vector<Event>>* holes_ = nullptr;
  Tuples lists_;
  Numbering<Meeting, Hash> meetings_;
  std::deque<Graph> graphs_;
  std::vector<InputError> errors_;
  std::unordered_map<Term, Term> resolved_;
  std::unordered_map<Term, u64> digests_;
  bool shows_by_digest_ = false;
  std::vector<std::vector<u8>> membership_;  // By set and event: unknown, no or yes.
};

}  // namespace statewave::process
