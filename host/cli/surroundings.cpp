#include "host/cli/surroundings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "host/system/resources.hpp"

namespace statewave {

// A tenth of what is free is left to the system.
u64 memory_left(const Options& options, u32 sharers) {
  const u64 free = available_memory() / 10 * 9 / sharers;
  if (!options.memory) return free;
  return std::min(free, *options.memory - std::min(*options.memory, resident_bytes()));
}

EngineOptions engine_options(const Options& options, Neighbours neighbours) {
  EngineOptions engine = options.search.engine;
  engine.cpu.threads =
      options.threads.value_or(std::max(available_cores() / neighbours.on_same_cores, 1U));
  engine.cpu.free_bytes = memory_left(options, neighbours.count);
  engine.gpu_turn = neighbours.place;
  if (options.memory) engine.device_memory = *options.memory;
  const char* temporary = std::getenv("TMPDIR");
  if (temporary != nullptr && *temporary != 0) engine.spill_folder = temporary;
  if (!options.spill.empty()) engine.spill_folder = options.spill;
  return engine;
}

std::vector<std::string> telling_options(const Options& options) {
  const ReadSettings& reading = options.reading;
  std::vector<std::string> words;
  const auto flag = [&](bool is_set, const char* name) {
    if (is_set) words.emplace_back(name);
  };
  const auto value = [&](const auto& given, const char* name) {
    if (given) words.push_back(fmt::format("{}={}", name, *given));
  };
  flag(options.command == Options::kExport, "export");
  flag(options.search.keep_going, "--keep-going");
  flag(!options.search.check_deadlock, "--no-deadlock");
  flag(!options.search.check_infinite_activity, "--no-infinite-activity");
  flag(!reading.check_invariant, "--no-invariant");
  flag(!reading.flatten, "--no-flatten");
  flag(reading.undefined_guards_are_false, "--undefined-guards=false");
  flag(reading.is_fair, "--fair");
  flag(reading.is_compositional, "--compositional");
  flag(options.command == Options::kCheck && !reading.check_ltl_assertions, "--no-ltl");
  for (std::size_t i = 0; i < reading.ltl.size(); ++i) {
    words.push_back(fmt::format("--ltl[{}]={}", i, reading.ltl[i]));
  }
  flag(reading.is_flat, "--flat");
  value(reading.component, "--component");
  value(reading.process, "--process");
  value(reading.assertion_line, "--assertion-line");
  value(reading.set_size, "--set-size");
  value(reading.minint, "--minint");
  value(reading.maxint, "--maxint");
  value(reading.semantics, "--semantics");
  value(reading.goal, "--goal");
  for (const auto& [name, text] : reading.defines) {
    words.push_back(fmt::format("--define={}={}", name, text));
  }
  std::ranges::sort(words);
  return words;
}

}  // namespace statewave
