#include <fmt/format.h>

#include "compiler/safety/matching.hpp"
#include "compiler/safety/skeleton.hpp"
#include "tests/logic/judging.hpp"
#include "tests/safety/deriving.hpp"

namespace statewave::testing {
namespace {

// Writes a model in the form that CHESS saves. The first block is the system.
class Chess : public ::testing::Test {
 protected:
  // A port is "name:direction" or "name:direction:Type", a part "name=Block", and a connector
  // "Block.port@part>Block.port", with "@part" where there is one.
  void block(const std::string& name, const std::string& members, const std::string& rules = "") {
    if (classes_.empty())
      applied_ += fmt::format("<CHESSContract:System base_Class='{}'/>\n", name);
    applied_ += fmt::format("<Blocks:Block base_Class='{}'/>\n", name);
    if (!rules.empty())
      applied_ += fmt::format("<FP:FLABehavior base_Class='{}' fptc='{}'/>\n", name, rules);
    classes_ += fmt::format("<packagedElement xmi:id='{0}' name='{0}'>\n", name);
    std::istringstream words(members);
    for (std::string word; words >> word;) add_member(name, word);
    classes_ += "</packagedElement>\n";
  }

  void inject(const std::string& port, const std::string& failure, const std::string& part = "",
              const std::string& body = "") {
    const std::size_t id = applied_.size();
    classes_ += fmt::format(
        "<ownedComment xmi:id='{}' annotatedElement='{}'><body>{}</body></ownedComment>", id, port,
        body);
    applied_ += fmt::format(
        "<FP:FPTCSpecification base_Comment='{}' "
        "partWithPort='{}'><failure>{}</failure></FP:FPTCSpecification>\n",
        id, part, failure);
  }

  std::string file() {
    return folder.write("m.uml", "<xmi:XMI><uml:Model>\n" + std::exchange(classes_, "") +
                                     "</uml:Model>\n" + std::exchange(applied_, "") + "</xmi:XMI>");
  }

  // Each output, with its failures but the first.
  std::map<std::string, std::string> failures() {
    reply = contracts({file(), "--json"});
    const nlohmann::json result = reply.json();
    std::map<std::string, std::string> found;
    for (const auto& output : result.at("outputs")) {
      const Words names = output["failures"];
      found[output["port"]] = fmt::to_string(fmt::join(std::span(names).subspan(1), " "));
    }
    return found;
  }

  Folder folder;
  Reply reply;

 private:
  void add_member(const std::string& owner, const std::string& word) {
    const std::size_t sign = word.find_first_of(":=>");
    const std::string left = word.substr(0, sign);
    const std::string right = word.substr(sign + 1);
    if (word[sign] == '=') {
      classes_ += fmt::format(
          "<ownedAttribute xmi:type='uml:Property' xmi:id='{0}' name='{0}' type='{1}'/>\n", left,
          right);
    } else if (word[sign] == ':') {
      const std::size_t colon = right.find(':');
      classes_ += fmt::format(
          "<ownedAttribute xmi:type='uml:Port' xmi:id='{0}.{1}' name='{1}'><type "
          "href='t#{2}'/></ownedAttribute>\n",
          owner, left, colon == right.npos ? "" : right.substr(colon + 1));
      applied_ += fmt::format("<P:FlowPort base_Port='{}.{}' direction='{}'/>\n", owner, left,
                              right.substr(0, colon));
    } else {
      classes_ += "<ownedConnector>";
      for (const std::string& end : {right, left}) {
        const std::size_t at = end.find('@');
        classes_ += fmt::format("<end role='{}' partWithPort='{}'/>", end.substr(0, at),
                                at == end.npos ? "" : end.substr(at + 1));
      }
      classes_ += "</ownedConnector>\n";
    }
  }

