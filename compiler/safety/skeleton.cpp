// One class serves all parts of a block, however they are wired. So it has a known rebec for each
// connector that ends at any of them, and a part that lacks the connector gets null.
//
// Each source of values has a moment of its own in the period. The skeleton then has few states, no
// queue can overflow, and yet every connector is used.
#include "compiler/safety/skeleton.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/limits.hpp"
#include "compiler/safety/identifiers.hpp"
#include "compiler/safety/system.hpp"

namespace statewave::safety {
namespace {

std::string_view rebeca_type(const Port& port) {
  if (port.type == "Real" || port.type == "Double" || port.type == "Float") return "double";
  return port.type == "Integer" || port.type == "UnlimitedNatural" ? "int" : "boolean";
}

std::string convert_value(std::string_view from, std::string_view to) {
  if (from == to) return "value";
  if (to == "boolean") return "value != 0";
  return from == "boolean" ? "value ? 1 : 0" : fmt::format("({})value", to);
}

class SkeletonWriter {
 public:
  explicit SkeletonWriter(const System& system) : system_(system), classes_(system.blocks.size()) {
    for (const char* word : {"PERIOD", "value", "offset"}) top_.add(word);
    const Identifiers common = top_;
    for (u32 block = 0; block < classes_.size(); ++block) {
      Actor& actor = classes_[block];
      actor.name = top_.add(system.blocks[block].name);
      actor.members = common;
      actor.members.add(actor.name);
      name_members(block);
    }
    for (const Instance& instance : system.instances) {
      rebecs_.push_back(top_.add(instance.path.empty() ? "system" : instance.path));
    }
    for (u32 block = 0; block < classes_.size(); ++block) add_peers(block);
  }

  std::string run(const std::string& origin) {
    std::string classes;
    for (u32 block = 0; block < classes_.size(); ++block) classes += write_class(block);
    u64 moment = 0;
    const std::string main = write_main(moment);
    return fmt::format(
        "// A skeleton of {}, written by 'statewave generate'.\n"
        "// In each period, every source sends its value once, at a moment of its own.\n"
        "env int PERIOD = {};\n\n{}main {{\n{}}}\n",
        printable(origin), moment + 1, classes, main);
  }

 private:
  // An end of a connector, as the class at that end sees it.
  struct Peer {
    enum Kind : u8 { kSource, kTarget, kLoop };

    Kind kind = kSource;
    u32 port = 0;
    bool is_outward = false;  // Values leave by the port's server for sending.
    u32 block = 0;            // The rest is of the other end.
    u32 its_port = 0;
    bool is_its_output = false;
    std::string_view its_name;

    auto operator<=>(const Peer&) const = default;
  };

  struct Actor {
    std::string name;
    Identifiers members;
    std::string clock;                                // The server that runs once a period.
    std::vector<std::string> variables;               // By port.
    std::vector<std::array<std::string, 2>> servers;  // By port: for receiving, and for sending.
    std::vector<std::pair<u32, bool>> sources;        // The servers that the clock sends to.
    std::map<Peer, std::string> peers;
    std::map<u32, std::string> loops;  // By port: its server.
  };

  void name_members(u32 number) {
    const Block& block = system_.blocks[number];
    Actor& actor = classes_[number];
    const bool is_root = number == system_.root;
    for (const Port& port : block.ports) actor.variables.push_back(actor.members.add(port.name));
    actor.clock = actor.members.add(is_root ? "start" : "step");
    for (u32 i = 0; i < block.ports.size(); ++i) {
      const Port& port = block.ports[i];
      actor.servers.push_back(
          {actor.members.add("receive_" + port.name), actor.members.add("send_" + port.name)});
      if (port.is_input && is_root) actor.sources.emplace_back(i, false);
      if (port.is_output && block.parts.empty()) actor.sources.emplace_back(i, true);
    }
  }

  // Calls `visit` with each end in the block, how that sees its connector, and the other end.
  template <class Visit>
  void for_each_end(u32 number, Visit visit) const {
    const Block& block = system_.blocks[number];
    const auto name_at = [&](End end) -> std::string_view {
      return end.part == kItself ? block.name : block.parts[end.part].name;
    };
    for (const auto [from, to] : block.connectors) {
      visit(from,
            Peer{Peer::kTarget, from.port, from.part != kItself, system_.block_at(number, to),
                 to.port, to.part == kItself, name_at(to)},
            to);
      visit(to,
            Peer{Peer::kSource, to.port, false, system_.block_at(number, from), from.port, false,
                 name_at(from)},
            from);
    }
    for (const End end : block.loops)
      visit(end,
            Peer{Peer::kLoop, end.port, false, system_.block_at(number, end), end.port, false,
                 "itself"},
            end);
  }

  void add_peers(u32 block) {
    for_each_end(block, [&](End end, const Peer& peer, End /*other*/) {
      Actor& actor = classes_[system_.block_at(block, end)];
      if (actor.peers.contains(peer)) return;
      const std::string& port = actor.variables[peer.port];
      actor.peers[peer] = actor.members.add(
          fmt::format("{}_{}_{}", port, peer.kind == Peer::kSource ? "from" : "to", peer.its_name));
      if (peer.kind == Peer::kLoop) actor.loops[peer.port] = actor.members.add("repeat_" + port);
    });
  }

