// Reading Fractal ADL: definitions, arguments, sharing and bindings.
#include "compiler/limits.hpp"
#include "tests/architectures/writing.hpp"

namespace statewave::testing {
namespace {

class Adl : public ::testing::Test {
 protected:
  // By path.
  nlohmann::json tree(const std::string& text, const Words& more = {}) {
    const Reply reply = call(Words{"parse", folder.write("m.fractal", text), "--json"} + more);
    EXPECT_EQ(reply.status, 0) << reply.err;
    nlohmann::json found;
    for (const nlohmann::json& entry :
         reply.json().value("architecture", nlohmann::json::array())) {
      found[entry["path"].get<std::string>()] = entry;
    }
    return found;
  }

  static std::string attribute(const std::string& value) {
    return R"(<attributes><attribute name="a" value=")" + value + R"("/></attributes>)";
  }

  Folder folder;
};

TEST_F(Adl, TheLocalBodyAndTheLaterDefinitionWin) {
  folder.write("p/A.fractal", definition(interfaces("?x ?y") + attribute("A"), R"(name="p.A")"));
  folder.write("p/B.fractal",
               definition(interfaces("!y") + attribute("B"), R"(name="p.B" extends="p.A")"));
  const nlohmann::json found = tree(definition(
      component("one", "", "", "", R"(definition="p.B, p.A")") +
      component("two", "", "", R"(<interface name="x" role="client"/>)", R"(definition="p.B")")));
  EXPECT_EQ(found["/one"]["attributes"]["a"], "A");
  EXPECT_EQ(found["/two"]["attributes"]["a"], "B");
  EXPECT_EQ(found["/two"]["interfaces"], nlohmann::json({{"x", "client"}, {"y", "client"}}));
}

TEST_F(Adl, ArgumentsGoByPlaceByNameOrByDefault) {
  folder.write("A.fractal", definition(attribute("${x}-${y}"), R"(name="A" arguments="x,y=d")"));
  const std::string text =
      definition(component("p", "", "", "", R"-(definition="A(${n})")-") +
                     component("q", "", "", "", R"-(definition="A(y=>2, x=>3)" count="${n}")-"),
                 R"(name="m" arguments="n=1")");
  EXPECT_EQ(tree(text)["/p"]["attributes"]["a"], "1-d");
  EXPECT_EQ(tree(text, {"--define", "n=3"})["/q3"]["attributes"]["a"], "3-2");
  EXPECT_THAT(refusal_of({"parse", folder.path() / "m.fractal", "--define", "k=3"}),
              HasSubstr("no argument 'k'"));
}

TEST_F(Adl, ASharedComponentIsOneInstance) {
  const nlohmann::json found =
      tree(definition(component("a", "", "", component("s", "?i", "")) +
                      component("b", "", "", R"(<component name="s" definition="a/s"/>)")));
  EXPECT_EQ(found["/b/s"]["shares"], "/a/s");
}

TEST_F(Adl, ReadsAFileAsUsersSaveIt) {
  const std::string text =
      "\xEF\xBB\xBF<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>\r\n"
      "<!DOCTYPE definition SYSTEM \"missing.dtd\">\r\n<!-- caf\xE9 -->\r\n<definition "
      "name=\"m\">\r\n\t" +
      interfaces("?i") + "<protocol value=\"?i.a; # d\xC3\xA9j\xC3\xA0\r\n?i.b\"/></definition>";
  EXPECT_EQ(folder.check("m.FRACTAL", text).counts, (Counts{5, 4, 4}));
}

TEST_F(Adl, RefusesWithAPlace) {
  const std::string pair = component("c", "!r", "!r.m") + component("s", "?p", "?p.m");
  folder.write("Loop.fractal", definition("", R"(name="Loop" extends="Loop")"));
  const std::pair<std::string, const char*> refusals[] = {
      {"<component name=\"c\">", "3:3: this is not well-formed XML"},
      {"<componnet/>", "2:2: <componnet> is not supported"},
      {R"(<interface name="i" role="server" contingncy="optional"/>)",
       "2:35: <interface> has no attribute"},
      {R"(<interface name="i" role="both"/>)", "expected server or client"},
      {R"(<interface role="server"/>)", "needs a name"},
      {component("c", "", "") + component("c", "", ""), "3:2: there is already"},
      {component("c", "", "", "", R"(definition="Nowhere")"), "no file 'Nowhere.fractal'"},
      {component("c", "", "", "", R"(definition="Loop")"), "in terms of itself"},
      {component("c", "", "", "", R"(count="0")"), "expected a number from 1"},
      {component("${x}", "", ""), "no argument 'x'"},
      {component("a", "", "", R"(<component name="a" definition="./a"/>)"), "inside itself"},
      {R"(<component name="a" definition="./a"/>)", "leads to no component"},
      {component("a", "", "") + R"(<component name="b" definition="./a"/>)", "must keep its name"},
      {pair + binding("c.r", "t.p"), "4:31: / has no component 't'"},
      {pair + binding("c.r", "s.q"), "/s has no interface 'q', only p"},
      {pair + binding("s.p", "c.r"), "cannot be the client"},
      {pair + binding("c.r", "s.p") + binding("c.r", "s.p"),
       "5:2: the interface 'r' of /c is already bound"},
      {pair + binding("c.r", "s.p", R"(queue="2")"), "a queue needs"},
      {component("c", "!r", "!r.m;\n !q.m"),
       "3:2: the protocol names the interface 'q', which /c lacks"},
      {component("c", "!r", "?r.m"), "is a client interface of /c, so it cannot accept a request"},
      {component("c", "!r", "!m"), "expected INTERFACE.METHOD"},
      {component("c", "!r", "each r (!r.m)"), "no collection interface 'r'"},
      {component("c", "!r", "!r.m sync{} NULL"), "cannot stand in a frame"},
      {component("c", "!r", ""), "/c has no <protocol>"},
      {repeated("<component name=\"c\">", 5000) + repeated("</component>", 5000), "nest deeper"},
      {component("a", "", "", component("b", "", "", "", R"(count="200")"), R"(count="200")"),
       "limit of 10000 components"}};
  for (const auto& [inside, message] : refusals) {
    EXPECT_THAT(folder.refusal("m.fractal", definition(inside + '\n')), HasSubstr(message))
        << inside.substr(0, 300);
  }
}

TEST_F(Adl, RefusesDefinitionsThatDouble) {
  for (int level = 0; level < 60; ++level) {
    const std::string next = fmt::format(R"(definition="D{}")", level + 1);
    folder.write(fmt::format("D{}.fractal", level),
                 definition(component("a", "", "", "", next) + component("b", "", "", "", next)));
  }
  folder.write("D60.fractal", definition(""));
  EXPECT_THAT(folder.refusal("m.fractal", definition("", R"(extends="D0")")),
              HasSubstr("passes the limit"));
}

}  // namespace
}  // namespace statewave::testing
