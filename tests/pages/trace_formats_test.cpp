#include <nlohmann/json.hpp>

#include "host/pages/printed.hpp"
#include "tests/pages/writing.hpp"

namespace statewave::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

using TraceFormats = Writing;

TEST_F(TraceFormats, KeepLabelsAsText) {
  const std::string label = R"(<script>"a" & \n %date() **b**</script>)";
  const std::string model =
      folder.write("#m.aut", "des (0, 2, 3)\n(0, \"" + label + "\", 1)\n(1, \"!x\", 2)\n");
  const json itf = json::parse(traced("t.itf.json", {model}));
  EXPECT_EQ(itf["states"][1]["#meta"]["action"], label);
  EXPECT_EQ(itf["vars"], json::array({"_#m"}));
  EXPECT_THAT(traced("t.puml", {model}),
              HasSubstr(" : <U+003C>script<U+003E><U+0022>a<U+0022> <U+0026> <U+005C>n "
                        "<U+0025>date() <U+002A><U+002A>b<U+002A><U+002A><U+003C><U+002F>script"
                        "<U+003E>\nhnote over P0 : <U+0021>x\n"));
}

TEST_F(TraceFormats, ItfHasTheStructureOfValues) {
  const std::string machine = folder.write("m.mch", R"(MACHINE m SETS S = {a, b}
    CONSTANTS c PROPERTIES c : {1, 2}
    VARIABLES n, flag, pairs, list, text, entry
    INVARIANT n : {0} & flag : BOOL & pairs : S <-> INTEGER & list : seq(S) & text : STRING &
              entry : struct(x : INTEGER, y : S)
    INITIALISATION n, flag, pairs, list, text, entry := 0, FALSE, {}, [], "", rec(x : 0, y : a)
    OPERATIONS go = n, flag, pairs, list, text, entry :=
                    -7, TRUE, {a |-> 1}, [b, a], "{1, \"2\"}", rec(x : 1, y : b) END)");
  const json itf = json::parse(traced("t.itf.json", {machine}));
  EXPECT_EQ(itf["params"], json::array({"c"}));
  EXPECT_EQ(itf["vars"], json::array({"n", "flag", "pairs", "list", "text", "entry"}));
  EXPECT_FALSE(itf.contains("loop"));
  ASSERT_EQ(itf["states"].size(), 2);
  EXPECT_EQ(itf["states"][1], json::parse(R"({
    "#meta": {"index": 1, "action": "go"}, "c": {"#bigint": "1"}, "n": {"#bigint": "-7"},
    "flag": true, "pairs": {"#set": [{"#tup": ["a", {"#bigint": "1"}]}]},
    "list": {"#set": [{"#tup": [{"#bigint": "1"}, "b"]}, {"#tup": [{"#bigint": "2"}, "a"]}]},
    "text": "{1, \"2\"}", "entry": {"x": {"#bigint": "1"}, "y": "b"}})"));
}

TEST_F(TraceFormats, CloseALasso) {
  const std::string script = folder.write(
      "s.csp", "channel a, b, c P = b -> c -> P\nassert (a -> P) \\ {b, c} :[divergence free]");
  json itf = json::parse(traced("t.itf.json", {script}));
  ASSERT_EQ(itf["loop"], 1);
  EXPECT_EQ(itf["states"][2]["#meta"]["hides"], "b");
  for (json& state : itf["states"]) state.erase("#meta");
  EXPECT_EQ(itf["states"][1], itf["states"].back());
  EXPECT_THAT(traced("t.puml", {script}), HasSubstr(" : a\nloop for ever\n"));
}

TEST_F(TraceFormats, Prob2HasOnlyTheStepsAndValuesOfTheMachine) {
  const std::string machine = folder.write("m.mch", R"(MACHINE m
    CONSTANTS c PROPERTIES c = 2
    VARIABLES n, other INVARIANT n : 0..2 & other : BOOL INITIALISATION n, other := 0, TRUE
    OPERATIONS old <-- add(k) = PRE k : 1..3 THEN old, n := n, n + k END END)");
  const std::string guide =
      folder.write("g.csp", "channel pause channel add : {1..3} MAIN = pause -> add.3 -> MAIN");
  const json trace = json::parse(traced("t.prob2trace", {machine, guide}));
  EXPECT_EQ(trace["metadata"]["fileType"], "Trace");
  EXPECT_EQ(trace["metadata"]["formatVersion"], 1);
  const json& steps = trace["transitionList"];
  ASSERT_EQ(steps.size(), 3);
  EXPECT_EQ(steps[0]["name"], "$setup_constants");
  EXPECT_EQ(steps[1]["name"], "$initialise_machine");
  EXPECT_EQ(steps[1]["destState"], json::parse(R"({"n": "0", "other": "TRUE"})"));
  EXPECT_EQ(steps[2], json::parse(R"({"name": "add", "params": {"k": "3"}, "results": {"old": "0"},
    "destState": {"n": "3"}, "destStateNotChanged": ["other"], "preds": []})"));
}

TEST(PrintedValues, AreReadWholeOrNotAtAll) {
  for (const char* text : {"", "{", "{1,}", "{1} ", "(1|->", "rec(a)", "\"open", "\"a\\"})
    EXPECT_FALSE(read_printed(text)) << text;
  EXPECT_EQ(read_printed(R"({"a,b",(1|->{2,3})})").value_or(PrintedValue()).parts.size(), 2);
}

}  // namespace
}  // namespace statewave::testing
