// The form that every language compiles to: slots, tables over them, and rules that use the tables.
#pragma once

#include <compare>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/network/observer.hpp"
#include "compiler/store/names.hpp"
#include "compiler/syntax/place.hpp"
#include "kernels/tables.hpp"

namespace statewave {

namespace compositional {
class Reduction;
}

namespace logic {
class Specification;
struct Property;
}  // namespace logic

struct Slot {
  std::string name;
  u32 size = 1;  // Its values are 0 up to this. With an evaluator, this is only a first guess.
  // A value as the model writes it. If empty, the number serves.
  std::function<std::string(u32)> show;
  // What a component with this value has left to do, to explain a stuck state: "waits for a". An
  // empty answer, or function, leaves the component out.
  std::function<std::string(u32)> pending;
  bool is_monitor = false;  // It is no part of the model, and traces leave it out.
};

struct Row {
  u32 from = 0;
  u32 to = 0;

  auto operator<=>(const Row&) const = default;
};

// Sorted, and without repeats. A table that only serves tests maps each member to itself.
using Table = std::vector<Row>;

// Every step of a rule reads the source state, and at most one moves any given slot.
struct Step {
  Op op = Op::kMove;
  u32 slot = 0;
  u32 table = 0;
};

using Steps = std::vector<Step>;

// What one party sends another in a step, for a sequence diagram.
struct Message {
  enum Kind : u8 { kCall, kReply, kRefused, kException };
  static constexpr u32 kOutside = ~u32{0};

  Kind kind = kCall;
  u32 from = 0;  // Among the network's `parties`.
  u32 to = 0;
  u32 text = 0;  // Among its `texts`.
};

struct Rule {
  Steps steps;
  u32 label = 0;
  std::optional<u32> cause;  // Of a hidden step: the event that it hides, among the `causes`.
  std::vector<Message> messages;
};

// Where all its steps hold, the state fails a check. It is no transition.
struct Fault {
  Steps steps;
  u32 check = 0;
  std::string detail;
  std::optional<u32> label;  // If the fault is that an event can happen, a trace ends with that.
  std::vector<Message> messages;  // What is tried in vain.
};

struct Check {
  enum Trigger : u8 {
    kFault,     // A Fault names this check.
    kStuck,     // No successor and no fault, in a state that is not final.
    kEndless,   // No final, stuck or faulty state can be reached any more.
    kDiverges,  // Hidden steps can go on for ever.
    kGivesUp,   // Like kFault, but it is the evaluator that cannot go on. Nothing can pass then.
  };

  std::string name;
  std::string kind;
  Trigger trigger = kFault;
  std::optional<u32> assertion;  // Its place among the assertions that the user wrote.
  // What is wrong, if it fails while the initial states are computed.
  std::optional<std::string> fails_at_start;
  bool is_monitored = false;  // Its faults lie in a monitor, and end no run of the model.
};

// What a stable state must offer: all labels of at least one set. A slot says which sets.
struct Demands {
  using Sets = std::vector<std::vector<u32>>;

  u32 slot = 0;
  u32 check = 0;
  u32 unstable_labels = 0;  // A stable state has no transition with a label below this.
  std::vector<std::optional<Sets>> by_value;
};

// The slots from `first` up to `end`, which the model has put together.
struct Subsystem {
  u32 first = 0;
  u32 end = 0;
};

struct Network {
  static constexpr u32 kMaxChecks = 64;  // Not counting those that only an evaluator fails.

  std::vector<Slot> slots;
  std::vector<Table> tables;
  std::vector<Rule> rules;
  std::vector<Fault> faults;
  std::vector<Steps> finals;  // A state is final when all steps of any one hold.
  std::vector<Valuation> initial_states;
  std::vector<Check> checks;
  Names labels;
  std::string hidden_label;  // Empty in a language that has none.
  Names causes;
  std::vector<std::string> parties;  // None in a language without messages.
  Names texts;
  bool names_unfired = true;  // Whether a label that no transition has is worth a word.
  bool keeps_going = false;   // Every check is decided, even after one has failed.
  std::optional<Demands> demands;
  std::vector<Subsystem> subsystems;  // Each comes after those within it.

  // For tables that were filled only in part. Given the labels that a search has taken and the
  // number of its states, makes a fuller network if the search came to their edge. Throws
  // InputError.
  std::function<std::optional<Network>(const std::vector<bool>&, u64)> deepen;

  // The labels that a search takes at that edge. They are no events of the model.
  u32 first_marker = 0;
  u32 end_marker = 0;
  [[nodiscard]] bool is_marker(u32 label) const {
    return label >= first_marker && label < end_marker;
  }

  // If there is one, it takes the place of the tables, rules, faults, finals and labels.
  std::shared_ptr<Evaluator> evaluator;

  std::shared_ptr<Observer> observer;  // Null in a language without predicates.
  std::vector<std::pair<std::string, Place>> ltl_assertions;  // The model's own, with their names.
  std::vector<std::shared_ptr<const logic::Property>> properties;  // From a file of its language.

  // With an evaluator: whether random walks may look for a violation beyond a large search.
  bool may_be_scouted = false;

  // What is to be checked on the whole state graph, if anything.
  std::shared_ptr<logic::Specification> specification;

  // If it was made from another network, whose events its traces are to be shown in.
  std::shared_ptr<compositional::Reduction> reduction;

  // Sorts the rows and drops repeats.
  u32 add_table(Table rows);

  // Numbers the slots that share a name, so that a trace can tell them apart.
  void make_slot_names_distinct();
};

// "a, b, c and 4 more".
std::string list_some(const std::vector<std::string>& items, std::size_t most,
                      std::string_view separator = ", ");

}  // namespace statewave