  [[nodiscard]] bool has_clock(u32 block) const {
    return block == system_.root || !classes_[block].sources.empty();
  }
  [[nodiscard]] std::size_t count_moments(u32 block) const {
    return classes_[block].sources.size() + classes_[block].loops.size();
  }

  [[nodiscard]] std::string write_constructor(u32 block) const {
    const Actor& actor = classes_[block];
    std::string text = fmt::format("  {}(int offset) {{\n", actor.name);
    if (has_clock(block)) text += fmt::format("    self.{}() after(offset);\n", actor.clock);
    std::size_t moment = actor.sources.size();
    for (const auto& [peer, name] : actor.peers) {
      if (peer.kind != Peer::kLoop) continue;
      text += fmt::format("    if ({} != null) self.{}() after(offset + {});\n", name,
                          actor.loops.at(peer.port), moment++);
    }
    return text + "  }\n";
  }

  [[nodiscard]] std::string write_servers(u32 number) const {
    const Block& block = system_.blocks[number];
    const Actor& actor = classes_[number];
    std::string text;
    const auto add = [&](const std::string& head, const std::string& body) {
      text += fmt::format("\n  msgsrv {} {{\n{}  }}\n", head, body);
    };
    const auto again = [](const std::string& server) {
      return fmt::format("    self.{}() after(PERIOD);\n", server);
    };
    std::string round;
    std::size_t moment = 0;
    for (const auto& [port, is_output] : actor.sources)
      round += fmt::format("    self.{}({}) after({});\n", actor.servers[port][is_output],
                           actor.variables[port], moment++);
    if (has_clock(number)) add(actor.clock + "()", round + again(actor.clock));
    std::vector<std::array<std::string, 2>> sends(block.ports.size());
    for (const auto& [peer, name] : actor.peers) {
      if (peer.kind != Peer::kTarget) continue;
      sends[peer.port][peer.is_outward] +=
          fmt::format("    if ({0} != null) {0}.{1}({2});\n", name,
                      classes_[peer.block].servers[peer.its_port][peer.is_its_output],
                      convert_value(rebeca_type(block.ports[peer.port]),
                                    rebeca_type(system_.blocks[peer.block].ports[peer.its_port])));
    }
    for (u32 i = 0; i < block.ports.size(); ++i) {
      for (const bool is_output : {false, true}) {
        if (!(is_output ? block.ports[i].is_output : block.ports[i].is_input)) continue;
        add(fmt::format("{}({} value)", actor.servers[i][is_output], rebeca_type(block.ports[i])),
            fmt::format("    {} = value;\n{}", actor.variables[i], sends[i][is_output]));
      }
    }
    for (const auto& loop : actor.loops) add(loop.second + "()", again(loop.second));
    return text;
  }

  [[nodiscard]] std::string write_class(u32 number) const {
    const Block& block = system_.blocks[number];
    const Actor& actor = classes_[number];
    std::string text;
    for (const Rule& rule : block.rules) {
      std::string line = rule.text;
      std::ranges::replace(line, '\n', ' ');
      text += "// " + printable(line) + '\n';
    }
    text += fmt::format("reactiveclass {}({}) {{\n  knownrebecs {{\n", actor.name,
                        count_moments(number) + actor.peers.size() + 3);
    for (const auto& [peer, name] : actor.peers)
      text += fmt::format("    {} {};\n", classes_[peer.block].name, name);
    text += "  }\n\n  statevars {\n";
    for (u32 i = 0; i < block.ports.size(); ++i)
      text += fmt::format("    {} {};\n", rebeca_type(block.ports[i]), actor.variables[i]);
    return text + "  }\n\n" + write_constructor(number) + write_servers(number) + "}\n\n";
  }

  std::string write_main(u64& moment) const {
    std::vector<std::map<Peer, u32>> bound(rebecs_.size());
    for (u32 number = 0; number < rebecs_.size(); ++number) {
      for_each_end(system_.instances[number].block, [&](End end, const Peer& peer, End other) {
        bound[system_.instance_at(number, end)][peer] = system_.instance_at(number, other);
      });
    }
    std::string text;
    for (u32 number = 0; number < rebecs_.size(); ++number) {
      const u32 block = system_.instances[number].block;
      std::vector<std::string_view> known;
      for (const auto& peer : classes_[block].peers) {
        const auto found = bound[number].find(peer.first);
        known.emplace_back(found == bound[number].end() ? "null" : rebecs_[found->second].c_str());
      }
      text += fmt::format("  {} {}({}):({});\n", classes_[block].name, rebecs_[number],
                          fmt::join(known, ", "), moment);
      moment += count_moments(block);
    }
    return text;
  }

  const System& system_;
  Identifiers top_;
  std::vector<Actor> classes_;       // By block.
  std::vector<std::string> rebecs_;  // By instance.
};

}  // namespace

GeneratedFiles write_skeleton(const Source& source, ReadContext& context) {
  System system;
  read_chess(source, context, system);
  if (system.instances.size() > limits::kRebecs)
    source.fail(0, fmt::format("the skeleton would have more than {} rebecs", limits::kRebecs));
  return {{source.path().stem().string() + ".rebeca",
           SkeletonWriter(system).run(source.path().filename().string())}};
}

}  // namespace statewave::safety