  std::string classes_;
  std::string applied_;
};

TEST_F(Chess, FailuresFollowRulesConnectorsAndLoops) {
  block("S", "i:in o:out box=Box S.i>Box.i@box Box.o@box>S.o");
  block("Box", "i:in o:out a=A b=B Box.i>A.x@a A.y@a>B.x@b B.y@b>A.back@a B.y@b>Box.o",
        "i.late->o.early");
  block("A", "x:in back:in y:out", "x.late->y.early; x.late,back.omission->y.valueCoarse");
  block("B", "x:in y:out", "FLA: x.early -&gt; y.omission;&#xD;&#xA;FLA:x.omission->y.noFailure;");
  inject("S.i", "late");
  inject("S.o", "late", "", "FLA: o");
  const std::string model = file();
  const Reply text = contracts({model});
  EXPECT_THAT(text.out, HasSubstr("\no: noFailure, omission, valueCoarse\n"));
  EXPECT_THAT(text.out, HasSubstr("\nbox.a.y: noFailure, early, omission, valueCoarse\n"));
  EXPECT_THAT(text.out, ::testing::EndsWith(R"(A path to o.valueCoarse
  i.late is injected
  box.i.late comes from i.late
  box.a.x.late comes from box.i.late
  box.a.y.early comes from box.a.x.late by rule 1
  box.b.x.early comes from box.a.y.early
  box.b.y.omission comes from box.b.x.early by rule 1
  box.a.back.omission comes from box.b.y.omission
  box.a.y.valueCoarse comes from box.a.x.late and box.a.back.omission by rule 2
  box.b.x.valueCoarse comes from box.a.y.valueCoarse
  box.b.y.valueCoarse comes from box.b.x.valueCoarse, which no rule matches
  box.o.valueCoarse comes from box.b.y.valueCoarse
  o.valueCoarse comes from box.o.valueCoarse
)"));
  EXPECT_THAT(text.err, HasSubstr("through the parts of 'Box'"));
  EXPECT_THAT(text.err, HasSubstr("holds {late} for 'o'"));
}

TEST_F(Chess, EachPartOfABlockHasItsOwnFailures) {
  block("S", "one=A two=A bus=B A.y@one>B.line@bus");
  block("A", "x:in y:out", "(*)->y.commission");
  block("B", "line:inout");
  inject("A.x", "late", "two");
  EXPECT_EQ(failures(), (std::map<std::string, std::string>{{"one.y", "commission"},
                                                            {"two.y", "late commission"},
                                                            {"bus.line", "commission"}}));
}

TEST_F(Chess, ABlockMayHaveManyInputs) {
  std::string ports = "y:out";
  std::string rules;
  for (int i = 0; i < 100; ++i) {
    ports += fmt::format(" x{}:in", i);
    rules += fmt::format("x{}.late->y.omission;", i);
  }
  block("S", ports, rules);
  for (int i = 0; i < 100; ++i) inject(fmt::format("S.x{}", i), "late early");
  EXPECT_EQ(failures()["y"], "early omission");
}

TEST(FailureRules, MatchAsIfEveryCombinationWereTried) {
  using safety::FailureSet;
  using safety::Term;
  constexpr u32 kPorts = 4;
  for (u32 seed = 0; seed < 500; ++seed) {
    Dice dice(seed);
    safety::Block block;
    std::vector<FailureSet> inputs;
    for (u32 port = 0; port < kPorts; ++port) {
      block.ports.push_back({std::to_string(port)});
      block.port_numbers[std::to_string(port)] = port;
      inputs.emplace_back(dice.below(8) | 1);
    }
    for (u32 left = dice.below(7); left != 0; --left) {
      safety::Rule& rule = block.rules.emplace_back();
      for (u32 port = dice.below(kPorts); port < kPorts; port += 1 + dice.below(3))
        rule.inputs.push_back({std::to_string(port), dice.below(5) == 0 ? 127 : 1 + dice.below(6)});
    }
    std::set<u32> fired;
    FailureSet unmatched;
    for (u32 code = 0; code < 81; ++code) {
      const std::array chosen{code % 3, code / 3 % 3, code / 9 % 3, code / 27};
      if (!inputs[0][chosen[0]] || !inputs[1][chosen[1]] || !inputs[2][chosen[2]] ||
          !inputs[3][chosen[3]])
        continue;
      std::map<long, std::set<u32>> matching;
      for (u32 rule = 0; rule < block.rules.size(); ++rule) {
        const std::vector<Term>& terms = block.rules[rule].inputs;
        if (std::ranges::all_of(terms, [&](const Term& term) {
              return term.failures[chosen[std::stoul(term.port)]];
            }))
          matching[std::ranges::count_if(terms, [](const Term& term) {
            return !term.failures.all();
          })].insert(rule);
      }
      if (!matching.empty()) fired.merge(matching.rbegin()->second);
      for (const u32 failure : chosen) unmatched[failure] = unmatched[failure] || matching.empty();
    }
    const safety::Matches found = match_rules(block, inputs, [] {});
    EXPECT_EQ(found.rules, fired) << seed;
    for (u32 failure = 0; failure < safety::kFailures; ++failure)
      EXPECT_EQ(found.unmatched[failure].has_value(), unmatched[failure]) << seed;
  }
}

TEST_F(Chess, RefusesWhatItCannotFollow) {
  const auto refused = [&](const std::string& members, const std::string& rules = "") {
    block("S", members, rules);
    block("A", "x:in y:out");
    return contracts_refusal({file()});
  };
  EXPECT_THAT(refused("a=A b=A A.x@a>A.x@b"),
              HasSubstr("m.uml:5:2: error: nothing can flow between 'b.x' and 'a.x'"));
  EXPECT_THAT(refused("a=A i:in A.x@a>A.y"), HasSubstr("names no port of 'S'"));
  EXPECT_THAT(refused("s=S"), HasSubstr("a part of itself"));
  EXPECT_THAT(refused("i:in i:out"), HasSubstr("has 'i' twice"));
  EXPECT_THAT(refused("i:in o:out", "o.late->o.late"), HasSubstr("has no input 'o'"));
  EXPECT_THAT(refused("i:in o:out", "i.late->o.lost"),
              HasSubstr("in the rules of 'S' at 'i.late->o.lost'"));
  EXPECT_THAT(contracts_refusal({folder.write("m.uml", "<a>\n<b></a>")}),
              HasSubstr("m.uml:2:6: error: this is not well-formed"));
  EXPECT_THAT(contracts_refusal(
                  {folder.write("m.uml", repeated("<a>", 200'000) + repeated("</a>", 200'000))}),
              HasSubstr("no block"));
  for (int i = 0; i < 40; ++i)
    block(fmt::format("B{}", i), fmt::format("l{0}=B{1} r{0}=B{1}", i, i + 1));
  EXPECT_THAT(contracts_refusal({file()}), HasSubstr("more than 100000 parts"));
}

TEST_F(Chess, ASkeletonChecksAsItStands) {
  block("main",
        "i:in:Real o:out:Integer switch=A 2nd=A spare=A böx=Box main.i>A.int@switch "
        "A.y@switch>A.int@2nd "
        "A.y@switch>Box.p@böx A.y@2nd>A.int@switch A.y@2nd>main.o A.y@2nd>A.y@2nd");
  block("A", "int:in:Integer y:out value:in", "int.late-> /* one&#xA;} two */ y.late");
  block("Box", "p:inout in=Leaf Box.p>Leaf.p@in");
  block("Leaf", "p:inout");
  const GeneratedFiles files = safety::write_skeleton(Source::read(file()), folder.context);
  ASSERT_EQ(files.size(), 1U);
  const std::string& text = files[0].text;
  EXPECT_EQ(files[0].name, "m.rebeca");
  EXPECT_THAT(text, HasSubstr("msgsrv start() {\n    self.receive_i(i) after(0);"));
  EXPECT_THAT(text,
              HasSubstr("statevars {\n    int int_;\n    boolean y;\n    boolean value_2;\n"));
  EXPECT_THAT(text, HasSubstr("if (i_to_switch != null) i_to_switch.receive_int((int)value);"));
  EXPECT_THAT(text, HasSubstr("msgsrv repeat_y() {\n    self.repeat_y() after(PERIOD);"));
  EXPECT_THAT(text, HasSubstr("  Leaf b_x_in(b_x, b_x):("));
  reply = call({"check", folder.write("m.rebeca", text), "--json"});
  ASSERT_EQ(reply.status, 0) << text << reply.err;
  EXPECT_EQ(Words(reply.json()["never_fired"]),
            (Words{"n2nd.receive_value", "spare.receive_int", "spare.receive_value",
                   "spare.repeat_y", "switch_.receive_value", "switch_.repeat_y"}));
}

}  // namespace
}  // namespace statewave::testing
