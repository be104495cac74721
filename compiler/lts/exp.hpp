// The EXP format: operators and synchronisation vectors over automata. Tokens point into the
// source.
#pragma once

#include "compiler/lts/parameters.hpp"

namespace statewave::lts {

struct Column {
  u32 idle = 0;  // So many times '_', and no action.
  Token action;
  Formula component;  // Null for the next in turn.
};

struct SyncVector {
  std::size_t offset = 0;
  Family<Column> columns;
  Token result;
};

struct SyncName {
  Token name;
  Formula among;  // "name #2". Null if all take part.
};

struct Selection {
  bool is_negated = false;  // "all but".
  Family<Token> patterns;
};

struct Renaming {
  Token pattern;
  Token replacement;
};

struct Setting {
  Token name;  // Empty for an argument that goes by its place.
  Formula value;
};

struct Composition;

struct Operand {
  Family<Token> interface;
  std::shared_ptr<const Composition> composition;
};

struct Composition {
  enum Kind : u8 { kFile, kVectors, kParallel, kHide, kCut, kRename, kPriority };

  // What a name or a pattern must match. Only a renaming tells the last two apart.
  enum Mode : u8 { kGate, kLabel, kPart, kEachPart };

  Kind kind = kFile;
  Mode mode = kGate;
  std::size_t offset = 0;
  Family<Operand> operands;

  Token file;
  Token process;
  Family<Token> gates;
  std::vector<Setting> arguments;

  Family<SyncVector> vectors;
  Family<SyncName> shared;
  bool shares_all = false;
  Selection selection;
  Family<Renaming> renamings;
  std::vector<std::vector<Selection>> priorities;  // Each from the highest down.
};

struct ExpFile {
  std::vector<Setting> constants;
  std::shared_ptr<const Composition> root;
};

// Throws InputError.
ExpFile parse_exp(const Source& source);

}  // namespace statewave::lts
