// The sizes past which input is refused. docs/command-line.md lists them for users.
#pragma once

#include "kernels/portable.hpp"

namespace statewave::limits {

inline constexpr u64 kFileBytes = u64{1} << 31;  // After decompression.
inline constexpr u32 kNesting = 256;
inline constexpr u32 kKeyParts = 32;           // Of a dotted key in TOML.
inline constexpr u64 kRuleSteps = 16'000'000;  // In all rules of a network.

inline constexpr u64 kLeaves = 1'000'000;  // Of a network; also members of a range in one.

// One component of a behaviour protocol, at any stage of its construction; also a LOTOS leaf.
inline constexpr u64 kAutomatonStates = 2'000'000;
inline constexpr u64 kAutomatonEdges = 16'000'000;
inline constexpr u64 kDeterminisationSteps = 200'000'000;

// Architectures.
inline constexpr u64 kDefinitionBytes = u64{1} << 27;
inline constexpr u32 kComponents = 10'000;
inline constexpr u64 kBindings = 1'000'000;
inline constexpr u32 kQueuedRequests = 1000;

// B. The first two count a machine with its definitions and operation calls written out.
inline constexpr u64 kSyntaxNodes = 4'000'000;
inline constexpr u32 kFormulaHeight = 1000;
inline constexpr u32 kTypeSize = 1000;
inline constexpr u32 kMachines = 10'000;     // Each name of a renamed machine counts.
inline constexpr u32 kChoiceDepth = 2000;    // Choices that are open at once.
inline constexpr u64 kSetMembers = 1 << 24;  // Of a set that is listed; also outcomes of one rule.
inline constexpr double kCandidates = 0x1p34;  // Values that are tried for one variable.
inline constexpr u64 kPrunedTries = 1 << 26;   // Of functions, if there are more than that.

// CSP-M, which shares the limits on syntax and types above.
inline constexpr u32 kProcessNesting = 10'000;  // Each prefix counts.
inline constexpr u32 kScriptMembers = 1 << 22;  // Of a set or list; also events of one prefix.

// LOTOS, which shares those of CSP-M.
inline constexpr u32 kLargestNatural = (u32{1} << 31) - 1;
inline constexpr u64 kRewriteSteps = 20'000'000;  // For one value.
inline constexpr u64 kUnfoldings = 4'000'000;     // Calls and alternatives before one action.
inline constexpr u32 kLabelSymbols = 100'000;     // Of one value in a label.

// Rebeca, which shares the limits on syntax above. A value counts each element of an array.
inline constexpr u32 kRebecs = 10'000;
inline constexpr u32 kRebecValues = 1 << 20;  // Of all state variables; also of one method's own.
inline constexpr u32 kQueueBound = 1 << 20;
inline constexpr u64 kServerRounds = 1 << 26;  // Of loops, and calls, in one step of a rebec.
inline constexpr u32 kStepOutcomes = 1 << 20;  // Ways to make the choices of one step.

// Failure rules and CHESS models.
inline constexpr u32 kPartInstances = 100'000;  // Parts, ports and connectors, at all levels.

// Properties, which share the limits on syntax above.
inline constexpr u32 kPropertyParts = 63;  // Events and predicates of one; also its G, F and U.
inline constexpr u32 kLtlBytes = 32'768;
inline constexpr u32 kRegexSize = 65'536;
inline constexpr u32 kPatternInstances = 100'000;  // Ways to give its variables values.

}  // namespace statewave::limits
