#include "host/safety/contracts.hpp"

#include "compiler/safety/contracts.hpp"
#include "host/command/generated.hpp"
#include "host/safety/analysis.hpp"
#include "host/system/resources.hpp"

namespace statewave {
namespace {

command::Status derive_contracts(const cxxopts::ParseResult& parsed, const Console& console) {
  const std::vector<std::filesystem::path> files(parsed.unmatched().begin(),
                                                 parsed.unmatched().end());
  const bool has_mapping = parsed.count("map") != 0;
  const std::filesystem::path output =
      parsed.count("output") != 0 ? parsed["output"].as<std::string>() : "";
  if (files.empty()) throw UsageError("'contracts' needs files of rules, or a CHESS model");
  if (parsed.count("output") != 0 && (!has_mapping || extension_of(output) != ".property"))
    throw UsageError("-o goes with --map, and needs a file that ends in .property");

  const AllocationLimit limit(command::usable_memory(std::nullopt));
  ReadContext context;
  safety::System system;
  safety::read_system(files, context, system);
  const safety::Propagation propagation =
      system.root ? safety::propagate(system, context) : safety::Propagation();
  std::string text =
      has_mapping
          ? safety::write_assertions(system, context.read(parsed["map"].as<std::string>()), context)
          : analysis_as_text(system, propagation);
  command::Json result{{"format", 1}, {"verdict", "pass"}, {"diagnostics", command::Json::array()}};
  for (const Diagnostic& warning : context.warnings) {
    console.err << render(warning);
    result["diagnostics"].push_back(command::json_of(warning));
  }
  if (has_mapping) result["property"] = text;
  if (!output.empty()) {
    result["files"] = command::write_generated({{output.filename(), text}}, output.parent_path(),
                                               parsed["force"].as<bool>(), context.inputs);
    text = printable(output.string()) + '\n';
  }
  if (parsed["json"].as<bool>()) {
    result.update(analysis_as_json(system, propagation));
    text = command::json_text(result);
  }
  console.out << text;
  return command::kSuccess;
}

}  // namespace

int run_contracts(std::span<const char* const> arguments, const Console& console) {
  cxxopts::Options options(
      "statewave contracts",
      "Prints the assumption and the guarantee of each failure rule, from .fptc files or a CHESS\n"
      "model (.uml). Of a model it also says which failures reach each output, and how.\n");
  options.custom_help("FILE... [OPTION...]");
  auto add = options.add_options();
  add("map", "Print the contracts as assertions about a Rebeca model, by this mapping",
      cxxopts::value<std::string>(), "FILE");
  add("o,output", "Write those to a file", cxxopts::value<std::string>(), "OUT.property");
  add("force", "Write over a file that differs");
  return command::execute(
      {std::move(options), "0 done, 2 bad input or usage, 3 too little memory.",
       [&](const cxxopts::ParseResult& parsed) { return derive_contracts(parsed, console); }},
      arguments, console);
}

}  // namespace statewave
