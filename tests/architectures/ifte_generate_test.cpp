// The B machine and the CSP-M of an architecture, against the architecture itself.
#include <fmt/ranges.h>

#include <random>

#include "compiler/generators.hpp"
#include "tests/architectures/writing.hpp"

namespace statewave::testing {
namespace {

std::string random_architecture(u32 seed) {
  std::mt19937 random(seed);
  const auto some = [&](Words names, u32 in_ten) {
    std::erase_if(names, [&](const std::string&) { return random() % 10 >= in_ten; });
    return names.empty() ? "[]" : fmt::format("['{}']", fmt::join(names, "', '"));
  };
  const Words exceptions{"A", "B", "C"};
  std::string text = "exceptions = { A = [], B = 'A', C = [] }\nclients.user.calls = 'e0'\n";
  text += fmt::format("subsumption = {}\n", random() % 2 == 0);
  text += "opened = " + some({"e0", "e1", "e2", "e3"}, 5) + "\n";
  for (const char* name : {"I", "J"})
    text += fmt::format("interfaces.{} = {}\n", name, some(exceptions, 8));
  const Words calls{"['e1', 'e2.I']", "{ I = 'e2.J', J = 'e2' }", "[]", "[]"};
  for (std::size_t i = 0; i < calls.size(); ++i) {
    text += fmt::format("[components.e{}]\nprovides = ['I', 'J']\ncalls = {}\nretries = {}\n", i,
                        calls[i], random() % 2 == 0);
    for (const char* key : {"raises", "masks"})
      text += fmt::format("{} = {}\n", key, some(exceptions, 4));
    text += "rejects = " + some(exceptions, 1) + "\n";
    if (random() % 6 == 0) text += "signals = " + some(exceptions, 8) + "\n";
    if (random() % 4 == 0) text += "converts.C = " + some(exceptions, 6) + "\n";
    if (i < 2 && random() % 2 == 0) text += "replicas = ['e2', 'e3']\n";
  }
  return text;
}

std::string without_prefixes(std::string text) {
  for (const char* prefix : {"el_", "if_", "ex_"}) {
    for (std::size_t at = 0; (at = text.find(prefix, at)) != std::string::npos;) text.erase(at, 3);
  }
  return text;
}

bool fails(const nlohmann::json& result, std::string_view kind) {
  return std::ranges::any_of(result["checks"], [&](const nlohmann::json& entry) {
    return entry["kind"] == kind && entry["verdict"] == "fail";
  });
}

TEST(GeneratedArchitectures, HaveTheSameGraphAndVerdicts) {
  std::map<bool, int> seen;
  for (u32 seed = 0; seed < 25; ++seed) {
    Folder folder;
    const std::string text = random_architecture(seed);
    SCOPED_TRACE(text);
    const std::string model = folder.write("m.ifte", text);
    const nlohmann::json own = call({"check", model, "--json", "--component=/"}).json();
    for (const GeneratedFile& file : generate_files(model, "", folder.context)) {
      const std::string path = folder.write(file.name, without_prefixes(file.text));
      EXPECT_EQ(call({"compare", model, path, "--relation", "strong"}).status, 0) << file.name;
      const nlohmann::json result = call({"check", path, "--json", "--keep-going"}).json();
      const bool is_machine = file.name.ends_with(".mch");
      EXPECT_EQ(fails(result, is_machine ? "invariant" : "refinement"), fails(own, "invariant"))
          << result;
      if (!is_machine) continue;
      EXPECT_EQ(result["states"], own["states"]);
      EXPECT_EQ(result["transitions"], own["transitions"]);
    }
    ++seen[fails(own, "invariant")];
  }
  EXPECT_GE(seen[true], 3);
  EXPECT_GE(seen[false], 3);
}

}  // namespace
}  // namespace statewave::testing
