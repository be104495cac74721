#include "host/safety/analysis.hpp"

#include <fmt/format.h>

#include "compiler/safety/contracts.hpp"

namespace statewave {
namespace {

using command::Json;
using safety::Arrival;
using safety::Propagation;

std::vector<std::string> causes_of(const Propagation& propagation, const Arrival& arrival) {
  std::vector<std::string> names;
  names.reserve(arrival.from.size());
  for (const u32 earlier : arrival.from) names.push_back(propagation.arrivals[earlier].name());
  return names;
}

std::string explain_arrival(const Propagation& propagation, const Arrival& arrival) {
  const std::string from =
      fmt::format("from {}", fmt::join(causes_of(propagation, arrival), " and "));
  if (arrival.cause == Arrival::kInjected) return "is injected";
  if (arrival.cause == Arrival::kConnector) return "comes " + from;
  if (arrival.cause == Arrival::kUnmatched) return "comes " + from + ", which no rule matches";
  return fmt::format("{} by rule {}", arrival.from.empty() ? "arises" : "comes " + from,
                     arrival.rule + 1);
}

Json arrival_as_json(const Propagation& propagation, const Arrival& arrival) {
  constexpr const char* kCauses[] = {"injected", "connector", "rule", "unmatched"};
  Json json{{"port", arrival.port},
            {"failure", safety::kFailureNames[arrival.failure]},
            {"cause", kCauses[arrival.cause]}};
  if (arrival.cause == Arrival::kRule) json["rule"] = arrival.rule + 1;
  json["from"] = causes_of(propagation, arrival);
  return json;
}

// The names are distinct, so the linear search of an insertion by key is spared.
Json block_as_json(const safety::System& system, u32 number) {
  const safety::Block& block = system.blocks[number];
  Json::object_t ports;
  for (const safety::Port& port : block.ports)
    ports.emplace_back(port.name,
                       fmt::format("{}{}", port.is_input ? "in" : "", port.is_output ? "out" : ""));
  Json::object_t parts;
  for (const safety::Part& part : block.parts)
    parts.emplace_back(part.name, system.blocks[part.block].name);
  Json connectors = Json::array();
  const auto connect = [&](safety::End from, safety::End to) {
    connectors.push_back(Json::array({system.name_of(number, from), system.name_of(number, to)}));
  };
  for (const auto [from, to] : block.connectors) connect(from, to);
  for (const safety::End end : block.loops) connect(end, end);
  Json contracts = Json::array();
  for (const safety::Rule& rule : block.rules) {
    const safety::Contract contract(rule);
    contracts.push_back({{"rule", rule.text},
                         {"assumption", contract.assumption()},
                         {"guarantee", contract.guarantee()}});
  }
  return {{"name", block.name},
          {"ports", ports},
          {"parts", parts},
          {"connectors", connectors},
          {"contracts", contracts}};
}

}  // namespace

std::string analysis_as_text(const safety::System& system, const Propagation& propagation) {
  std::string text;
  const auto say = [&](const std::string& line) { text += printable(line) + '\n'; };
  const auto begin_section = [&](const std::string& title) {
    if (!text.empty()) text += '\n';
    say(title);
  };
  for (const safety::Block& block : system.blocks) {
    if (!block.rules.empty() && (system.root || system.blocks.size() > 1))
      begin_section("Contracts of " + block.name);
    for (std::size_t i = 0; i < block.rules.size(); ++i) {
      const safety::Contract contract(block.rules[i]);
      text += fmt::format("{0}:\n{0}.A: {1}\n{0}.G: {2}\n", i + 1, contract.assumption(),
                          contract.guarantee());
    }
  }
  if (system.root) begin_section("Failures at the outputs");
  for (const Propagation::Output& output : propagation.outputs) {
    say(fmt::format("{}: {}", output.port, fmt::join(safety::names_of(output.failures), ", ")));
    for (const u32 number : output.arrivals) {
      const Arrival& arrival = propagation.arrivals[number];
      say(fmt::format("  {} {}", safety::kFailureNames[arrival.failure],
                      explain_arrival(propagation, arrival)));
    }
  }
  for (const Propagation::Output& output : propagation.outputs) {
    for (const u32 number : output.is_of_root ? std::span(output.arrivals) : std::span<u32>()) {
      begin_section("A path to " + propagation.arrivals[number].name());
      for (const u32 step : propagation.path_to(number)) {
        const Arrival& arrival = propagation.arrivals[step];
        say(fmt::format("  {} {}", arrival.name(), explain_arrival(propagation, arrival)));
      }
    }
  }
  return text;
}

Json analysis_as_json(const safety::System& system, const Propagation& propagation) {
  Json json{{"blocks", Json::array()}};
  for (u32 block = 0; block < system.blocks.size(); ++block)
    json["blocks"].push_back(block_as_json(system, block));
  if (!system.root) return json;
  json["root"] = system.blocks[*system.root].name;
  Json outputs = Json::array();
  for (const Propagation::Output& output : propagation.outputs)
    outputs.push_back({{"port", output.port}, {"failures", safety::names_of(output.failures)}});
  json["outputs"] = std::move(outputs);
  Json arrivals = Json::array();
  for (const Arrival& arrival : propagation.arrivals)
    arrivals.push_back(arrival_as_json(propagation, arrival));
  json["arrivals"] = std::move(arrivals);
  return json;
}

}  // namespace statewave
