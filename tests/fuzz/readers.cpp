// What libFuzzer runs. It writes each input to the file that STATEWAVE_FUZZ_FILE names, and reads
// that as the program would. Any end but an InputError is a finding.
#include <cstdlib>
#include <fstream>

#include "compiler/languages.hpp"
#include "compiler/logic/specification.hpp"
#include "compiler/safety/contracts.hpp"

namespace statewave {
namespace {

// A file that is not read alone gets an example model for company.
void read_as_the_program_would(const std::filesystem::path& path) {
  const std::filesystem::path models = STATEWAVE_MODELS;
  const std::string extension = extension_of(path);
  ReadContext context;
  safety::System system;
  if (extension == ".ltl") {
    logic::Specification(context).read_formula(std::string(context.read(path).text()));
  } else if (extension == ".uml" || extension == ".fptc") {
    safety::read_system({&path, 1}, context, system);
  } else if (extension == ".map") {
    safety::read_system(std::vector{models / "safety/crossing/crossing.uml"}, context, system);
    safety::write_assertions(system, context.read(path), context);
  } else if (extension == ".property" || path.stem() == "guide") {
    context.companions = {path};
    parse_file(models / (extension == ".csp" ? "b/store.mch" : "safety/crossing/crossing.rebeca"),
               context);
  } else {
    context.search_path = {models / "trading", models / "networks/link"};
    parse_file(path, context);
  }
}

}  // namespace
}  // namespace statewave

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer gives the name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) try {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): there is one thread.
  const char* path = std::getenv("STATEWAVE_FUZZ_FILE");
  if (path == nullptr) std::abort();
  std::ofstream(path, std::ios::binary).write(data, static_cast<std::streamsize>(size));
  statewave::read_as_the_program_would(path);
  return 0;
} catch (const statewave::InputError&) {
  return 0;
}
