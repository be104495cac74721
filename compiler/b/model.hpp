// A machine with all that it refers to, typed and merged into one.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "compiler/b/machine.hpp"
#include "compiler/b/terms.hpp"
#include "compiler/b/values/heap.hpp"

namespace statewave::b {

struct Frame;

namespace guide {
class Recorder;
}

struct Operation {
  enum Label : u8 {
    kCall,       // "name(a,b)-->c"
    kEvent,      // "name.a.b.c"
    kGuideOnly,  // The guide names the event; the parameter is its number.
  };

  std::string name;
  Place place;
  Symbols parameters;
  Symbols results;
  const Node* body = nullptr;
  Nodes guards;    // They come before those of the body.
  Symbols chosen;  // What the guards bind other than the parameters.
  Label label = kCall;
};

using Scope = std::map<std::string, const Symbol*, std::less<>>;
using Operations = std::map<std::string, Operation, std::less<>>;

// What a guide adds to the machine, other than terms.
struct Guidance {
  const Symbol* variable = nullptr;  // It holds the number of a process.
  std::shared_ptr<guide::Recorder> guide;
};

struct Model {
  Tree tree;
  Types types;
  Arena values;  // The parts of every value that a node or a table holds.
  std::map<std::filesystem::path, Machine> files;

  const Machine* main = nullptr;
  i64 minint = 0;
  i64 maxint = 0;
  Place place;  // Of the main machine's name.
  Scope scope;
  std::vector<Symbol*> constants;
  Symbols variables;
  Nodes properties;  // Conjuncts, like the invariant.
  Nodes invariant;
  Nodes assertions;
  const Node* initialisation = nullptr;
  std::vector<Operation> operations;
  const Node* goal = nullptr;
  const Node* query = nullptr;

  Guidance guidance;
  std::vector<std::function<u64(Frame&, std::span<const u64>)>> natives;

  Terms at(const Place& where) { return {tree, types, where}; }
};

// Reads and types a machine, and `query` in its scope if there is one. Throws InputError.
std::unique_ptr<Model> elaborate(const Source& source, ReadContext& context,
                                 const Source* query = nullptr);

}  // namespace statewave::b
