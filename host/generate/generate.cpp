#include "host/generate/generate.hpp"

#include "compiler/generators.hpp"
#include "host/command/command.hpp"
#include "host/command/generated.hpp"

namespace statewave {
namespace {

command::Status generate(const cxxopts::ParseResult& parsed, const Console& console) {
  Options options;
  std::string language;
  for (const cxxopts::KeyValue& option : parsed.arguments()) {
    read_option(option, options);
    if (option.key() != "language") continue;
    language = option.value();
    if (language != "java" && language != "cpp") refuse(option, "java or cpp");
  }
  if (parsed.unmatched().size() != 1 || options.output.empty()) {
    throw UsageError("'generate' needs one model, and -o with a folder");
  }
  ReadContext context;
  context.settings = options.reading;
  context.search_path = options.search_path;
  const GeneratedFiles files = generate_files(parsed.unmatched()[0], language, context);
  command::Json result{{"format", 1}, {"verdict", "pass"}, {"diagnostics", command::Json::array()}};
  for (const Diagnostic& warning : context.warnings) {
    console.err << render(warning);
    result["diagnostics"].push_back(command::json_of(warning));
  }
  const auto paths =
      command::write_generated(files, options.output, parsed["force"].as<bool>(), context.inputs);
  result["files"] = paths;
  if (!options.json)
    for (const std::string& path : paths) console.out << printable(path) << '\n';
  if (options.json) console.out << command::json_text(result);
  return command::kSuccess;
}

}  // namespace

int run_generate(std::span<const char* const> arguments, const Console& console) {
  cxxopts::Options options(
      "statewave generate",
      "From a protocol (.bp, .fractal): skeletons of a component, with a "
      "wrapper that logs its calls.\n"
      "From fault-tolerant elements (.ifte): the same model in B and in CSP-M.\n"
      "From a CHESS model (.uml): a skeleton in Timed Rebeca.\n");
  options.custom_help("FILE -o DIR [OPTION...]");
  auto add = options.add_options();
  add("o,output", "The folder to write to", cxxopts::value<std::string>(), "DIR");
  add("language", "Of the skeletons (default: both)", cxxopts::value<std::string>(), "java|cpp");
  add("component", "The one whose protocol is meant (default: the whole)",
      cxxopts::value<std::string>(), "NAME");
  add("force", "Write over files that differ");
  borrow_options(options, "", {"search-path", "define"});
  return command::execute(
      {std::move(options), "0 written, 2 bad input or usage.",
       [&](const cxxopts::ParseResult& parsed) { return generate(parsed, console); }},
      arguments, console);
}

}  // namespace statewave
