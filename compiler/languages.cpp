#include "compiler/languages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "compiler/b/compile.hpp"
#include "compiler/bp/compile.hpp"
#include "compiler/compositional/reduction.hpp"
#include "compiler/csp/compile.hpp"
#include "compiler/fractal/compile.hpp"
#include "compiler/ifte/compile.hpp"
#include "compiler/logic/specification.hpp"
#include "compiler/lotos/compile.hpp"
#include "compiler/lts/compile.hpp"
#include "compiler/rebeca/compile.hpp"
#include "compiler/syntax/lexer.hpp"

namespace statewave {
namespace {

enum Feature : u8 {
  kConstants = 1,
  kGoals = 2,
  kScripts = 4,
  kGuides = 8,
  kActors = 16,
  kParts = 32,
  kLevels = 64,
  kAnyCase = 128,
};

struct Language {
  std::string_view extension;
  std::vector<Task> (*plan)(const Source&, ReadContext&);
  void (*check_syntax)(const Source&,
                       ReadContext&) = nullptr;  // Null where compiling costs no more.
  std::vector<std::string> (*evaluate)(const Source&, const Source&, ReadContext&) = nullptr;
  int features = 0;
};

template <Network (*kCompile)(const Source&, ReadContext&)>
std::vector<Task> one_task(const Source& source, ReadContext& context) {
  return {{[network = std::make_shared<Network>(kCompile(source, context))] {
    return std::move(*network);
  }}};
}

constexpr Language machine(std::string_view extension) {
  return {extension, one_task<b::compile>, b::check_syntax, b::evaluate,
          kConstants | kGoals | kGuides};
}

constexpr Language script(std::string_view extension) {
  return {extension, csp::compile, csp::check_syntax, csp::evaluate, kConstants | kScripts};
}

constexpr Language lotos_file(std::string_view extension) {
  return {extension, one_task<lotos::compile>, lotos::check_syntax, lotos::evaluate,
          kConstants | kAnyCase};
}

constexpr std::array kLanguages{
    Language{".bp", one_task<bp::compile>, bp::check_syntax},
    Language{".fractal", fractal::compile, fractal::check_syntax, nullptr,
             kConstants | kParts | kLevels},
    Language{".ifte", ifte::compile, ifte::check_syntax, nullptr, kConstants | kParts},
    Language{".aut", one_task<lts::compile_aut>},
    Language{".aut.gz", one_task<lts::compile_aut>},
    Language{".exp", one_task<lts::compile_exp>, nullptr, nullptr, kConstants},
    machine(".mch"),
    machine(".ref"),
    machine(".imp"),
    script(".csp"),
    script(".cspm"),
    script(".fdr2"),
    lotos_file(".lotos"),
    lotos_file(".lot"),
    Language{".rebeca", one_task<rebeca::compile>, rebeca::check_syntax, nullptr,
             kConstants | kActors},
};

bool is_actor_property_file(const std::filesystem::path& path) {
  return extension_of(path) == ".property";
}

const Language& language_of(const std::filesystem::path& path) {
  if (is_actor_property_file(path)) Source(path, "").fail(0, "this goes after its .rebeca model");
  if (is_property_file(path)) Source(path, "").fail(0, "this goes after its model, with 'check'");
  const std::string extension = extension_of(path);
  if (extension == ".fptc" || extension == ".uml")
    Source(path, "").fail(0, "failure rules and CHESS models go with 'contracts' and 'generate'");
  std::vector<std::string> known;
  for (const Language& language : kLanguages) {
    if (language.extension == extension) return language;
    known.emplace_back(language.extension);
  }
  Source(path, "").fail(
      0, "the file's extension must name its language: " + list_some(known, known.size()));
}

bool has(const std::filesystem::path& path, Feature feature) {
  const auto* found = std::ranges::find(kLanguages, extension_of(path), &Language::extension);
  return found != kLanguages.end() && (found->features & feature) != 0;
}

// "name.aut.gz" stands in for a missing "name.aut".
Source read_model(const std::filesystem::path& path, ReadContext& context) {
  const std::filesystem::path compressed = path.string() + ".gz";
  std::error_code unknown;
  const bool stands_in =
      extension_of(path) == ".aut" && !exists(path, unknown) && exists(compressed, unknown);
  return context.read(stands_in ? compressed : path);
}

// Takes the files of properties out of the companions.
std::shared_ptr<logic::Specification> read_specification(ReadContext& context) {
  auto specification = std::make_shared<logic::Specification>(context);
  for (const std::filesystem::path& path : context.companions) {
    if (is_property_file(path)) specification->read_file(path);
  }
  std::erase_if(context.companions, is_property_file);
  for (const std::string& formula : context.settings.ltl) specification->read_formula(formula);
  context.settings.wants_graph |= specification->is_given();
  context.settings.check_ltl_assertions &=
      !specification->is_given() || std::ranges::any_of(context.companions, is_actor_property_file);
  return specification;
}

}  // namespace

bool is_model_file(const std::filesystem::path& path) {
  return std::ranges::count(kLanguages, extension_of(path), &Language::extension) != 0;
}

bool is_property_file(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  return extension == ".mcl" || extension == ".props";
}

bool ignores_case(const std::filesystem::path& model) {
  return has(model, kAnyCase);
}

bool goes_with(const std::filesystem::path& model, const std::filesystem::path& other) {
  return (has(model, kGuides) && has(other, kScripts)) ||
         (has(model, kActors) && is_actor_property_file(other));
}

std::vector<Task> plan_tasks(const std::filesystem::path& path, ReadContext& context) {
  const Language& language = language_of(path);
  const ReadSettings& settings = context.settings;
  const auto refuse = [&](bool is_given, Feature feature, std::string_view option) {
    if (is_given && (language.features & feature) == 0) {
      Source(path, "").fail(0, fmt::format("{} does not apply to this language", option));
    }
  };
  refuse(!settings.defines.empty(), kConstants, "--define");
  refuse(settings.goal.has_value(), kGoals, "--goal");
  refuse(settings.process.has_value(), kScripts, "--process");
  refuse(settings.assertion_line.has_value(), kScripts, "--assertion-line");
  refuse(settings.semantics.has_value(), kActors, "--semantics");
  refuse(settings.component.has_value(), kParts, "--component");
  refuse(settings.is_flat, kLevels, "--flat");
  const Source source = read_model(path, context);
  const auto specification = read_specification(context);
  std::vector<Task> tasks = language.plan(source, context);
  for (Task& task : tasks) {
    task.compile = [specification, path, &settings, claim = task.claim,
                    compile = std::move(task.compile)] {
      Network network = compile();
      if (settings.is_compositional && !compositional::can_reduce(network)) {
        Source(path, "").fail(0, claim
                                     ? fmt::format("--compositional does not apply to {}; it takes "
                                                   "':[deadlock free [F]]', '[T=' and --process",
                                                   in_quotes(claim->name))
                                     : "--compositional does not apply to this language");
      }
      return specification->attach(std::move(network));
    };
  }
  return tasks;
}

Network compile_file(const std::filesystem::path& path, ReadContext& context) {
  return plan_tasks(path, context).at(0).compile();
}

Network compile_component(const std::filesystem::path& path, const std::string& name,
                          ReadContext& context) {
  if (extension_of(path) == ".bp") return bp::compile_component(context.read(path), name, context);
  if (extension_of(path) != ".fractal")
    Source(path, "").fail(0, "--component does not apply to this language");
  return fractal::compile_component(context.read(path), name, context);
}

void parse_file(const std::filesystem::path& path, ReadContext& context) {
  if (is_property_file(path)) {
    logic::Specification(context).read_file(path);
    return;
  }
  const Language& language = language_of(path);
  if (language.check_syntax == nullptr) {
    language.plan(read_model(path, context), context).at(0).compile();
  } else {
    language.check_syntax(read_model(path, context), context);
  }
}

std::vector<std::string> evaluate_in_file(const std::filesystem::path& path,
                                          const std::string& formula, ReadContext& context) {
  const Language& language = language_of(path);
  if (language.evaluate == nullptr)
    Source(path, "").fail(0, "'eval' takes a file of B, CSP-M or LOTOS");
  return language.evaluate(read_model(path, context), Source("expression", formula), context);
}

}  // namespace statewave
