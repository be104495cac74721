// A Rebeca model and its property file, as they are written.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "compiler/syntax/place.hpp"

namespace statewave::rebeca {

// A type is written like a name with indices, and is kept so. A part that is left out is kNone.
struct Node {
  enum Kind : u8 {
    kNone,
    kNumber,
    kString,
    kName,
    kMember,  // Of its one item.
    kIndex,
    kCall,  // The items of CallPart.
    kPrefix,
    kPostfix,
    kBinary,
    kAnd,  // Of any number, as is kOr.
    kOr,
    kAssign,
    kConditional,
    kCast,        // A type and a value.
    kInstanceOf,  // Likewise.
    kChoice,
    kList,
    kVariable,  // A type and a first value.
    kDeclaration,
    kBlock,
    kIf,
    kLoop,  // A start, a condition, what follows each round, and a body.
    kSwitch,
    kCase,
    kReturn,
    kBreak,
    kContinue,
  };
  enum CallPart : u8 { kReceiver, kAfter, kDeadline, kArguments };

  // The text of a cast whose value has operators outside brackets.
  static constexpr std::string_view kFarCast = "far";

  Kind kind = kNone;
  std::string_view text;  // A name, an operator or a literal.
  Place place;
  std::vector<Node> items;
  u32 height = 0;

  explicit operator bool() const { return kind != kNone; }
  const Node& operator[](std::size_t place_of_item) const { return items[place_of_item]; }
  [[nodiscard]] bool is(Kind wanted, std::string_view spelling) const {
    return kind == wanted && text == spelling;
  }
};

struct Priorities {
  Node local;
  Node global;
};

enum class Role : u8 { kServer, kConstructor, kLocal };

struct MethodText {
  Role role = Role::kServer;
  Node name;
  Node result;
  std::vector<Node> parameters;
  Node body;  // None of an abstract method.
  Priorities priorities;
};

struct ClassText {
  Node name;
  bool is_abstract = false;
  bool is_interface = false;
  Node parent;
  std::vector<Node> interfaces;
  Node bound;
  std::vector<Node> known;
  std::vector<Node> variables;
  std::vector<MethodText> methods;
};

struct RebecText {
  Node type;
  Node name;
  std::vector<Node> bindings;
  std::vector<Node> arguments;
  Priorities priorities;
};

struct ModelText {
  std::vector<Node> constants;
  std::vector<ClassText> classes;
  Place main;
  std::vector<RebecText> rebecs;
};

struct PropertyText {
  struct Entry {
    Node name;
    Node formula;
  };

  std::vector<Entry> definitions;
  std::vector<Entry> assertions;
  std::vector<Entry> ltl;
  std::vector<Entry> tctl;
};

// These throw InputError. The trees point into the source.
ModelText parse_model(const Source& source);
PropertyText parse_properties(const Source& source);
Node parse_expression(const Source& source);

// Whether a name is one that the language keeps for itself.
bool is_reserved(std::string_view name);

}  // namespace statewave::rebeca
