// The command line, read into plain data.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <stdexcept>

#include "compiler/logic/events.hpp"
#include "compiler/network/bisimulation.hpp"
#include "host/search/search.hpp"

namespace statewave {

struct Options {
  enum Command : u8 { kCheck, kInfo, kExport, kParse, kEval, kEnvironment, kPrint };

  Command command = kCheck;
  bool json = false;
  std::string text;  // What kPrint prints: the help or the version. For kEval, the expression.
  std::vector<std::filesystem::path> files;
  std::vector<std::filesystem::path> search_path;
  std::optional<u64> memory;
  std::optional<unsigned> threads;
  std::filesystem::path spill;
  std::filesystem::path checkpoint;
  double checkpoint_interval = 10;
  ReadSettings reading;
  std::filesystem::path output;
  std::optional<Equivalence> reduction;
  std::vector<EventPattern> hidden;
  std::filesystem::path report;
  std::vector<std::filesystem::path> traces;
  SearchOptions search;
};

class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Takes the arguments with the program's name. Throws UsageError.
Options parse_options(std::span<const char* const> arguments);

// The option parser knows neither of a value that may be left out, nor of a formula with a sign.
std::vector<std::string> spell_out(std::span<const char* const> arguments);

// A warning for each pattern of --hide that fits none of the events.
std::vector<std::string> idle_hiding(std::span<const EventPattern> patterns,
                                     const std::vector<std::string>& events);

// Answers even for a command line that is otherwise wrong.
bool wants_json(std::span<const char* const> arguments);

}  // namespace statewave
