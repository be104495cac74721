// Architectures of fault-tolerant elements: their meaning, their properties and their faults.
#include "tests/architectures/writing.hpp"

namespace statewave::testing {
namespace {

using ::testing::Contains;
using ::testing::IsEmpty;
using ::testing::IsSupersetOf;

class Ifte : public ::testing::Test {
 protected:
  // A user calls `link`, which calls `store`.
  std::string write(const std::string& store, const std::string& link = "",
                    const std::string& top = "", const std::string& end = "") {
    return folder.write("m.ifte", top + R"(
exceptions = { fault = [], full = ["fault"], down = ["fault"], odd = [] }
interfaces = { I = ["full", "down"] }
clients.user.calls = ["link"]
[connectors.link]
provides = "I"
calls = "store"
)" + link + "\n[components.store]\nprovides = [\"I\"]\n" +
                                      store + "\n" + end);
  }

  // The numbers of the properties that fail.
  static Words failures(const Words& arguments) {
    const nlohmann::json result = call(Words{"check", "--json"} + arguments).json();
    Words found;
    for (const nlohmann::json& entry : result["checks"]) {
      const std::string name = entry["name"];
      if (entry["verdict"] != "pass") found.push_back(name.substr(0, name.find(' ')));
    }
    EXPECT_EQ(result["verdict"], found.empty() ? "pass" : "fail") << result["diagnostics"];
    return found;
  }

  int replay(const std::string& model, const std::string& events) {
    return call({"replay", model, folder.write("log", events)}).status;
  }

