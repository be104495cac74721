#include "host/batch/jobs.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "host/batch/files.hpp"
#include "tests/support/files.hpp"

namespace statewave::batch {
namespace {

std::vector<Job> jobs_in(std::string_view text) {
  testing::Folder folder;
  return read_jobs(folder.write("jobs.toml", text));
}

TEST(Jobs, ASweepIsTheProductOfItsListsOverTheDefaults) {
  const std::vector<Job> jobs = jobs_in(
      "\xEF\xBB\xBF[defaults]\r\nmemory = '1G'\r\nkeep-going = true\r\ndefine = { M = 1, N = 9 "
      "}\r\n"
      "[[job]]\r\nmodel = ['b/m.mch', 'g.csp']\r\nsearch-path = ['x', 'y z']\r\n"
      "[job.sweep]\r\nthreads = [1, 2]\r\ndefine.N = [3, '{1, 2}']\r\n"
      "[[job]]\r\nmodel = '-a.csp'\r\nkeep-going = false\r\ntime-limit = 0.5\r\nexpect = "
      "'fail'\r\n");
  ASSERT_EQ(jobs.size(), 5);
  EXPECT_EQ(jobs[0].name, "m.mch+g.csp,threads=1,N=3");
  EXPECT_EQ(jobs[3].name, "m.mch+g.csp,threads=2,N={1, 2}");
  EXPECT_EQ(jobs[3].threads, 2);
  EXPECT_EQ(jobs[3].memory, 1 << 30);
  EXPECT_THAT(jobs[3].arguments,
              ::testing::ElementsAre("b/m.mch", "g.csp", "--keep-going", "--search-path=x",
                                     "--search-path=y z", "--define=M=1", "--define=N={1, 2}"));
  EXPECT_THAT(jobs[4].arguments,
              ::testing::ElementsAre("./-a.csp", "--define=M=1", "--define=N=9"));
  EXPECT_EQ(jobs[4].time_limit, 0.5);
  EXPECT_EQ(jobs[4].expected, "fail");
}

TEST(Jobs, ASweepMayRunOverModels) {
  const std::vector<Job> jobs = jobs_in("[[job]]\nsweep.model = ['a.bp', ['m.mch', 'g.csp']]\n");
  ASSERT_EQ(jobs.size(), 2);
  EXPECT_EQ(jobs[1].name, "m.mch+g.csp");
}

TEST(Jobs, EachMistakeHasItsPlace) {
  const std::string job = "[[job]]\nmodel = 'a.mch'\n";
  const std::string ten = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]";
  const std::pair<std::string, const char*> cases[] = {
      {"", "1:1: the file has no [[job]]"},
      {"[job]\n", "1:2: each job starts with [[job]]"},
      {"[[jobs]]\n", "1:3: there is no key 'jobs'"},
      {"[[job]]\nmodel = a.mch\n", "2:9: "},
      {"[[job]]\nmodle = 'a.mch'\n", "2:1: there is no key 'modle'"},
      {"[[job]]\nname = 'a'\n", "1:1: this job has no 'model'"},
      {"[[job]]\nmodel = 3\n", "2:9: 'model' takes a path"},
      {"[[job]]\nmodel = ['a.bp', 'b.bp']\n", "1:1: 'b.bp' cannot go with 'a.bp'"},
      {"[defaults]\nname = 'a'\n" + job, "2:1: 'name' belongs in a [[job]]"},
      {job + "time_limit = 3\n", "3:1: there is no key 'time_limit'"},
      {job + "help = true\n", "3:1: there is no key 'help'"},
      {job + "threads = 0\n", "3:11: --threads takes a number from 1"},
      {job + "threads = [1, 2]\n", "3:11: 'threads' takes one number"},
      {job + "time-limit = nan\n", "3:14: --time-limit takes a positive"},
      {job + "set-size = 'big'\n", "3:12: --set-size takes a positive"},
      {job + "set-size = true\n", "3:12: 'set-size' takes a number or text"},
      {job + "keep-going = 'yes'\n", "3:14: 'keep-going' takes true or false"},
      {job + "expect = 'incomplete'\n", "3:10: 'expect' takes"},
      {job + "define = 'N=3'\n", "3:10: 'define', as in"},
      {job + "define = { 'é' = 'é', N = [1] }\n", "3:27: 'N' takes one number"},
      {job + "name = \"a\\u0000\"\n", "3:8: a text has a zero byte"},
      {job + "sweep.threads = []\n", "3:17: a sweep takes a list"},
      {job + fmt::format("[job.sweep.define]\na={0}\nb={0}\nc={0}\nd={0}\ne={0}\nf={0}\n", ten),
       "9:3: this makes more than 100000 jobs"},
      {job + job, "3:1: two jobs are called 'a.mch'"},
  };
  for (const auto& [text, complaint] : cases) {
    try {
      jobs_in(text);
      ADD_FAILURE() << "accepted: " << text;
    } catch (const InputError& error) {
      const Diagnostic& said = error.diagnostic();
      EXPECT_THAT(fmt::format("{}:{}: {}", said.line, said.column, said.message),
                  ::testing::StartsWith(complaint));
    }
  }
}

TEST(Jobs, ANameCannotLeaveItsFolderOrMeetAnother) {
  EXPECT_EQ(file_name_for("lock,N=3"), "lock,N=3");
  EXPECT_THAT(file_name_for("../a b"), ::testing::MatchesRegex("_\\._a_b-[0-9a-f]{12}"));
  EXPECT_NE(file_name_for("a/b"), file_name_for("a b"));
  EXPECT_LT(file_name_for(std::string(999, 'a')).size(), 200);
}

}  // namespace
}  // namespace statewave::batch
