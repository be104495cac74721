#include "tests/explore/running.hpp"

namespace statewave::testing {
namespace {

class ExportHiding : public ::testing::Test {
 protected:
  std::string exported(const Words& arguments) {
    reply = call(Words{"export", "-o", output} + arguments);
    EXPECT_EQ(reply.status, 0) << reply.err;
    return std::string(Source::read(output).text());
  }

  Folder folder;
  std::string output = (folder.path() / "out.aut").string();
  std::string model = folder.write("in.aut",
                                   "des (0, 3, 2)\n(0, \"put(1,a)\", 1)\n"
                                   "(0, \"put(2,a)\", 1)\n(1, \"get\", 0)\n");
  Reply reply;
};

TEST_F(ExportHiding, GoesByNameFieldAndWildcard) {
  EXPECT_EQ(exported({model, "--hide=put(2,_)"}),
            "des (0, 3, 2)\n(0, \"put(1,a)\", 1)\n(0, \"i\", 1)\n(1, \"get\", 0)\n");
  EXPECT_EQ(exported({model, "--hide=put"}), "des (0, 2, 2)\n(0, \"i\", 1)\n(1, \"get\", 0)\n");
  EXPECT_EQ(exported({model, "--hide=*t"}), "des (0, 2, 2)\n(0, \"i\", 1)\n(1, \"i\", 0)\n");
  EXPECT_EQ(reply.err, "");
}

TEST_F(ExportHiding, ComesBeforeReduction) {
  EXPECT_EQ(exported({example("networks/link/link.exp"), "--reduce=branching", "--hide=send",
                      "--hide=frame", "--hide=reply", "--hide=ack"}),
            "des (0, 2, 2)\n(0, \"accept\", 1)\n(1, \"deliver\", 0)\n");
}

TEST_F(ExportHiding, WarnsOfAPatternThatFitsNothing) {
  EXPECT_THAT(exported({model, "--hide=pu"}), Not(HasSubstr("\"i\"")));
  EXPECT_THAT(reply.err, HasSubstr("warning: --hide 'pu' fits no event"));
  EXPECT_THAT(refusal_of({"check", model, "--hide=put"}), HasSubstr("goes with 'export'"));
}

}  // namespace
}  // namespace statewave::testing
