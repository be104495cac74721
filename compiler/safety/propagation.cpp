#include "compiler/safety/propagation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/safety/matching.hpp"

namespace statewave::safety {
namespace {

class Propagator {
 public:
  Propagator(const System& system, ReadContext& context) : system_(system), context_(context) {
    for (u32 number = 0; number < system.instances.size(); ++number) {
      first_side_.push_back(static_cast<u32>(sides_.size()));
      for (u32 i = 0; i < 2 * block_of(number).ports.size(); ++i)
        sides_.push_back({number, i / 2, i % 2 == 1});
    }
    for (u32 number = 0; number < system.instances.size(); ++number) {
      for (const auto [from, to] : block_of(number).connectors) {
        sides_[side_of(system.instance_at(number, from), from.port, from.part != kItself)]
            .onward.push_back(side_of(system.instance_at(number, to), to.port, to.part == kItself));
      }
    }
  }

  Propagation run() {
    for (const Block& block : system_.blocks) {
      if (block.parts.empty() || block.rules.empty()) continue;
      const Place& place = block.rules.front().place;
      context_.warn(*place.source, place.begin,
                    fmt::format("failures pass through the parts of '{}', and not by its own rules",
                                block.name));
    }
    for (const System::Injection& injection : system_.injections) inject(injection);
    for (u32 number = 0; number < system_.instances.size(); ++number) wake(number);
    for (carry_on(); !due_.empty(); carry_on()) {
      const u32 number = due_.front();
      due_.pop_front();
      is_due_.erase(number);
      apply_rules(number);
    }
    list_outputs();
    return std::move(made_);
  }

 private:
  // A port of an instance, as an input or as an output.
  struct Side {
    u32 instance;
    u32 port;
    bool is_output;
    FailureSet failures = FailureSet().set(kNoFailure);
    std::array<u32, kFailures> arrivals{};
    std::vector<u32> onward;
  };

  [[nodiscard]] const Block& block_of(u32 instance) const {
    return system_.blocks[system_.instances[instance].block];
  }
  [[nodiscard]] u32 side_of(u32 instance, u32 port, bool is_output) const {
    return first_side_[instance] + 2 * port + (is_output ? 1 : 0);
  }
  [[nodiscard]] std::string name_of(const Side& side) const {
    return dotted(system_.instances[side.instance].path,
                  block_of(side.instance).ports[side.port].name);
  }

  void wake(u32 instance) {
    if (block_of(instance).parts.empty() && is_due_.insert(instance).second)
      due_.push_back(instance);
  }

  void add(u32 number, FailureSet failures, Arrival how) {
    Side& side = sides_[number];
    for (how.failure = 0; how.failure < kFailures; ++how.failure) {
      if (!failures[how.failure] || side.failures[how.failure]) continue;
      side.failures.set(how.failure);
      side.arrivals[how.failure] = static_cast<u32>(made_.arrivals.size());
      made_.arrivals.emplace_back(how).port = name_of(side);
      side_of_arrival_.push_back(number);
      if (!side.is_output) wake(side.instance);
    }
  }

  // Takes the new arrivals along the connectors.
  void carry_on() {
    for (; carried_ < made_.arrivals.size(); ++carried_) {
      for (const u32 next : sides_[side_of_arrival_[carried_]].onward) {
        add(next, FailureSet().set(made_.arrivals[carried_].failure),
            {.cause = Arrival::kConnector, .from = {carried_}});
      }
    }
  }

  void inject(const System::Injection& injection) {
    const bool is_output = !system_.blocks[injection.block].ports[injection.port].is_input;
    for (u32 number = 0; number < system_.instances.size(); ++number) {
      const Instance& instance = system_.instances[number];
      if (instance.block != injection.block) continue;
      if (injection.part &&
          (instance.parent == kItself ||
           injection.part != std::pair(system_.instances[instance.parent].block, instance.part))) {
        continue;
      }
      add(side_of(number, injection.port, is_output), injection.failures, {});
    }
  }

  void apply_rules(u32 instance) {
    const Block& block = block_of(instance);
    const auto input = [&](u32 port) -> const Side& {
      return sides_[side_of(instance, port, false)];
    };
    std::vector<FailureSet> inputs(block.ports.size());
    for (u32 port = 0; port < inputs.size(); ++port) {
      if (block.ports[port].is_input) inputs[port] = input(port).failures;
    }
    const Matches matches = match_rules(block, inputs, context_.poll);
    for (const u32 rule : matches.rules) {
      Arrival how{.cause = Arrival::kRule, .rule = rule};
      for (const Term& term : block.rules[rule].inputs) {
        const Side& side = input(block.port_named(term.port));
        const auto failure =
            static_cast<u32>(std::countr_zero((term.failures & side.failures).to_ulong()));
        if (failure != kNoFailure) how.from.push_back(side.arrivals[failure]);
      }
      for (const Term& term : block.rules[rule].outputs)
        add(side_of(instance, block.port_named(term.port), true), term.failures, how);
    }
    for (u32 failure = kNoFailure + 1; failure < kFailures; ++failure) {
      const std::optional<u32> source = matches.unmatched[failure];
      if (!source) continue;
      const Arrival how{.cause = Arrival::kUnmatched, .from = {input(*source).arrivals[failure]}};
      for (u32 port = 0; port < inputs.size(); ++port) {
        if (block.ports[port].is_output)
          add(side_of(instance, port, true), FailureSet().set(failure), how);
      }
    }
  }

  void list_outputs() {
    std::map<std::string, FailureSet> by_name;
    for (const Side& side : sides_) {
      if (!side.is_output || !block_of(side.instance).ports[side.port].is_output) continue;
      Propagation::Output& output = made_.outputs.emplace_back(
          Propagation::Output{name_of(side), side.instance == 0, side.failures});
      for (u32 failure = kNoFailure + 1; failure < kFailures; ++failure) {
        if (side.failures[failure]) output.arrivals.push_back(side.arrivals[failure]);
      }
      by_name.emplace(output.port, side.failures);
    }
    for (const System::Result& stored : system_.results) {
      const auto found = by_name.find(stored.port);
      if (found == by_name.end() || found->second == stored.failures) continue;
      context_.warn(*stored.place.source, stored.place.begin,
                    fmt::format("the model holds {{{}}} for '{}' from an earlier analysis, which "
                                "is not what its rules give",
                                fmt::join(names_of(stored.failures), ", "), stored.port));
    }
  }

  const System& system_;
  ReadContext& context_;
  std::vector<Side> sides_;
  std::vector<u32> first_side_;  // By instance.
  std::deque<u32> due_;          // Instances whose inputs have changed.
  std::set<u32> is_due_;
  Propagation made_;
  std::vector<u32> side_of_arrival_;
  u32 carried_ = 0;
};

}  // namespace

std::vector<u32> Propagation::path_to(u32 arrival) const {
  std::set<u32> found{arrival};
  for (std::vector<u32> open{arrival}; !open.empty();) {
    const u32 last = open.back();
    open.pop_back();
    for (const u32 earlier : arrivals[last].from) {
      if (found.insert(earlier).second) open.push_back(earlier);
    }
  }
  return {found.begin(), found.end()};
}

Propagation propagate(const System& system, ReadContext& context) {
  return Propagator(system, context).run();
}

}  // namespace statewave::safety
