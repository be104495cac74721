// What bindings mean, and the tree of verdicts.
#include "tests/architectures/writing.hpp"

namespace statewave::testing {
namespace {

using ::testing::IsEmpty;

class Fractal : public ::testing::Test {
 protected:
  // The kinds that fail, which must be the same with --flat.
  Words faults(const std::string& inside) {
    folder.context.settings.is_flat = true;
    const Words flat = failed_kinds(folder.check("m.fractal", definition(inside)));
    folder.context.settings.is_flat = false;
    EXPECT_EQ(failed_kinds(folder.check("m.fractal", definition(inside))), flat);
    return flat;
  }

  Reply check(const std::string& inside, const Words& more = {}) {
    return call(Words{"check", folder.write("m.fractal", definition(inside))} + more);
  }

  static std::string pair(const std::string& client, const std::string& server,
                          const std::string& mode = "") {
    return component("c", "!r", client) + component("s", "?p", server) +
           binding("c.r", "s.p", mode);
  }

  static std::string wrapped(const std::string& name, const std::string& promised,
                             const std::string& done, const std::string& attributes = "") {
    return component(name, "?p", promised, component("in", "?q", done) + binding("this.p", "in.q"),
                     attributes);
  }

  Folder folder;
  std::string async = R"(mode="asynchronous")";
};

TEST_F(Fractal, RenamesAlongBindingsAndThenComposesAsProtocolsDo) {
  const SearchResult plain = folder.check("m.bp", "(!a; !b)* sync{a, b} (?a | ?b)*");
  const SearchResult bound =
      folder.check("m.fractal", definition(pair("(!r.a; !r.b)*", "(?p.a | ?p.b)*")));
  EXPECT_EQ(bound.verdict, Verdict::kPass);
  EXPECT_EQ(bound.counts, plain.counts);
  EXPECT_THAT(faults(pair("!r.b", "?p.a")), ElementsAre("bad-activity"));
  EXPECT_THAT(faults(pair("!r.a", "?p.a; ?p.b")), ElementsAre("no-activity"));
}

TEST_F(Fractal, AFrameMayPromiseMoreThanItsPartsDo) {
  const std::string inside =
      component("c", "!r", "!r.a") + wrapped("s", "?p.a + ?p.b", "?q.a") + binding("c.r", "s.p");
  const nlohmann::json result = check(inside, {"--json"}).json();
  EXPECT_EQ(result["verdict"], "fail");
  EXPECT_EQ(result["architecture"][0]["verdict"], "pass");
  EXPECT_EQ(result["architecture"][2]["verdict"], "fail");
  EXPECT_THAT(check(inside).out, HasSubstr("'/s: no bad activity'"));
  EXPECT_EQ(check(inside, {"--flat"}).status, 0);
  EXPECT_EQ(check(inside, {"--component", "/s"}).status, 1);
}

TEST_F(Fractal, SearchesEachDistinctCompositeOnce) {
  const nlohmann::json result =
      check(wrapped("s", "?p.a*", "?q.a*", R"(count="3")") + wrapped("t", "?p.a*", "?q.a"),
            {"--json"})
          .json();
  std::set<std::string> searched;
  for (const nlohmann::json& entry : result["checks"])
    searched.insert(entry["component"].get<std::string>());
  EXPECT_THAT(searched, ElementsAre("/", "/s1", "/t"));
  EXPECT_EQ(result["architecture"][5]["checked_as"], "/s1");
  EXPECT_EQ(result["architecture"][7]["verdict"], "fail");
}

TEST_F(Fractal, ACompositeWithoutAFrameIsOpened) {
  const auto system = [](const char* client) {
    return component("c", "!r", client) + wrapped("s", "", "?q.a") + binding("c.r", "s.p");
  };
  EXPECT_THAT(faults(system("!r.a")), IsEmpty());
  EXPECT_THAT(faults(system("!r.a; !r.a")), ElementsAre("bad-activity"));
  EXPECT_THAT(faults(interfaces("?p !o") + component("s", "?q !r", "?q.a{!r.b}*") +
                     binding("this.p", "s.q") + binding("s.r", "this.o")),
              IsEmpty());
}

TEST_F(Fractal, ReportsUnboundInterfaces) {
  const Reply mandatory = check(component("c", "!r", "NULL"));
  EXPECT_EQ(mandatory.status, 1);
  EXPECT_THAT(mandatory.err, HasSubstr("the mandatory interface 'r' of /c is not bound"));
  EXPECT_THAT(check(frame("?p", "NULL") + component("c", "?q", "NULL")).out,
              HasSubstr("'p' of / is not bound inside it"));
  EXPECT_THAT(faults(component("c", "!r:optional", "NULL")), IsEmpty());
  EXPECT_THAT(faults(component("c", "!r:optional", "!r.a")), ElementsAre("unbound-requires"));
}

// If the inner response could go to `first`, that would call `last` before it is ready.
TEST_F(Fractal, AResponseGoesToItsOwnCaller) {
  EXPECT_THAT(faults(component("first", "!s !l", "!s.m; !l.end") +
                     component("back", "?p !s !l", "?p.n{!s.m; !l.ready}") +
                     component("server", "?p !b", "?p.m{!b.n{?p.m}}") +
                     component("last", "?p", "?p.ready; ?p.end") + binding("first.s", "server.p") +
                     binding("back.s", "server.p") + binding("server.b", "back.p") +
                     binding("first.l", "last.p") + binding("back.l", "last.p")),
              IsEmpty());
}

TEST_F(Fractal, ACollectionHasAMemberForEachBinding) {
  const auto system = [](const char* served) {
    return component("c", "!r", "!r.a*", "", R"(count="3")") +
           component("s", "?p:collection", "",
                     component("in", "?q:collection", served) + binding("this.p", "in.q")) +
           binding("c.r", "s.p");
  };
  EXPECT_THAT(faults(system("each q (?q.a*)")), IsEmpty());
  EXPECT_THAT(faults(system("?q1.a* | ?q2.a* | ?q3.a*")), IsEmpty());
  EXPECT_THAT(faults(system("?q1.a* | ?q2.a*")), ElementsAre("bad-activity"));
  EXPECT_THAT(faults(system("?q.a*")), ElementsAre("bad-activity"));
  EXPECT_THAT(faults(system("?q.a* | ?q.a* | any q (?q.a^; !q.a$)*")), IsEmpty());
}

TEST_F(Fractal, ASharedComponentHasOneState) {
  const auto system = [](const char* served) {
    const std::string user = component("c", "!r", "!r.a") + binding("c.r", "s.p");
    return component("a", "", "NULL", user + component("s", "?p", served)) +
           component("b", "", "NULL", user + R"(<component name="s" definition="a/s"/>)");
  };
  EXPECT_THAT(faults(system("?p.a | ?p.a")), IsEmpty());
  EXPECT_THAT(faults(system("?p.a")), ElementsAre("bad-activity"));
  EXPECT_THAT(check(system("?p.a | ?p.a")).err, HasSubstr("this frame is not used"));
}

TEST_F(Fractal, AMulticastCallsAllServersInAnyOrder) {
  const auto system = [](const char* client, const char* served, const char* logged) {
    return component("c", "!r:multicast", client) +
           component("s", "?p !l", served, "", R"(count="2")") +
           component("log", "?p:collection", logged) + binding("c.r", "s.p") +
           binding("s.l", "log.p");
  };
  EXPECT_THAT(faults(system("!r.a", "?p.a{!l.w}", "?p1.w | ?p2.w")), IsEmpty());
  EXPECT_THAT(faults(system("!r.a", "?p.a{!l.w}", "?p1.w; ?p2.w")), ElementsAre("bad-activity"));
  EXPECT_THAT(faults(system("!r.a | !r.a", "?p.a | ?p.a", "NULL")), IsEmpty());
  EXPECT_THAT(faults(system("!r.a^*", "?p.a^*", "NULL")), IsEmpty());
}

TEST_F(Fractal, AGathercastWaitsForAllClients) {
  const auto system = [](const char* second) {
    return component("c", "!r", "!r.a; !r.a") + component("d", "!r", second) +
           component("s", "?p:gathercast", "?p.a; ?p.a") + binding("c.r", "s.p") +
           binding("d.r", "s.p");
  };
  EXPECT_THAT(faults(system("!r.a; !r.a")), IsEmpty());
  EXPECT_THAT(faults(system("!r.a")), ElementsAre("no-activity"));
}

TEST_F(Fractal, ABlockingCallWaitsForItsServer) {
  EXPECT_THAT(faults(pair("!r.a | !r.b", "?p.a; ?p.b")), ElementsAre("bad-activity"));
  EXPECT_THAT(faults(pair("!r.a | !r.b", "?p.a; ?p.b", R"(mode="blocking")")), IsEmpty());
  EXPECT_THAT(faults(pair("!r.b; !r.a", "?p.a; ?p.b", R"(mode="blocking")")),
              ElementsAre("no-activity"));
}

TEST_F(Fractal, AQueueKeepsOrderAndHasABound) {
  EXPECT_THAT(faults(pair("!r.a^; !r.b^", "?p.a; ?p.b", async)), IsEmpty());
  EXPECT_THAT(faults(pair("!r.b^; !r.a^", "?p.a; ?p.b", async)), ElementsAre("no-activity"));
  EXPECT_THAT(faults(pair("!r.a^; !r.a^; !r.a^", "?p.a*", async)), ElementsAre("queue-overflow"));
  EXPECT_THAT(faults(pair("!r.a^; !r.a^; !r.a^", "?p.a*", async + R"( queue="3")")), IsEmpty());
}

TEST_F(Fractal, AFutureKeepsItsResponseUntilItIsNeeded) {
  const std::string client = "!r.a^; !r.b; ?r.a$";
  EXPECT_THAT(faults(pair(client, "?p.a; ?p.b")), ElementsAre("bad-activity"));
  EXPECT_THAT(faults(pair(client, "?p.a; ?p.b", async)), IsEmpty());
  EXPECT_THAT(faults(pair("!r.a; !r.b", "?p.a{?p.b}", async)), ElementsAre("no-activity"));
  EXPECT_THAT(faults(pair("!r.a; !r.b", "?p.a{?p.b}", async + R"( oneway="a")")), IsEmpty());
}

TEST_F(Fractal, AnAutomatonKeepsItsHiddenChoices) {
  const auto system = [&](const char* last) {
    folder.write(
        "s.aut",
        fmt::format("des (1, 4, 3)\n(1, i, 0)\n(1, i, 2)\n(0, \"?p.a\", 1)\n(2, \"{}\", 1)\n",
                    last));
    return component("c", "!r", "!r.a; !r.a") +
           component("s", "?p", "", R"(<protocol file="s.aut"/>)") + binding("c.r", "s.p");
  };
  EXPECT_THAT(faults(system("?p.a")), Not(::testing::Contains("bad-activity")));
  EXPECT_THAT(faults(system("?p.b")), ::testing::Contains("bad-activity"));
  EXPECT_THAT(check(system("?q.a")).err,
              HasSubstr("s.aut:5:6: error: the protocol names the interface 'q'"));
}

TEST_F(Fractal, TracesReplayAndPropertiesSeeThePrimitives) {
  const std::string model = example("trading/trading-fault.fractal");
  for (const Words& flags : {Words{}, Words{"--flat"}, Words{"--flat", "--component=line"}}) {
    const Reply result = call(Words{"check", model, "--json"} + flags);
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(call({"replay", model, folder.write("t.json", result.out)}).status, 0) << result.out;
  }
  const std::string system = component("c", "!r", "!r.a; !r.b") +
                             wrapped("s", "?p.a; ?p.b", "?q.a; ?q.b") + binding("c.r", "s.p");
  EXPECT_EQ(check(system, {folder.write("p.props", "\"c.r.a$\" precedes \"c.r.b^\"")}).status, 0);
  EXPECT_EQ(check(system, {folder.write("p.props", "never \"c.r.b^\"")}).status, 1);
}

TEST_F(Fractal, TheCaseStudiesHaveTheirVerdicts) {
  const auto kinds = [](const std::string& name) {
    const nlohmann::json result = call({"check", example(name + ".fractal"), "--json"}).json();
    Words found;
    for (const nlohmann::json& entry : result["checks"]) {
      if (entry["verdict"] == "fail") found.push_back(entry["kind"]);
    }
    EXPECT_EQ(result["verdict"], found.empty() ? "pass" : "fail");
    return found;
  };
  EXPECT_THAT(kinds("trading/trading"), IsEmpty());
  EXPECT_THAT(kinds("trading/trading-fault"), ElementsAre("bad-activity"));
  EXPECT_THAT(kinds("airport/airport"), IsEmpty());
  EXPECT_THAT(kinds("airport/airport-fault"), ElementsAre("no-activity"));
}

}  // namespace
}  // namespace statewave::testing
