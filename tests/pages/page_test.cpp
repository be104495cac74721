#include "host/pages/page.hpp"

#include <gmock/gmock.h>

#include "host/pages/letters.hpp"
#include "host/pages/markup.hpp"

namespace statewave::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Page : public ::testing::Test {
 protected:
  std::string page_of(std::vector<CheckResult> checks, Verdict verdict) {
    report.search.checks = std::move(checks);
    report.search.verdict = verdict;
    Charter charter;
    return as_page({report, charter});
  }

  std::string page_of(const Counterexample& trace) {
    return page_of({{"live", "ltl", Verdict::kFail, trace}}, Verdict::kFail);
  }

  static Counterexample counting_to(int last) {
    Counterexample trace{{{"n", "0"}}};
    for (int n = 1; n <= last; ++n)
      trace.steps.push_back({"up" + std::to_string(n), {{"n", std::to_string(n)}}});
    return trace;
  }

  Report report;
};

TEST(PageText, IsEscapedAndWellFormed) {
  Markup markup;
  markup.add("<p title='{}'>{}{}</p>", "'\"", std::string("<&>{}\x01\xFF"), 7);
  EXPECT_EQ(markup.text(), "<p title='&#39;&quot;'>&lt;&amp;&gt;{}?\uFFFD7</p>");
  EXPECT_EQ(clip_to("größer", 6), "größer");
  EXPECT_EQ(clip_to("größer", 4), "grö…");
}

TEST_F(Page, ShowsWhereALoopStartsInALongTrace) {
  Counterexample trace = counting_to(10000);
  trace.loop_start = 5000;
  const std::string page = page_of(trace);
  const std::size_t mark = page.find("The loop starts here");
  EXPECT_LT(page.find(">up5000<"), mark);
  EXPECT_LT(mark, page.find(">up5001<"));
  EXPECT_THAT(page, HasSubstr("<del>5000</del> → <ins>5001</ins>"));
  EXPECT_THAT(page, HasSubstr("Back to step 5,001, for ever"));
  EXPECT_THAT(page, Not(HasSubstr(">up2500<")));
}

TEST_F(Page, ShowsALoopWithoutSteps) {
  for (const int steps : {0, 2}) {
    Counterexample trace = counting_to(steps);
    trace.loop_start = steps;
    EXPECT_THAT(page_of(trace), HasSubstr("The run stays here for ever"));
  }
}

TEST_F(Page, ShowsWhatALongSetGainsAndLoses) {
  const std::string page = page_of({{{"s", "{alpha,beta,gamma,(delta|->{1,2})}"}},
                                    {{"swap", {{"s", "{alpha,gamma,(delta|->{1,2}),omega}"}}}}});
  EXPECT_THAT(page, HasSubstr("<i>loses</i> <del>beta</del> <i>gains</i> <ins>omega</ins>"));
}

TEST_F(Page, TellsWitnessesAndVacuityFromAPlainPass) {
  const CheckResult possible{.name = "can", .verdict = Verdict::kPass, .witness = counting_to(2)};
  CheckResult vacuous{.name = "idle", .verdict = Verdict::kPass, .is_vacuous = true};
  const std::string page = page_of({possible, vacuous}, Verdict::kPass);
  EXPECT_THAT(page, HasSubstr("<a href='#trace-1'>Witness of 2 steps</a>"));
  EXPECT_THAT(page, HasSubstr("1 of them only vacuously"));
  EXPECT_THAT(page, Not(HasSubstr("Counterexample")));
  vacuous.verdict = Verdict::kIncomplete;
  EXPECT_THAT(page_of({vacuous}, Verdict::kIncomplete), Not(HasSubstr("holds")));
}

TEST_F(Page, KeepsTheFailureAmongVeryManyChecks) {
  std::vector<CheckResult> checks(5000, {"fine", "assertion", Verdict::kPass});
  checks.push_back({"the last", "assertion", Verdict::kFail, counting_to(1)});
  const std::string page = page_of(checks, Verdict::kFail);
  EXPECT_THAT(page, HasSubstr("<th scope='row'>the last</th>"));
  EXPECT_THAT(page, HasSubstr("Left out: 4,501 checks."));
}

TEST_F(Page, PlotsAMillionLevelsWithoutLosingThePeak) {
  report.search.counts.states = 1000076;
  report.search.level_widths.assign(1000000, 1);
  report.search.level_widths[654321] = 77;
  report.search.fired_actions = {"fork10", "fork2"};
  const std::string page = page_of({}, Verdict::kPass);
  EXPECT_THAT(page, HasSubstr("at most 77 states"));
  EXPECT_THAT(page, HasSubstr("<li>fork2</li><li>fork10</li>"));
  EXPECT_LT(page.size(), 60000);
}

}  // namespace
}  // namespace statewave::testing
