// What a search hands to the reporters: plain data in the model's own names.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/network/evaluator.hpp"

namespace statewave {

// The values are the program's exit statuses.
enum class Verdict : u8 { kPass = 0, kFail = 1, kError = 2, kIncomplete = 3 };

inline const char* name_of(Verdict verdict) {
  constexpr const char* kNames[] = {"pass", "fail", "error", "incomplete"};
  return kNames[static_cast<int>(verdict)];
}

// Why a search ended before it had decided everything.
enum class Stop : u8 {
  kNone,
  kViolation,
  kMaxStates,
  kTimeLimit,
  kMemory,
  kInterrupt,
  kUndecidable
};

inline const char* name_of(Stop stop) {
  constexpr const char* kNames[] = {"",       "violation", "max-states", "time-limit",
                                    "memory", "interrupt", "undecidable"};
  return kNames[static_cast<int>(stop)];
}

// Thrown through the compiler and the evaluator by Ctrl-C and the time limit.
struct Stopped : std::exception {
  explicit Stopped(Stop why) : reason(why) {}
  Stop reason;
};

inline constexpr const char* kEnvironmentLifeline = "(environment)";

struct Arrow {
  enum Kind : u8 {
    kJoint,  // Any number of ends, in no order. The others go from the first of two to the second.
    kCall,
    kReply,
    kRefused,
    kException,
  };

  Kind kind = kJoint;
  std::vector<std::string> ends;  // Names of lifelines.
  std::string text;

  bool operator==(const Arrow&) const = default;
};

using Arrows = std::vector<Arrow>;

struct TraceStep {
  std::string label;
  Assignments changes;
  std::string hides;                 // The event that a hidden step was, if it was one.
  std::vector<std::string> parties;  // The slots that its rule uses. None with an evaluator.
  Arrows arrows;

  bool operator==(const TraceStep&) const = default;
};

struct Counterexample {
  Assignments initial;
  std::vector<TraceStep> steps;
  std::string detail;
  bool has_state = true;                  // False for a failure that no state shows.
  std::optional<std::size_t> loop_start;  // From this step on, the trace repeats for ever.
  bool is_scouted = false;                // A random walk found it, so there may be a shorter one.
  std::vector<std::string> lifelines;     // None if its steps have no arrows.
  Arrows refused;                         // What is tried in vain after the last step.

  bool operator==(const Counterexample&) const = default;
};

// Of the levels that are whole.
struct Counts {
  u64 states = 0;
  u64 transitions = 0;
  u64 depth = 0;

  bool operator==(const Counts&) const = default;
};

struct CheckResult {
  std::string name;
  std::string kind;
  Verdict verdict = Verdict::kIncomplete;
  std::optional<Counterexample> counterexample;
  std::optional<u32> assertion;
  std::optional<Counts> counts;           // If it had a search of its own.
  std::optional<Counterexample> witness;  // A run that shows a possibility.
  bool is_vacuous = false;                // It holds only because its trigger never happens.
  std::string
      component;  // The part of an architecture that it is about. Its name starts with that.

  bool operator==(const CheckResult&) const = default;
};

// The work of a language's evaluator. It counts work that was done twice, so it varies a little.
struct Evaluation {
  u64 answers = 0;      // Rows of tables, guards and invariants included.
  u64 transitions = 0;  // Those that it computed; the others were found in the tables.
  u32 state_bits = 0;   // After the last widening.
};

struct RankShare {
  u64 states = 0;
  u64 peak_bytes = 0;
  u64 sent_bytes = 0;  // Of successors.
  bool on_gpu = false;
};

// What a search ran on, and what it took there. The sizes are sums over the ranks.
struct Resources {
  bool on_gpu = false;
  std::string processor;
  std::string backend_reason;
  u64 memory_budget = 0;
  u64 store_bytes = 0;  // As planned: the set, the nodes and the part of the log that is with them.
  u64 set_bytes = 0;
  u64 disk_bytes = 0;            // Of the log.
  std::vector<RankShare> ranks;  // None for a search in one process.
};

struct SearchResult {
  Verdict verdict = Verdict::kIncomplete;
  Stop stop = Stop::kNone;
  std::string obstacle;  // What could not be decided or, for kMemory, what the disk refused.
  Counts counts;
  Evaluation evaluation;
  std::vector<CheckResult> checks;
  std::optional<std::vector<std::string>> never_fired;  // Known once every state is explored.
  std::vector<u64> level_widths;  // Of the whole levels; of several searches, the largest one's.
  // Sorted, and as far as the search came. See SearchOptions::lists_fired.
  std::vector<std::string> fired_actions;
  std::vector<std::string> unfired_actions;
  std::vector<bool> fired;  // By label, for a network that can be deepened.
  bool is_explored = false;
  bool is_final = false;   // No limit has had a part in it, so another run would give the same.
  u64 resumed_states = 0;  // Those that came from a checkpoint.
  Resources resources;
};

}  // namespace statewave
