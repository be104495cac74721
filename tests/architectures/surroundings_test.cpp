// The inverted frame, and the files that `generate` writes.
#include "host/generate/generate.hpp"
#include "tests/architectures/writing.hpp"

namespace statewave::testing {
namespace {

TEST(Environment, IsTheInverseAndFitsItsComponent) {
  Folder folder;
  const std::string protocol = "(?i.a{!o.b; ?i.c*} + NULL)* | (?i.d^; !i.d$) || !o.e";
  const Reply printed = call({"environment", folder.write("m.bp", protocol)});
  EXPECT_EQ(printed.out, "(!i.a{?o.b; !i.c*} + NULL)* | ((!i.d^; ?i.d$) || ?o.e)\n");
  const std::string again = call({"environment", folder.write("e.bp", printed.out)}).out;
  EXPECT_EQ(folder.check("a.bp", again).counts, folder.check("m.bp", protocol).counts);

  const std::string frame =
      call({"environment", example("trading/trading.fractal"), "--component", "/store"}).out;
  EXPECT_THAT(frame, HasSubstr("!catalogue2.lookUp*"));
  EXPECT_THAT(refusal_of({"environment", example("trading/trading.fractal")}),
              HasSubstr("/ has no <protocol>"));
}

TEST(Generate, NeverLosesAFileThatWasEdited) {
  Folder folder;
  const std::string model = folder.write("desk.bp", "?i.a*");
  const std::string out = folder.path() / "out";
  const auto generate = [&](const char* flag) {
    std::ostringstream text;
    return run_generate(
        std::vector{"statewave", "generate", model.c_str(), "-o", out.c_str(), flag}, {text, text});
  };
  EXPECT_EQ(generate("--language=java"), 0);
  EXPECT_EQ(generate("--language=java"), 0);
  const std::string edited = folder.write("out/Desk.java", "mine");
  EXPECT_EQ(generate("--json"), 2);
  EXPECT_EQ(Source::read(edited).text(), "mine");
  EXPECT_FALSE(exists(folder.path() / "out/Desk.hpp"));
  EXPECT_EQ(generate("--force"), 0);
  EXPECT_THAT(Source::read(edited).text(), HasSubstr("public class Desk"));
}

}  // namespace
}  // namespace statewave::testing
