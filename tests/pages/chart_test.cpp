// Who sends what to whom, as the PlantUML text gives it.
#include "tests/pages/writing.hpp"

namespace statewave::testing {
namespace {

using ::testing::HasSubstr;

using Charts = Writing;

TEST_F(Charts, OfProtocolsGoFromEmitterToAcceptor) {
  const std::string model =
      folder.write("p.bp", "# Server\n?s.get\nsync{s.get}\n# Client\n!s.get; !s.get\n");
  EXPECT_THAT(traced("t.puml", {model}), HasSubstr(R"(participant "Client" as P0
participant "Server" as P1
P0 -> P1 : s.get^
P1 --> P0 : s.get$
P0 -[#red]>x P1 : s.get^
)"));
}

TEST_F(Charts, OfNetworksJoinAComponentThatDoesNotChange) {
  folder.write("once.aut", "des (0, 1, 2)\n(0, go, 1)\n");
  folder.write("idle.aut", "des (0, 1, 1)\n(0, other, 0)\n");
  folder.write("always.aut", "des (0, 1, 1)\n(0, go, 0)\n");
  const std::string model = folder.write(
      "n.exp", R"(par using go * _ * go -> go in "once" || "idle" || "always" end par)");
  EXPECT_THAT(traced("t.puml", {model}), HasSubstr(R"(participant "once" as P0
participant "always" as P1
P0 <-> P1 : go
)"));
}

TEST_F(Charts, OfMachinesFindComponentsInParameters) {
  const std::string model = folder.write("m.mch", R"(MACHINE m SETS NODE = {client, server}
    VARIABLES n INVARIANT n : 0..3 INITIALISATION n := 0
    OPERATIONS
      start(a) = PRE n = 0 & a = client THEN n := 1 END;
      get(a, b) = PRE n = 1 & a = client & b = server THEN n := 2 END;
      get_resp(a, b) = PRE n = 2 & a = client & b = server THEN n := 3 END
    END)");
  EXPECT_THAT(traced("t.puml", {model}), HasSubstr(R"(participant "client" as P1
participant "server" as P2
P0 -> P1 : start(client)
P1 -> P2 : get(client,server)
P2 --> P1 : get_resp(client,server)
)"));
}

TEST_F(Charts, OfMachinesFindComponentsInNamesOnlyIfTheyFormAChain) {
  const auto chart = [&](const std::string& second) {
    return traced("t.puml",
                  {folder.write("m.mch", R"(MACHINE m
      VARIABLES n INVARIANT n : 0..2 INITIALISATION n := 0
      OPERATIONS WebCache_req = PRE n = 0 THEN n := 1 END;)" +
                                             second + "= PRE n = 1 THEN n := 2 END END")});
  };
  EXPECT_THAT(chart("CacheDisk_req"), HasSubstr(R"(participant "Disk" as P2
P0 -> P1 : WebCache_req
P1 -> P2 : CacheDisk_req
)"));
  EXPECT_THAT(chart("GetBalance_req"), HasSubstr(R"(participant "m" as P1
P0 -> P1 : WebCache_req
P0 -> P1 : GetBalance_req
)"));
}

}  // namespace
}  // namespace statewave::testing
