#include "tests/support/files.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <cstdlib>

#include "compiler/languages.hpp"
#include "host/search/tasks.hpp"
#include "tests/support/searching.hpp"

namespace statewave::testing {

Folder::Folder() {
  std::string name = std::filesystem::temp_directory_path() / "statewave-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("no temporary folder");
  path_ = name;
}

Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string Folder::write(const std::string& name, std::string_view text) {
  const std::filesystem::path file = path_ / name;
  create_directories(file.parent_path());
  gzFile out = gzopen(file.c_str(), name.ends_with(".gz") ? "wb" : "wbT");
  gzwrite(out, text.data(), static_cast<unsigned>(text.size()));
  EXPECT_EQ(gzclose(out), Z_OK);
  return file;
}

SearchResult Folder::check(const std::string& name, std::string_view text) {
  return run_tasks(plan_tasks(write(name, text), context),
                   {[](const std::function<void()>& work) { work(); },
                    [](const Model& model, SearchNumber) { return search(model, on_cpu()); }});
}

std::string Folder::refusal(const std::string& name, std::string_view text) {
  try {
    compile_file(write(name, text), context);
  } catch (const InputError& error) {
    return fmt::format("{}:{}: {}", error.diagnostic().line, error.diagnostic().column,
                       error.what());
  }
  return "accepted";
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string result;
  for (; times > 0; --times) result += text;
  return result;
}

}  // namespace statewave::testing
