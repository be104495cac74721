// Blocks with ports, parts, connectors and failure rules, and the tree of their instances.
#pragma once

#include <deque>
#include <map>
#include <span>

#include "compiler/safety/rules.hpp"

namespace statewave::safety {

inline constexpr u32 kItself = ~u32{0};

struct Port {
  std::string name;
  bool is_input = true;
  bool is_output = true;
  std::string type;  // Such as "Real", or empty.
};

struct Part {
  std::string name;
  u32 block = 0;
};

// A port of a part, or of the block itself.
struct End {
  u32 part = kItself;
  u32 port = 0;

  auto operator<=>(const End&) const = default;
};

// From where values come to where they go. One between ports of both directions is listed twice.
struct Connector {
  End from;
  End to;
};

struct Block {
  std::string name;
  Place place;
  std::vector<Port> ports;
  std::map<std::string, u32, std::less<>> port_numbers;
  std::vector<Part> parts;
  std::vector<Connector> connectors;
  std::vector<End> loops;  // The connectors from a port to itself.
  std::vector<Rule> rules;

  [[nodiscard]] u32 port_named(std::string_view port) const {
    return port_numbers.find(port)->second;
  }
};

struct Instance {
  std::string path;  // "a.b", from the root. That of the root is empty.
  u32 block = 0;
  u32 parent = kItself;
  u32 part = kItself;  // Which of its parent's it is.
  u32 first_child = 0;
};

struct System {
  // Failures that the model puts on a port of the root, of one part, or of all of a block.
  struct Injection {
    u32 block = 0;
    u32 port = 0;
    std::optional<std::pair<u32, u32>> part;  // Its owner, and which of that one's it is.
    FailureSet failures;
  };

  // What an earlier analysis has left in the model.
  struct Result {
    std::string port;
    FailureSet failures;
    Place place;
  };

  std::deque<Source> sources;
  std::vector<Block> blocks;
  std::optional<u32> root;          // None for rules alone.
  std::vector<Instance> instances;  // Level by level. Without a root, one for each block.
  std::vector<Injection> injections;
  std::vector<Result> results;

  [[nodiscard]] u32 block_at(u32 block, End end) const {
    return end.part == kItself ? block : blocks[block].parts[end.part].block;
  }
  [[nodiscard]] u32 instance_at(u32 instance, End end) const {
    return end.part == kItself ? instance : instances[instance].first_child + end.part;
  }
  [[nodiscard]] std::string name_of(u32 block, End end) const;
};

// These fill an empty system, and throw InputError.
void read_chess(const Source& source, ReadContext& context, System& system);

// One CHESS model, or any number of .fptc files, each of which is a block of its name.
void read_system(std::span<const std::filesystem::path> files, ReadContext& context,
                 System& system);

// "a.b", or "b" if the first is empty.
std::string dotted(std::string_view path, std::string_view name);

}  // namespace statewave::safety
