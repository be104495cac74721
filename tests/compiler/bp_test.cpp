#include <fmt/core.h>
#include <gmock/gmock.h>

#include "compiler/limits.hpp"
#include "tests/support/files.hpp"
#include "tests/support/searching.hpp"

namespace statewave::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Optional;
using ::testing::StartsWith;

SearchResult check(std::string_view text) {
  return Folder().check("m.bp", text);
}

std::string sections(const std::vector<std::string>& parts) {
  std::string text;
  for (const std::string& part : parts) text += part + "\n#eop\n";
  return text;
}

TEST(Protocols, ACallIsARequestAndAResponse) {
  const SearchResult result = check("!db.get; ?ui.show sync{db.get} ?db.get{!log.x↑}");
  EXPECT_EQ(result.verdict, Verdict::kPass);
  EXPECT_EQ(result.counts, (Counts{6, 5, 5}));
}

TEST(Protocols, OperatorsBindInTheirOrder) {
  EXPECT_EQ(check("?a^; ?b^ + ?c^").counts, check("(?a^; ?b^) + ?c^").counts);
  EXPECT_EQ(check("?a^; ?b^ | ?c^").counts, (Counts{5, 5, 3}));
  EXPECT_EQ(check("?a^ | ?b^ || ?c^").counts, check("?a^ | (?b^ || ?c^)").counts);
  EXPECT_EQ(check("?a^; ?b^**").counts, (Counts{2, 2, 1}));
}

TEST(Protocols, AnEmitThatNobodyAcceptsIsBadActivityEvenWhereOtherStepsExist) {
  const SearchResult result =
      check("# Client\n!s.a; (!s.a + !s.b)\nsync{s.a, s.b}\n# Server\n?s.b + ?s.a*");
  EXPECT_THAT(failed_kinds(result), ElementsAre("bad-activity"));
  const Counterexample example = counterexample(result, "bad-activity");
  EXPECT_THAT(labels_of(example), ElementsAre("s.a^", "s.a$"));
  EXPECT_EQ(example.detail, "Client emits !s.b^, which Server cannot accept here");
  EXPECT_THAT(result.never_fired, Optional(ElementsAre("s.b$", "s.b^")));
}

TEST(Protocols, WaitingUnfinishedIsNoActivityAndFinishingIsNot) {
  EXPECT_EQ(check("!a sync{a} ?a*").verdict, Verdict::kPass);
  const SearchResult result = check("!a sync{a} (?a; ?a)");
  EXPECT_THAT(failed_kinds(result), ElementsAre("no-activity"));
  EXPECT_EQ(counterexample(result, "no-activity").detail,
            "nothing can happen: component 2 waits for ?a^");
}

TEST(Protocols, ALoopIsInfiniteActivityOnlyWithoutAnExit) {
  EXPECT_EQ(check("(!a*; !b) sync{a, b} (?a*; ?b)").verdict, Verdict::kPass);
  const SearchResult result = check("(!go^; !a*) + NULL sync{a, b, go} (?go^; ?a*; ?b) + NULL");
  EXPECT_THAT(failed_kinds(result), ElementsAre("infinite-activity"));
  const Counterexample example = counterexample(result, "infinite-activity");
  EXPECT_THAT(labels_of(example), ElementsAre("go^"));
  EXPECT_THAT(example.detail, HasSubstr("repeat a^, a$ for ever"));
}

TEST(Protocols, AnUnboundCallIsAnErrorOnlyWhereItIsReached) {
  const std::string service = "(?s.a + ?s.b{!audit.log} + ?audit.ask)*";
  EXPECT_EQ(check(sections({"?s.a*", "s.a, s.b", service, "audit.log, audit.ask"})).verdict,
            Verdict::kPass);
  const SearchResult result =
      check(sections({"?s.b", "s.a, s.b", service, "audit.log, audit.ask"}));
  EXPECT_THAT(failed_kinds(result), ElementsAre("unbound-requires"));
  EXPECT_EQ(counterexample(result, "unbound-requires").detail,
            "component 1 emits !audit.log^, which is unbound");
}

TEST(Protocols, TheArchitectureMustImplementItsFrame) {
  const auto against_frame = [](const std::string& body) {
    return failed_kinds(check(sections({"?in{!out}*", "in, out", body, ""})));
  };
  EXPECT_THAT(against_frame("?in{!out}*"), IsEmpty());
  EXPECT_THAT(against_frame("?in{!out}"), ElementsAre("bad-activity"));
  EXPECT_THAT(against_frame("?in{!out; !out}*"), ElementsAre("bad-activity"));
  EXPECT_THAT(against_frame("?in{!out}*; ?in{!out}; ?out"), ElementsAre("infinite-activity"));
}

TEST(Protocols, TheInnermostListBinds) {
  EXPECT_EQ(check("(!a^ sync{a} ?a^) sync{a} ?a^*").counts, (Counts{2, 1, 1}));
  EXPECT_THAT(failed_kinds(check("?a^* sync{a} !a^ sync{a} NULL")), ElementsAre("bad-activity"));
  EXPECT_EQ(check("!a^ sync{a} ?a^* sync{} ?a^*").counts, (Counts{2, 1, 1}));
  EXPECT_EQ(check("!a^ sync{a} ?a^ + NULL sync{} ?a^ + NULL").counts, (Counts{3, 2, 1}));
}

