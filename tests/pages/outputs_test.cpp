#include <fmt/core.h>

#include "host/system/files.hpp"
#include "tests/pages/writing.hpp"

namespace statewave::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class OutputFiles : public Writing {
 protected:
  [[nodiscard]] std::ptrdiff_t count_files() const {
    return std::distance(std::filesystem::directory_iterator(folder.path()), {});
  }

  const std::string stuck = folder.write("stuck.aut", "des (0, 1, 2)\n(0, go, 1)\n");
  const std::string two_faults = folder.write(
      "two.csp", "channel a, b\nassert STOP [T= a -> STOP\nassert STOP [T= b -> STOP\n");
};

// The model is broken, and its error would come first if it were read.
TEST_F(OutputFiles, AreRefusedBeforeTheModelIsRead) {
  const std::string broken = folder.write("broken.aut", "des");
  create_directory(folder.path() / "folder.html");
  create_symlink(std::filesystem::path(broken), folder.path() / "link.html");
  const std::ptrdiff_t files = count_files();
  const std::string refusals[][3] = {{"--report", "out.txt", "ends in .html"},
                                     {"--trace", "out.json", "ends in .puml"},
                                     {"--trace", "out.prob2trace", "needs a B machine"},
                                     {"--report", "missing/out.html", "there is no folder"},
                                     {"--trace", "missing/out.puml", "there is no folder"},
                                     {"--report", "folder.html", "not a plain file"},
                                     {"--report", "link.html", "is an input"},
                                     {"--report", repeated("x", 250) + ".html", "cannot write"}};
  for (const auto& [option, name, reason] : refusals) {
    const Answer answer = run_command({"check", broken, option, path_of(name)});
    EXPECT_EQ(answer.status, 2) << name;
    EXPECT_THAT(answer.text, HasSubstr(reason));
    EXPECT_THAT(answer.text, Not(HasSubstr("broken.aut:")));
  }
  EXPECT_EQ(count_files(), files);
  EXPECT_EQ(content("broken.aut"), "des");
}

TEST_F(OutputFiles, NeverReplaceAnIncludedFile) {
  folder.write("part.html", "channel a");
  const std::string script =
      folder.write("whole.csp", "include \"part.html\"\nassert STOP [T= a -> STOP");
  EXPECT_EQ(run_command({"check", script, "--report", path_of("part.html")}).status, 2);
  EXPECT_EQ(content("part.html"), "channel a");
}

TEST_F(OutputFiles, AreNumberedAndReplacedByTheNextRun) {
  for (const std::string format : {".puml", ".itf.json"}) {
    for (int run = 0; run < 2; ++run) {
      const Answer answer = run_command({"check", two_faults, "--trace", path_of("t" + format)});
      EXPECT_EQ(answer.status, 1);
      EXPECT_THAT(answer.text, Not(HasSubstr("error")));
      EXPECT_THAT(content("t" + format), HasSubstr("= a "));
      EXPECT_THAT(content("t-2" + format), HasSubstr("= b "));
    }
    EXPECT_THAT(run_command({"check", stuck, "--trace", path_of("t" + format)}).text,
                HasSubstr(fmt::format("t-2{}' is not from this run", format)));
  }
}

TEST_F(OutputFiles, NeverReplaceAFileThatTheUserDidNotName) {
  folder.write("t-2.puml", "mine");
  const Answer answer = run_command({"check", two_faults, "--trace", path_of("t.puml")});
  EXPECT_EQ(answer.status, 1);
  EXPECT_THAT(answer.text, HasSubstr("t-2.puml': it exists"));
  EXPECT_EQ(content("t-2.puml"), "mine");
}

TEST_F(OutputFiles, LeaveNoOldPassBehindAnError) {
  const std::string page = path_of("page.html");
  EXPECT_EQ(run_command({"check", stuck, "--no-deadlock", "--report", page}).status, 0);
  EXPECT_THAT(content("page.html"), HasSubstr("id='verdict'>pass<"));
  folder.write("stuck.aut", "des");
  EXPECT_EQ(run_command({"check", stuck, "--report", page}).status, 2);
  EXPECT_THAT(content("page.html"), HasSubstr("id='verdict'>error<"));
}

TEST_F(OutputFiles, HaveNoTraceOfAPass) {
  EXPECT_EQ(run_command({"check", stuck, "--no-deadlock", "--trace", path_of("t.puml")}).status, 0);
  EXPECT_FALSE(std::filesystem::exists(path_of("t.puml")));
}

TEST_F(OutputFiles, AreWholeOrUntouched) {
  const std::string path = folder.write("pieces", "old");
  const std::ptrdiff_t files = count_files();
  const auto produce = [](const TextSink& sink) {
    for (int i = 0; i < 50000; ++i) sink("abc");
  };
  const auto give_up = [&](const TextSink& sink) {
    produce(sink);
    throw std::bad_alloc();
  };
  EXPECT_THROW(write_atomically(path, give_up), std::bad_alloc);
  EXPECT_EQ(content("pieces"), "old");
  write_atomically(path, produce);
  EXPECT_TRUE(content("pieces") == repeated("abc", 50000));
  EXPECT_EQ(count_files(), files);
}

}  // namespace
}  // namespace statewave::testing
