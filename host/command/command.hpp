// What the commands with options of their own share: help, errors and exit statuses.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>

#include "host/cli/program.hpp"
#include "host/cli/values.hpp"

namespace statewave::command {

using Json = nlohmann::ordered_json;

enum Status : u8 { kSuccess, kViolation, kBadInput, kIncomplete, kFailure };

// The verdict that goes with an exit status.
const char* verdict_of(Status status);

// Indented, and with a last line end. Bytes that are not UTF-8 become U+FFFD.
std::string json_text(const Json& json);

Json json_of(const Diagnostic& diagnostic);

// What this machine and --memory allow. A tenth of what is free is left to the system.
u64 usable_memory(std::optional<u64> asked);

unsigned thread_count(const cxxopts::KeyValue& option);

struct Command {
  cxxopts::Options options;  // Without --help and --json, which every command has.
  std::string_view statuses;
  std::function<Status(const cxxopts::ParseResult&)> run;
};

// Takes the arguments with the program's name and the command's, and returns the exit status.
// Whatever the command throws becomes a message.
int execute(Command command, std::span<const char* const> arguments, const Console& console);

}  // namespace statewave::command