TEST(Protocols, AnAtomicActionNeedsADifferentPlainPartnerForEachEvent) {
  const SearchResult joined = check("[?b^, ?a^, !open^] sync{a, b} !a^ sync{} (?x^; !b^)");
  EXPECT_EQ(joined.verdict, Verdict::kPass);
  EXPECT_EQ(joined.counts, (Counts{3, 2, 2}));
  EXPECT_THAT(joined.never_fired, Optional(IsEmpty()));
  EXPECT_THAT(failed_kinds(check("[?a^, ?b^] sync{a, b} (!a^ | !b^)")), ElementsAre("no-activity"));
  EXPECT_THAT(failed_kinds(check("[?a^] sync{a} [!a^]")), ElementsAre("no-activity"));
  EXPECT_EQ(check("[?a^, ?a^] sync{a} !a^ sync{} !a^").counts, (Counts{2, 1, 1}));
}

TEST(Protocols, AnAtomicActionEmitsOnlyOnceItsAcceptsAreReady) {
  const SearchResult result = check("[?a^, !b^] sync{a, b} (?x^; !a^)");
  EXPECT_THAT(labels_of(counterexample(result, "bad-activity")), ElementsAre("?x^"));
}

TEST(Protocols, ThreeHundredComponentsRelayACall) {
  std::string text = "!m0";
  for (int i = 0; i < 298; ++i) text += fmt::format(" sync{{m{0}}} ?m{0}{{!m{1}}}*", i, i + 1);
  const SearchResult result = check(text + " sync{m298} ?m298*");
  EXPECT_EQ(result.verdict, Verdict::kPass);
  EXPECT_EQ(result.counts, (Counts{599, 598, 598}));
}

TEST(Protocols, LongRunsOfOneOperatorAreNoNesting) {
  EXPECT_EQ(check(repeated("?a; ", 20'000) + "NULL").counts.states, 40'001U);
  EXPECT_EQ(check(repeated("?a + ", 20'000) + "?a" + repeated("*", 20'000)).counts.states, 2U);
}

TEST(Protocols, LimitsAreRefusedWithAPlace) {
  const auto nested = [](std::size_t depth) {
    return repeated("?a{", depth) + "NULL" + repeated("}", depth);
  };
  EXPECT_EQ(check(nested(limits::kNesting)).counts.depth, 2 * limits::kNesting);
  Folder folder;
  EXPECT_THAT(folder.refusal("m.bp", nested(100'000)), StartsWith("1:771: brackets nest deeper"));
  EXPECT_THAT(folder.refusal("m.bp", "[" + repeated("?a^, ", 9) + "?a^] sync{a} " +
                                         repeated("!a^ sync{} ", 20) + "NULL"),
              StartsWith("1:1: the ways in which the components can synchronise"));
}

TEST(Protocols, BadFilesAreRefusedAtTheirFault) {
  const std::vector<std::pair<std::string, const char*>> cases{
      {"# nothing\n", "1:1: expected a protocol"},
      {"?a;\n", "1:4: expected a protocol"},
      {"?a ?b", "1:4: expected an operator"},
      {"?a{(?b}", "1:7: expected an operator or ')'"},
      {"?a; ?b{!c", "1:7: this '{' is never closed"},
      {"?a.", "1:4: expected the name of an operation"},
      {"?sync", "1:2: 'sync' is reserved"},
      {"[?a]", "1:4: expected '^' or '$'"},
      {"?a & ?b", "1:4: unexpected character '&'"},
      {"?a; (?b sync{} ?c)", "1:9: 'sync' joins whole components and cannot stand under ';'"},
      {"?a{?b sync{} ?c}", "1:7: 'sync' joins whole components and cannot stand inside a call"},
      {sections({"?a sync{} ?b", "", "NULL", ""}), "1:4: 'sync' joins whole components"},
      {sections({"NULL", ""}), "4:5: expected a protocol"},
      {sections({"NULL", "", "NULL"}), "6:5: expected a list of operations"},
      {sections({"NULL", "a b", "NULL", ""}), "3:3: expected ',' or '#eop'"},
      {sections({"NULL", "", "NULL", ""}) + "?a", "9:3: expected an operator, or '#eop'"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(Folder().refusal("m.bp", text), StartsWith(message)) << text;
  }
}

TEST(Protocols, LikelySlipsGetAWarning) {
  const auto warnings = [](const std::string& text) {
    Folder folder;
    folder.check("m.bp", text);
    std::vector<std::string> messages;
    messages.reserve(folder.context.warnings.size());
    for (const Diagnostic& warning : folder.context.warnings) messages.push_back(warning.message);
    return messages;
  };
  EXPECT_THAT(warnings("?a; ?b + (?c | ?d); ?e"), IsEmpty());
  EXPECT_THAT(warnings("?a; ?b | ?c"),
              ElementsAre(HasSubstr("'|' is read as binding tighter than ';'")));
  EXPECT_THAT(warnings("?a #eop"), ElementsAre(HasSubstr("only on a line of its own")));
  EXPECT_THAT(
      warnings(sections({"NULL", "", repeated("(NULL; NULL | NULL); ", 50) + "!lost", ""})).back(),
      HasSubstr("neither bound"));
  EXPECT_THAT(warnings("!a sync{a, typo} ?a"), ElementsAre(HasSubstr("'typo' is listed here")));
  EXPECT_THAT(warnings(sections({"NULL", "", "!lost", ""})),
              ElementsAre(HasSubstr("neither bound")));
}

}  // namespace
}  // namespace statewave::testing
