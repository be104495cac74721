// Components that are split or listed on demand, against their whole automata.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <array>
#include <random>

#include "tests/support/files.hpp"
#include "tests/support/searching.hpp"

namespace statewave::testing {
namespace {

std::string random_protocol(std::mt19937& random, int depth, std::string_view accepted,
                            std::string_view emitted) {
  const auto part = [&] { return random_protocol(random, depth - 1, accepted, emitted); };
  const auto pick = [&](std::string_view names) { return names[random() % names.size()]; };
  if (depth == 0) {
    const u64 form = random() % 12;
    if (form == 0) return fmt::format("[?{}^, !z^]", pick(accepted));
    return form < 8 ? fmt::format("?{}^", pick(accepted)) : fmt::format("!{}^", pick(emitted));
  }
  if (random() % 3 == 0) return "(" + part() + ")*";
  const char* const sign = std::array{";", "+", "+", "|", "|", "||"}[random() % 6];
  const std::string left = part();
  return "(" + left + sign + part() + ")";
}

// The length of the trace of each kind of fault.
std::map<std::string, std::size_t> faults_of(const SearchResult& result) {
  std::map<std::string, std::size_t> found;
  for (const std::string& kind : failed_kinds(result))
    found[kind] = counterexample(result, kind).steps.size();
  return found;
}

TEST(SplitProtocols, HaveTheVerdictsAndTraceLengthsOfWholeOnes) {
  std::mt19937 random(11);
  std::map<std::string, int> seen;
  for (int round = 0; round < 400; ++round) {
    std::string text = random_protocol(random, 2, "ab", "x");
    for (const char* names : {"ac", "d"}) text += " | " + random_protocol(random, 2, names, "y");
    text += " sync{a, b, x} " + random_protocol(random, 1 + round % 3, "x", "ab");
    Folder folder;
    const SearchResult whole = folder.check("m.bp", text);
    folder.context.settings.whole_states = 1 + round % 4;
    const SearchResult split = folder.check("m.bp", text);
    ASSERT_EQ(split.verdict, whole.verdict) << text;
    ASSERT_EQ(faults_of(split), faults_of(whole)) << text;
    for (const std::string& kind : failed_kinds(whole)) ++seen[kind];
    seen["pass"] += whole.verdict == Verdict::kPass ? 1 : 0;
  }
  for (const char* kind : {"pass", "bad-activity", "no-activity"}) EXPECT_GE(seen[kind], 5) << kind;
}

// A split into one component for each branch would refuse c after the wrong branch had taken a.
TEST(SplitProtocols, KeepEveryBranchThatMayHaveTakenASharedEvent) {
  std::string server = "(?a; ?b)* | (?a; ?c)*";
  for (int i = 0; i < 30; ++i) server += fmt::format(" | (?a; ?d{})* | ?own{}*", i, i);
  Folder folder;
  folder.context.settings.whole_states = 1000;
  const auto check = [&](const std::string& client) {
    std::string names = "a, b, c";
    for (int i = 0; i < 30; ++i) names += fmt::format(", d{}, own{}", i, i);
    return folder.check("m.bp", fmt::format("{} sync{{{}}} {}", server, names, client));
  };
  EXPECT_EQ(check("(!a; !c; !own7; !a; !d29)*").verdict, Verdict::kPass);
  EXPECT_EQ(counterexample(check("!a; !c; !b"), "bad-activity").steps.size(), 4U);
  EXPECT_THAT(failed_kinds(check("!a")), ::testing::ElementsAre("no-activity"));
}

TEST(SplitProtocols, FindInfiniteActivityOnlyOnceAllIsListed) {
  Folder folder;
  folder.context.settings.whole_states = 2;
  const std::string server = repeated("?a; ", 40) + "?b*; ?c sync{a, b, c} " + repeated("!a; ", 40);
  EXPECT_EQ(folder.check("m.bp", server + "!b*; !c").verdict, Verdict::kPass);
  EXPECT_THAT(failed_kinds(folder.check("m.bp", server + "!b*; ?c")),
              ::testing::ElementsAre("infinite-activity"));
}

}  // namespace
}  // namespace statewave::testing
