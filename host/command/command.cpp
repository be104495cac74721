#include "host/command/command.hpp"

#include "host/system/resources.hpp"

namespace statewave::command {
namespace {

Status report(const Diagnostic& error, Status status, bool as_json, const Console& console) {
  console.err << render(error);
  if (!as_json) return status;
  console.out << json_text({{"format", 1},
                            {"verdict", verdict_of(status)},
                            {"diagnostics", Json::array({json_of(error)})}});
  return status;
}

Status parse_and_run(Command& command, std::span<const char* const> arguments,
                     const Console& console) {
  const auto fail = [&](const Diagnostic& error, Status status) {
    return report(error, status, wants_json(arguments), console);
  };
  try {
    command.options.set_width(100);
    command.options.add_options()("json", "One JSON document on standard output")(
        "h,help", "Print this help");
    const cxxopts::ParseResult parsed =
        command.options.parse(static_cast<int>(arguments.size() - 1), arguments.data() + 1);
    if (parsed.count("help") == 0) return command.run(parsed);
    console.out << command.options.help() << "\nExit status: " << command.statuses << '\n';
    return kSuccess;
  } catch (const cxxopts::exceptions::exception& error) {
    return fail({.message = fmt::format("{}; --help lists the options", error.what())}, kBadInput);
  } catch (const UsageError& error) {
    return fail({.message = error.what()}, kBadInput);
  } catch (const InputError& error) {
    return fail(error.diagnostic(), kBadInput);
  } catch (const std::bad_alloc&) {
    return fail({.message = "there is not enough memory"}, kIncomplete);
  } catch (const std::exception& error) {
    return fail({.message = error.what()}, kFailure);
  }
}

}  // namespace

const char* verdict_of(Status status) {
  return name_of(status == kFailure ? Verdict::kError : static_cast<Verdict>(status));
}

std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json json_of(const Diagnostic& diagnostic) {
  Json json{{"severity", diagnostic.severity_name()}, {"message", diagnostic.message}};
  if (!diagnostic.file.empty()) {
    json.update(
        {{"file", diagnostic.file}, {"line", diagnostic.line}, {"column", diagnostic.column}});
  }
  return json;
}

u64 usable_memory(std::optional<u64> asked) {
  return std::min(available_memory() / 10 * 9, asked.value_or(~u64{0}));
}

unsigned thread_count(const cxxopts::KeyValue& option) {
  return static_cast<unsigned>(
      positive(option, kMaxThreads, fmt::format("a number from 1 to {}", kMaxThreads)));
}

int execute(Command command, std::span<const char* const> arguments, const Console& console) {
  const Status status = parse_and_run(command, arguments, console);
  if (console.out << std::flush) return status;
  return report({.message = "standard output could not be written"}, kFailure, false, console);
}

}  // namespace statewave::command
