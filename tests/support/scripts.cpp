#include "tests/support/scripts.hpp"

#include <fmt/core.h>

#include <sstream>

#include "compiler/languages.hpp"
#include "host/cli/program.hpp"
#include "host/search/tasks.hpp"

namespace statewave::testing {
namespace {

SearchResult run_script(Folder& folder, std::string_view text, const SearchOptions& options) {
  return run_tasks(
      plan_tasks(folder.write("script.csp", text), folder.context),
      {[](const std::function<void()>& work) { work(); },
       [&](const Model& model, SearchNumber /*number*/) { return search(model, options); }});
}

}  // namespace

SearchResult check_script(std::string_view text, const SearchOptions& options) {
  Folder folder;
  return run_script(folder, text, options);
}

StateSpace space_of(std::string_view text, const std::string& process) {
  Folder folder;
  folder.context.settings.process = process;
  StateSpace found;
  SearchOptions options = on_cpu();
  options.on_graph = [&](StateSpace space) { found = std::move(space); };
  run_script(folder, text, options);
  return found;
}

std::string script_error(std::string_view text) {
  try {
    check_script(text);
  } catch (const InputError& error) {
    const Diagnostic& found = error.diagnostic();
    return fmt::format("{}:{}: {}", found.line, found.column, found.message);
  }
  return "no error";
}

Answer run_command(const std::vector<std::string>& arguments) {
  std::vector<const char*> words{"statewave"};
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  std::ostringstream text;
  const int status = run_program(words, {text, text});
  return {status, text.str()};
}

}  // namespace statewave::testing
