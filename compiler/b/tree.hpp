// The syntax tree of B. The parser makes it with names; the typer makes a second one with symbols
// and types, from fewer kinds of node. Nodes never change once typed, so trees share them freely.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/syntax/place.hpp"

namespace statewave::b {

using i64 = std::int64_t;

struct Type;
struct Node;

enum class Op : u8 {
  // Only before typing. The first operand of a binder is a kList of names.
  kName,
  kNumber,
  kString,
  kOperator,  // `name` is its spelling in operators.hpp.
  kList,
  kSequence,
  kRecord,  // Field names and values, in turn.
  kStruct,
  kBecomesIn,
  kBecomesSuch,
  kCall,  // Results and arguments, as lists.
  kLet,   // An expression.

  kSymbol,
  kValue,   // `number` is the value.
  kWhole,   // Every value of a type.
  kNative,  // One of the model's `natives`; `number` says which.
  kRest,    // What a split variable holds outside its keys.

  // Predicates, whose values are those of BOOL.
  kAnd,
  kOr,
  kImplies,
  kNot,
  kEqual,
  kLess,
  kAtMost,
  kIn,
  kSubset,
  kProperSubset,
  kForall,  // The two sides of its implication.
  kExists,
  kBool,

  kPlus,
  kMinus,
  kTimes,
  kDivide,
  kModulo,
  kPower,
  kNegate,
  kMin,
  kMax,
  kCard,
  kSumOf,  // A predicate and an expression, as for the other binders that end in "Of".
  kProductOf,

  kPair,
  kFirst,
  kSecond,
  kField,      // `name` is the field.
  kWithField,  // A record and a new value for a field.

  kExtension,
  kInterval,
  kFrom,  // The integers from its operand on.
  kUnion,
  kIntersection,
  kDifference,
  kProduct,
  kSubsets,    // These three have Traits in `number`.
  kRelations,  //
  kSequences,  // A second operand limits the length.
  kUnionAll,
  kInterAll,
  kUnionOf,
  kInterOf,
  kComprehension,  // A predicate, and the tuple of the bound symbols.
  kLambda,         // A predicate, and a pair of that tuple and the result.

  kApply,
  kImage,
  kDomain,
  kRange,
  kInverse,
  kRestrict,  // `number` has Sides.
  kOverride,
  kCompose,
  kDirectProduct,
  kParallelProduct,
  kClosure,  // Transitive only.
  kIterate,
  kToFunction,
  kToRelation,

  kSize,
  kHead,
  kLast,
  kFront,
  kTail,
  kReverse,
  kFlatten,
  kConcatenate,
  kPrepend,
  kAppend,
  kTake,
  kDrop,

  // These two are also substitutions.
  kIf,    // Conditions and branches in turn, then the ELSE.
  kBind,  // A value for each bound symbol, then a body.

  // Substitutions.
  kAssign,    // Targets and values in turn.
  kParallel,  // Without operands, skip.
  kInOrder,
  kPre,
  kAssert,
  kSelect,  // Like kIf, but the ELSE may be missing.
  kChoice,
  kAny,  // `number` is 1 if the predicate is a guard.
  kVar,
  kWhile,  // Condition, body, invariant, variant.
};

enum Traits : u8 {
  kFunctional = 1,
  kTotal = 2,
  kInjective = 4,
  kSurjective = 8,
  kNonEmpty = 16,
  kFinite = 32,
};

enum Sides : u8 { kOnRange = 1, kSubtracts = 2 };

struct Symbol {
  enum Kind : u8 {
    kFixed,     // A set or one of its elements.
    kConstant,  // Also a machine's parameter.
    kVariable,
    kBound,  // Also an operation's parameter.
    kLocal,  // A result, or a name of VAR.
  };

  Kind kind = kBound;
  std::string name;
  Place place;
  const Type* type = nullptr;
  u32 serial = 0;
  const Node* meaning = nullptr;  // What stands for it, once that is known.
};

using Nodes = std::vector<const Node*>;
using Symbols = std::vector<const Symbol*>;

struct Node {
  Op op = Op::kList;
  Place place;
  const Type* type = nullptr;
  Nodes operands;
  i64 number = 0;
  std::string_view name;
  const Symbol* symbol = nullptr;
  Symbols bound;
  u32 height = 0;

  const Node& operator[](std::size_t i) const { return *operands[i]; }
  [[nodiscard]] std::size_t size() const { return operands.size(); }
};

// Owns everything that nodes point to.
class Tree {
 public:
  // Refuses a tree that is too high or too large.
  Node* add(Node node);
  Symbol* add(Symbol symbol);
  const Source* add(Source source) { return &sources_.emplace_back(std::move(source)); }
  [[nodiscard]] const std::deque<Source>& sources() const { return sources_; }
  std::string_view keep(std::string text) { return texts_.emplace_back(std::move(text)); }

  const Node* make(Op op, Place place, const Type* type, Nodes operands, i64 number = 0) {
    return add(Node{op, place, type, std::move(operands), number});
  }
  const Node* use(const Symbol* symbol, Place place) {
    return add(Node{.op = Op::kSymbol, .place = place, .type = symbol->type, .symbol = symbol});
  }

  std::deque<Node>& nodes() { return nodes_; }
  std::deque<Symbol>& symbols() { return symbols_; }

 private:
  std::deque<Node> nodes_;
  std::deque<Symbol> symbols_;
  std::deque<Source> sources_;
  std::deque<std::string> texts_;
};

// The operands of a conjunction, at any depth.
Nodes conjuncts_of(const Node& predicate);

// Calls `see` once for the node and for each one below it.
void visit(const Node& root, const std::function<void(const Node&)>& see);

template <class T>
void append(std::vector<T>& list, const std::vector<T>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

}  // namespace statewave::b
