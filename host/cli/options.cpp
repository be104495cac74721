#include "host/cli/options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cxxopts.hpp>

#include "compiler/languages.hpp"
#include "compiler/syntax/lexer.hpp"
#include "host/cli/values.hpp"

namespace statewave {
namespace {

cxxopts::Options describe_options() {
  cxxopts::Options options(
      "statewave",
      "An exhaustive model checker for GPUs and multi-core CPUs.\n"
      "It reads behaviour protocols (.bp), architectures (.fractal, .ifte), automata (.aut,\n"
      ".aut.gz), networks (.exp), LOTOS (.lotos, .lot), CSP-M (.csp, .cspm, .fdr2), B machines\n"
      "(.mch, .ref, .imp) with or without a guide (.csp), and Rebeca (.rebeca) with or without\n"
      "its properties (.property).\n");
  options.custom_help(
      "check FILE [GUIDE] [OPTION...]   explore and check\n"
      "  statewave check FILE [GUIDE] PROPERTIES... check .props patterns and .mcl formulas\n"
      "  statewave info FILE [GUIDE] [OPTION...]    explore all, and show the slots and tables\n"
      "  statewave export FILE [GUIDE] -o OUT       write the state graph as .aut or .dot\n"
      "  statewave scenarios FILE [GUIDE]           list the distinct sequences of events\n"
      "  statewave replay FILE [GUIDE] TRACE        say whether the model allows a trace or a log\n"
      "  statewave simulate FILE [GUIDE]            step through the model, or walk it at random\n"
      "  statewave compare A B                      say whether two models behave alike\n"
      "  statewave parse FILE...                    only read the files\n"
      "  statewave eval FILE EXPRESSION             print a value of B, CSP-M or LOTOS\n"
      "  statewave environment FILE                 print the inverse of a frame protocol\n"
      "  statewave generate FILE -o DIR             write code or models; see its --help\n"
      "  statewave batch JOBS.toml -o DIR           run many checks; see 'statewave batch --help'\n"
      "  statewave contracts FILE...                derive contracts from failure rules\n"
      "  statewave bench                            measure this machine; see 'statewave bench "
      "--help'");
  options.set_width(100);
  const auto text = [] { return cxxopts::value<std::string>(); };
  auto add = options.add_options();
  add("json", "One JSON document on standard output");
  add("backend", "Where to search (default: auto)", text(), "auto|cpu|gpu");
  add("threads", "CPU threads (default: the cores this process may use)", text(), "N");
  add("memory", "Memory to use, such as 8G (default: most of what is free)", text(), "SIZE");
  add("spill", "Where states go when memory is short (default: $TMPDIR, or /var/tmp)", text(),
      "DIR");
  add("checkpoint", "Save the search here now and then, and resume it from here", text(), "DIR");
  add("checkpoint-every", "The least time between two saves (default: 10)", text(), "SECONDS");
  add("max-states", "Stop when there are more states than this", text(), "N");
  add("time-limit", "Stop after this long", text(), "SECONDS");
  add("keep-going", "Explore everything; report the first violation of each check");
  add("no-deadlock", "Do not check for deadlock (no activity)");
  add("no-invariant", "Do not check invariants, in languages that have them");
  add("no-infinite-activity", "Do not check for infinite activity");
  add("ltl", "Check this formula in place of deadlock; may be repeated", text(), "FORMULA");
  add("fair", "LTL and patterns: count only the runs that are weakly fair to each action");
  add("compositional", "Hide what no property mentions, and minimise subsystems first");
  add("report", "Also write the result as one page", text(), "OUT.html");
  add("trace", "Also write counterexamples as .puml, .itf.json or .prob2trace", text(), "OUT");
  add("search-path", "Also look here for included files; may be repeated", text(), "DIR");
  add("define", "Set a constant or an argument; may be repeated", text(), "NAME=VALUE");
  add("o,output", "The file that export writes", text(), "OUT");
  add("reduce", "Export the least graph that is bisimilar", text(), "strong|branching");
  add("hide", "Export such events as hidden steps; may be repeated", text(), "PATTERN");
  add("version", "Print the version");
  add("h,help", "Print this help");
  auto add_b = options.add_options("B");
  add_b("goal", "Look for a state with this property (default: the definition GOAL)", text(),
        "[PREDICATE]");
  add_b("set-size", "Members of a deferred set (default: 2)", text(), "N");
  add_b("minint", "The least of INT (default: -1)", text(), "N");
  add_b("maxint", "The greatest of INT and NAT (default: 3)", text(), "N");
  add_b("undefined-guards", "What an undefined guard is (default: error)", text(), "error|false");
  add_b("no-ltl", "Do not check ASSERT_LTL definitions, or Rebeca's LTL and TCTL");
  add_b("no-flatten", "Keep each variable in one slot and each operation in one table");
  add("semantics", "Rebeca (default: tts for a model with time, else core)", text(),
      "core|tts|ftts");
  add("flat", "Fractal: compose all primitives in one search");
  add("component", "Architectures: only this component, such as /store", text(), "PATH");
  add("assertion-line", "CSP-M: only the assertion on this line", text(), "N");
  add("process", "CSP-M: no assertion, but this process, for deadlock", text(), "NAME");
  return options;
}

void read_model_setting(const cxxopts::KeyValue& option, ReadSettings& settings) {
  constexpr std::int64_t kMost = std::numeric_limits<std::int64_t>::max();
  const std::string& key = option.key();
  const std::string& value = option.value();
  if (key == "component") settings.component = value;
  if (key == "process") settings.process = value;
  if (key == "assertion-line")
    settings.assertion_line = integer(option, 1, kMost, "the number of a line");
  if (key == "semantics") {
    if (value != "core" && value != "tts" && value != "ftts") refuse(option, "core, tts or ftts");
    settings.semantics = value;
  }
  if (key == "goal") settings.goal = value;
  if (key == "set-size") settings.set_size = integer(option, 1, kMost, "a positive whole number");
  if (key == "minint") settings.minint = integer(option, -kMost - 1, 0, "a whole number up to 0");
  if (key == "maxint") settings.maxint = integer(option, 0, kMost, "a whole number from 0");
  if (key == "undefined-guards") {
    if (value != "error" && value != "false") refuse(option, "error or false");
    settings.undefined_guards_are_false = value == "false";
  }
  if (key == "define") {
    const std::size_t sign = value.find('=');
    if (sign == 0 || sign == std::string::npos) refuse(option, "NAME=VALUE");
    const std::string name(trim(std::string_view(value).substr(0, sign)));
    std::erase_if(settings.defines, [&](const auto& earlier) { return earlier.first == name; });
    settings.defines.emplace_back(name, value.substr(sign + 1));
  }
}

void read_storage_setting(const cxxopts::KeyValue& option, Options& options) {
  std::error_code unknown;
  if (option.key() == "spill") {
    options.spill = option.value();
    if (!is_directory(options.spill, unknown)) refuse(option, "a folder that exists");
  }
  if (option.key() == "checkpoint") {
    options.checkpoint = option.value();
    if (options.checkpoint.empty()) refuse(option, "a folder");
  }
  if (option.key() == "checkpoint-every") {
    options.checkpoint_interval = positive(option, 1e18, "a positive number of seconds");
  }
}

void read_flag(const cxxopts::KeyValue& option, Options& options) {
  const std::string& key = option.key();
  if (key == "json") options.json = option.as<bool>();
  if (key == "keep-going") options.search.keep_going = option.as<bool>();
  if (key == "no-deadlock") options.search.check_deadlock = !option.as<bool>();
  if (key == "no-infinite-activity") options.search.check_infinite_activity = !option.as<bool>();
  if (key == "no-invariant") options.reading.check_invariant = !option.as<bool>();
  if (key == "no-ltl") options.reading.check_ltl_assertions = !option.as<bool>();
  if (key == "fair") options.reading.is_fair = option.as<bool>();
  if (key == "flat") options.reading.is_flat = option.as<bool>();
  if (key == "compositional") options.reading.is_compositional = option.as<bool>();
  if (key == "no-flatten") options.reading.flatten = !option.as<bool>();
}

Options::Command command_named(std::string_view word) {
  if (word == "check") return Options::kCheck;
  if (word == "parse") return Options::kParse;
  if (word == "info") return Options::kInfo;
  if (word == "export") return Options::kExport;
  if (word == "environment") return Options::kEnvironment;
  if (word == "eval") return Options::kEval;
  throw UsageError(fmt::format("there is no command '{}'; --help lists the commands", word));
}

void check_export(Options& options) {
  if (options.command != Options::kExport) {
    if (!options.output.empty() || options.reduction)
      throw UsageError("-o and --reduce go with 'export'");
    if (!options.hidden.empty()) throw UsageError("--hide goes with 'export'");
    return;
  }
  const std::string format = extension_of(options.output);
  if (format != ".aut" && format != ".dot")
    throw UsageError("'export' needs -o with a file that ends in .aut or .dot");
  std::error_code unknown;
  if (equivalent(options.output, options.files.front(), unknown))
    throw UsageError("-o names the model itself");
  if (!is_directory(absolute(options.output).parent_path(), unknown)) {
    throw UsageError(fmt::format("there is no folder for '{}'", options.output.string()));
  }
  options.search.keep_going = options.reading.wants_graph = true;
  options.reading.check_invariant = false;
}

// The model comes first, and its guide is the first of the other files that holds no properties.
void check_files(Options& options) {
  const std::vector<std::filesystem::path>& files = options.files;
  const bool is_check = options.command == Options::kCheck;
  options.reading.check_ltl_assertions &= is_check;
  if (!is_check && (options.reading.is_fair || !options.reading.ltl.empty())) {
    throw UsageError("--ltl and --fair go with 'check'");
  }
  if (!is_check && options.command != Options::kInfo && options.reading.is_compositional)
    throw UsageError("--compositional goes with 'check' and 'info'");
  if (options.command == Options::kParse || options.command == Options::kEval) return;
  if (is_property_file(files.front()))
    throw UsageError(fmt::format("the model comes before '{}'", files.front().string()));
  bool has_guide = false;
  for (auto file = files.begin() + 1; file != files.end(); ++file) {
    if (is_property_file(*file)) {
      if (!is_check) throw UsageError(fmt::format("'{}' goes with 'check'", file->string()));
    } else if (std::exchange(has_guide, true) || !goes_with(files.front(), *file)) {
      throw UsageError(fmt::format("'{}' cannot go with '{}': check one model at a time",
                                   file->string(), files.front().string()));
    }
  }
}

void read_command(const std::vector<std::string>& words, Options& options) {
  if (words.empty()) throw UsageError("no command was given; try 'statewave check FILE'");
  options.command = command_named(words.front());
  options.files.assign(words.begin() + 1, words.end());
  if (options.files.empty() || options.files.front().empty()) {
    throw UsageError(fmt::format("'{}' needs a model file", words.front()));
  }
  options.search.keep_going |= options.command == Options::kInfo;
  check_export(options);
  if (options.reading.process && options.reading.assertion_line) {
    throw UsageError("--process and --assertion-line cannot go together");
  }
  if (options.command == Options::kEval) {
    if (words.size() != 3) throw UsageError("'eval' needs a file and one expression, in quotes");
    options.text = words[2];
    options.files.pop_back();
  }
  if (options.command == Options::kEnvironment && words.size() != 2)
    throw UsageError("'environment' needs one file");
  check_files(options);
}

}  // namespace

std::vector<std::string> spell_out(std::span<const char* const> arguments) {
  std::vector<std::string> words(arguments.begin(), arguments.end());
  for (auto word = words.begin(); word != words.end(); ++word) {
    const auto next = word + 1;
    const bool has_value = next != words.end() && !next->starts_with("--");
    if (*word == "--goal" && (!has_value || is_model_file(*next))) *word += '=';
    if (word - words.begin() == 2 && words[1] == "eval" && has_value && !word->starts_with('-') &&
        next->starts_with('-')) {
      next->insert(0, " ");
    }
  }
  return words;
}

void borrow_options(cxxopts::Options& options, const std::string& group,
                    std::initializer_list<std::string_view> names) {
  const cxxopts::Options all = describe_options();
  for (const std::string& own_group : all.groups()) {
    for (const cxxopts::HelpOptionDetails& option : all.group_help(own_group).options) {
      const std::string& name = option.l.front();
      if (std::ranges::count(names, name) == 0) continue;
      options.add_options(group)(
          name, option.desc,
          option.is_boolean ? cxxopts::value<bool>() : cxxopts::value<std::string>(),
          option.arg_help);
    }
  }
}

void read_option(const cxxopts::KeyValue& option, Options& options) {
  SearchOptions& search = options.search;
  read_flag(option, options);
  const std::string& key = option.key();
  read_model_setting(option, options.reading);
  if (key == "output") options.output = option.value();
  if (key == "ltl") options.reading.ltl.push_back(option.value());
  if (key == "hide") options.hidden.emplace_back(option.value());
  if (key == "report") options.report = option.value();
  if (key == "trace") options.traces.emplace_back(option.value());
  if (key == "reduce") {
    if (option.value() != "strong" && option.value() != "branching")
      refuse(option, "strong or branching");
    options.reduction = option.value() == "strong" ? Equivalence::kStrong : Equivalence::kBranching;
  }
  if (key == "backend") search.engine.backend = backend_choice(option);
  if (key == "memory") options.memory = size_in_bytes(option);
  read_storage_setting(option, options);
  if (key == "search-path") options.search_path.emplace_back(option.value());
  if (key == "max-states") search.max_states = positive(option, ~u64{0}, "a positive whole number");
  if (key == "time-limit")
    search.time_limit = positive(option, 1e18, "a positive number of seconds");
  if (key == "threads") {
    options.threads = static_cast<unsigned>(
        positive(option, kMaxThreads, fmt::format("a number from 1 to {}", kMaxThreads)));
  }
}

Options parse_options(std::span<const char* const> arguments) {
  cxxopts::Options described = describe_options();
  Options options;
  // A wrong command says more than the options that it does not have.
  if (arguments.size() > 1 && arguments[1][0] != '-') command_named(arguments[1]);
  try {
    const std::vector<std::string> words = spell_out(arguments);
    std::vector<const char*> texts(words.size());
    std::ranges::transform(words, texts.begin(), &std::string::c_str);
    const cxxopts::ParseResult parsed =
        described.parse(static_cast<int>(texts.size()), texts.data());
    if (parsed.count("help") != 0) {
      options.command = Options::kPrint;
      options.text = described.help() +
                     "\nExit status: 0 pass, 1 violation, 2 bad input or usage, 3 incomplete, 4 "
                     "device or internal failure.\n";
    } else if (parsed.count("version") != 0) {
      options.command = Options::kPrint;
      options.text = "statewave " STATEWAVE_VERSION "\n";
    } else {
      for (const cxxopts::KeyValue& option : parsed.arguments()) read_option(option, options);
      read_command(parsed.unmatched(), options);
    }
  } catch (const cxxopts::exceptions::exception& error) {
    throw UsageError(fmt::format("{}; --help lists the options", error.what()));
  }
  return options;
}

std::vector<std::string> idle_hiding(std::span<const EventPattern> patterns,
                                     const std::vector<std::string>& events) {
  std::vector<std::string> warnings;
  for (const EventPattern& pattern : patterns) {
    if (std::ranges::none_of(events, [&](const auto& event) { return pattern.matches(event); })) {
      warnings.push_back(fmt::format("--hide '{}' fits no event that can happen", pattern.text()));
    }
  }
  return warnings;
}

bool wants_json(std::span<const char* const> arguments) {
  return std::ranges::any_of(arguments, [](std::string_view word) { return word == "--json"; });
}

}  // namespace statewave
