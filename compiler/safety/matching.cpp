// The combinations are too many to list, so the ports are taken in turn. Combinations that agree on
// the rules that are still open, and on the best match so far, have the same future and are merged.
#include "compiler/safety/matching.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace statewave::safety {
namespace {

constexpr u64 kMostMatchingSteps = 20'000'000;

struct Progress {
  std::vector<u32> open;  // Rules that have matched at some of their ports, and have more.
  int best = -1;

  auto operator<=>(const Progress&) const = default;
};

class Matcher {
 public:
  explicit Matcher(const Block& block) : block_(block), demands_(block.ports.size()) {
    for (u32 rule = 0; rule < block.rules.size(); ++rule) {
      Span& span = spans_.emplace_back();
      for (const Term& term : block.rules[rule].inputs) {
        const u32 port = block.port_named(term.port);
        demands_[port].emplace(rule, term.failures);
        span = {std::min(span.first, port), std::max(span.last, port),
                span.weight + (term.failures.all() ? 0 : 1)};
      }
    }
  }

  Matches run(std::span<const FailureSet> inputs, const std::function<void()>& poll) {
    std::map<Progress, Matches> layer;
    layer.try_emplace({});
    for (u32 port = 0; port < inputs.size(); ++port) {
      if (inputs[port].none()) continue;
      std::map<Progress, Matches> next;
      for (const auto& [progress, found] : layer) {
        poll();
        for (u32 failure = 0; failure < kFailures; ++failure) {
          if (inputs[port][failure]) step(progress, found, port, failure, next);
        }
      }
      layer = std::move(next);
    }
    Matches all;
    for (auto& [progress, found] : layer) {
      all.rules.merge(found.rules);
      if (progress.best < 0) all.unmatched = found.unmatched;
    }
    return all;
  }

 private:
  struct Span {
    u32 first = ~u32{0};
    u32 last = 0;
    int weight = 0;
  };

  void step(const Progress& progress, const Matches& found, u32 port, u32 failure,
            std::map<Progress, Matches>& next) {
    const std::map<u32, FailureSet>& demands = demands_[port];
    steps_ += 16 + progress.open.size() + demands.size() + found.rules.size();
    if (steps_ > kMostMatchingSteps)
      block_.place.fail(
          fmt::format("the rules of '{}' have too many combinations to analyse", block_.name));
    std::vector<u32> alive = progress.open;
    for (const auto& demand : demands) {
      if (spans_[demand.first].first == port) alive.push_back(demand.first);
    }
    std::erase_if(alive,
                  [&](u32 rule) { return demands.contains(rule) && !demands.at(rule)[failure]; });
    Progress onward{{}, progress.best};
    for (const u32 rule : alive) {
      if (spans_[rule].last == port) onward.best = std::max(onward.best, spans_[rule].weight);
      if (spans_[rule].last != port) onward.open.push_back(rule);
    }
    Matches& merged = next[onward];
    if (onward.best == progress.best) merged.rules.insert(found.rules.begin(), found.rules.end());
    for (const u32 rule : alive) {
      if (spans_[rule].last == port && spans_[rule].weight == onward.best)
        merged.rules.insert(rule);
    }
    for (u32 i = 0; i < kFailures; ++i) {
      if (!merged.unmatched[i]) merged.unmatched[i] = found.unmatched[i];
    }
    if (!merged.unmatched[failure]) merged.unmatched[failure] = port;
  }

  const Block& block_;
  std::vector<std::map<u32, FailureSet>> demands_;  // By port: what each rule asks of it.
  std::vector<Span> spans_;                         // By rule: the ports that it names.
  u64 steps_ = 0;
};

}  // namespace

Matches match_rules(const Block& block, std::span<const FailureSet> inputs,
                    const std::function<void()>& poll) {
  Matches matches = Matcher(block).run(inputs, poll);
  for (u32 rule = 0; rule < block.rules.size(); ++rule) {
    if (block.rules[rule].inputs.empty()) matches.rules.insert(rule);
  }
  return matches;
}

}  // namespace statewave::safety