  Folder folder;
  std::string both = R"(raises = ["full", "down"])";
  std::string all = R"(raises = ["full", "down", "odd"])";
  std::string closed = "opened = \"none\"\n";
  std::string start = "Start(user)\nService_req(user,link,I)\nService_req(link,store,I)\n";
};

TEST_F(Ifte, ASoundArchitectureHasEveryTableByName) {
  const std::string model = write(all + "\nmasks = 'odd'", "masks = 'down'");
  EXPECT_THAT(failures({model}), IsEmpty());
  const std::string out = call({"check", model}).out;
  for (const char* number :
       {"1.1", "1.2", "1.3", "1.4", "1.5", "1.6", "2.1", "2.2", "2.3", "2.4", "2.5", "2.6",
        "2.7", "2.8", "2.9", "3.1", "3.2", "3.3", "3.4", "3.5", "3.6", "4.1", "4.2", "4.3",
        "4.4", "4.5", "4.6", "4.7", "5.1", "5.2", "5.3", "5.4", "5.8", "5.9", "Stop"}) {
    EXPECT_THAT(out, HasSubstr(fmt::format("\n  {} ", number)));
  }
}

TEST_F(Ifte, RetriesHideAForgottenExceptionFromTheCheckForDeadlock) {
  EXPECT_THAT(failures({write(all), "--component=/"}), ElementsAre("Every", "Stop"));
  EXPECT_THAT(failures({write(all + "\nretries = false")}),
              ElementsAre("1.1", "2.1", "4.1", "Every", "Stop"));
  EXPECT_THAT(call({"check", write(all, "", closed)}).out,
              HasSubstr("store can neither mask nor signal odd"));
}

TEST_F(Ifte, AnExceptionMustBeExternalAndDeclared) {
  EXPECT_THAT(failures({write(all + "\nsignals = ['full', 'down', 'odd']", "masks = 'odd'")}),
              ElementsAre("5.4"));
  EXPECT_THAT(failures({write(both + "\nsignals = 'full'\nconverts.down = 'down'")}),
              ElementsAre("1.6", "3.6", "4.3"));
  EXPECT_THAT(failures({write("raises = 'full'")}), ElementsAre("5.8"));
  EXPECT_THAT(failures({write("raises = 'full'\nrejects = 'down'")}), IsEmpty());
  EXPECT_THAT(failures({write(all + "\nconverts.odd = 'full'")}), IsEmpty());
}

TEST_F(Ifte, HandlersMatchSupertypesOnlyUnderSubsumption) {
  const std::string masked = start + "Raise(store,full)\nService_ABNresp(link,store,I,full)\n" +
                             "Service_resp(user,link,I)\nStop\n";
  EXPECT_EQ(replay(write(both, "masks = 'fault'", closed), masked), 1);
  EXPECT_EQ(replay(write(both, "masks = 'fault'", closed + "subsumption = true"), masked), 0);
}

TEST_F(Ifte, AConnectorRaisesNothingAndARejectionComesAtOnce) {
  const std::string model = write(both, "rejects = 'down'", closed);
  const std::string request = "Start(user)\nService_req(user,link,I)\n";
  EXPECT_EQ(replay(model, request + "Service_ABNresp(user,link,I,down)"), 0);
  EXPECT_EQ(replay(model, request + "Service_ABNresp(user,link,I,full)"), 1);
  EXPECT_EQ(replay(model, start + "Service_resp(link,store,I)\nService_ABNresp(user,link,I,down)"),
            1);
}

TEST_F(Ifte, AMaskedExceptionOfAReplicaGoesToTheNext) {
  const std::string spare = "[components.spare]\nlike = 'store'";
  const std::string replicas = "replicas = ['store', 'spare']\n";
  const std::string model = write(both, replicas + "masks = 'down'", closed, spare);
  const std::string failed = start + "Raise(store,down)\nService_ABNresp(link,store,I,down)\n";
  EXPECT_EQ(replay(model, failed + "Service_req(link,spare,I)"), 0);
  EXPECT_EQ(replay(model, failed + "Service_resp(user,link,I)"), 1);
  EXPECT_THAT(call({"check", model}).out,
              HasSubstr("Witness for '5.6 link fails over from store to spare'"));
  EXPECT_THAT(failures({model}), IsEmpty());
  EXPECT_THAT(failures({write(both, replicas, "", spare)}), ElementsAre("5.6"));
}

TEST_F(Ifte, FollowsAnExceptionAndChecksTheUsersPatterns) {
  const std::string follow = "follow = 'odd'";
  EXPECT_THAT(call({"check", write(all + "\nconverts.odd = 'full'", "", follow)}).out,
              HasSubstr("Witness for '5.10 odd is followed to a client'"));
  EXPECT_THAT(call({"check", write(all + "\nmasks = 'odd'", "", follow)}).out,
              HasSubstr("Witness for '5.10 odd is masked'"));
  EXPECT_THAT(failures({write(both, "", "", "[properties]\nmine = 'never Service_ABNresp(user)'")}),
              ElementsAre("mine"));
  EXPECT_THAT(call({"check", write(both, "", "", "[properties]\nmine = 'never Stpo'")}).err,
              HasSubstr("m.ifte:13:15: warning"));
  EXPECT_EQ(call({"check", write(both), folder.write("p.props", "never Stop")}).status, 1);
}

TEST_F(Ifte, SizeFollowsTheDepthOfAChain) {
  const auto states = [&](int depth) {
    std::string text =
        "exceptions.e = []\ninterfaces.I = 'e'\nclients.user.calls = 'c0'\n[connectors]\n";
    for (int i = 0; i < depth; ++i)
      text += fmt::format("c{} = {{ provides = 'I', calls = 'c{}' }}\n", i, i + 1);
    text += fmt::format("c{} = {{ provides = 'I', raises = 'e' }}\n", depth);
    const nlohmann::json result =
        call({"check", folder.write("m.ifte", text), "--json", "--component=/"}).json();
    EXPECT_EQ(result["verdict"], "pass");
    return result["states"].get<int>();
  };
  EXPECT_EQ(states(100) - states(50), 50 * (states(2) - states(1)));
}

TEST_F(Ifte, FaultsInTheFileAreLocated) {
  const auto refusal = [](const std::string& model) { return refusal_of({"check", model}); };
  EXPECT_THAT(refusal(write("mask = 'odd'")),
              HasSubstr("m.ifte:11:1: error: there is no key 'mask'"));
  EXPECT_THAT(refusal(write("masks = ['od']")),
              HasSubstr("11:10: error: there is no exception 'od'"));
  EXPECT_THAT(refusal(write("calls = 'link'")), HasSubstr("closes a cycle"));
  EXPECT_THAT(refusal(write("calls = 'user'")), HasSubstr("nobody calls a client"));
  EXPECT_THAT(refusal(write("retries = 1")), HasSubstr("true or false"));
  EXPECT_THAT(refusal(write("like = 'store'")), HasSubstr("a 'like' of its own"));
  EXPECT_THAT(refusal(write("", "", "format = 2")), HasSubstr("reads format 1"));
  EXPECT_THAT(refusal(write("", "", "opened = ['stor']")), HasSubstr("'stor'"));
  EXPECT_THAT(refusal(write("", "", "", "[components.'a b']")), HasSubstr("a name is a letter"));
  EXPECT_THAT(refusal(folder.write("m.ifte", "exceptions = { a = 'b', b = 'a' }")),
              HasSubstr("a supertype of itself"));
  EXPECT_THAT(refusal(write(repeated("'='.", 100'000) + "a = 1")), HasSubstr("at most 32 parts"));
  EXPECT_THAT(refusal(folder.write("m.ifte", "")), HasSubstr("nothing starts a run"));
  EXPECT_THAT(call({"check", write(both, "", "", "[components.idle]\nlike = 'store'")}).err,
              HasSubstr("no call of a client leads to idle.I"));
}

TEST_F(Ifte, TheBankHasItsVerdictsAndEveryTraceReplays) {
  EXPECT_THAT(failures({example("banking/banking.ifte")}), IsEmpty());
  const std::string faulty = example("banking/banking-fault.ifte");
  const Words failed = failures({faulty});
  EXPECT_THAT(failed, IsSupersetOf({"5.1", "Stop"}));
  EXPECT_THAT(failed, Not(Contains("4.1")));
  const std::filesystem::path page = folder.path() / "r.html";
  const Reply result = call({"check", faulty, "--json", "--report", page});
  EXPECT_EQ(call({"replay", faulty, folder.write("t.json", result.out)}).status, 0);
  EXPECT_THAT(std::string(Source::read(page).text()), HasSubstr(">↑ duplicatedAccount</text>"));
}

}  // namespace
}  // namespace statewave::testing
