#include "compiler/generators.hpp"

#include "compiler/bp/compile.hpp"
#include "compiler/bp/skeleton.hpp"
#include "compiler/fractal/compile.hpp"
#include "compiler/ifte/facts.hpp"
#include "compiler/safety/skeleton.hpp"

namespace statewave {
namespace {

bool has_protocols(const Source& source) {
  return extension_of(source.path()) == ".bp" || extension_of(source.path()) == ".fractal";
}

bp::Solo read_solo(const Source& source, ReadContext& context) {
  return (extension_of(source.path()) == ".bp" ? bp::read_solo : fractal::read_solo)(source,
                                                                                     context);
}

GeneratedFiles write_skeletons(const Source& source, std::string_view language,
                               ReadContext& context) {
  const bp::Skeleton skeleton = bp::make_skeleton(read_solo(source, context), source);
  GeneratedFiles files;
  if (language != "cpp") files = bp::write_java(skeleton);
  if (language != "java") std::ranges::move(bp::write_cpp(skeleton), back_inserter(files));
  return files;
}

}  // namespace

std::string print_environment(const std::filesystem::path& path, ReadContext& context) {
  const Source source = context.read(path);
  if (!has_protocols(source)) source.fail(0, "'environment' needs a .bp or .fractal file");
  bp::Solo solo = read_solo(source, context);
  bp::invert(solo.protocol);
  return bp::print(solo.protocol, solo.operations);
}

GeneratedFiles generate_files(const std::filesystem::path& path, std::string_view language,
                              ReadContext& context) {
  const Source source = context.read(path);
  if (has_protocols(source)) return write_skeletons(source, language, context);
  if (!language.empty() || context.settings.component) {
    source.fail(0, "--language and --component go with a .bp or .fractal file");
  }
  if (extension_of(path) == ".uml") return safety::write_skeleton(source, context);
  if (extension_of(path) != ".ifte")
    source.fail(0, "'generate' needs a .bp, .fractal, .ifte or .uml file");
  const ifte::Facts facts = ifte::facts_of(*ifte::read_architecture(source, context));
  return {{facts.name + ".mch", ifte::write_b(facts)},
          {facts.name + ".csp", ifte::write_csp(facts)}};
}

}  // namespace statewave
