#include "compiler/network/contested.hpp"
#include "tests/support/networks.hpp"
#include "tests/support/searching.hpp"

namespace statewave::testing {
namespace {

TEST(Pack, RowsAndRulesGiveTheSameResults) {
  for (u32 seed = 6000; seed < 6200; ++seed) {
    const Model rules = pack(random_network(seed), Lowering::kRulesOnly);
    ASSERT_EQ(rules.tables.header.row_groups.size, 0U);
    expect_same(search(pack(random_network(seed)), on_cpu()), search(rules, on_cpu()));
  }
}

TEST(Pack, ThousandsOfRulesAreIndexedByALead) {
  Network network = blank_network();
  const u32 place = add_slot(network, 5000);
  const u32 flag = add_slot(network, 2);
  for (u32 i = 0; i + 1 < 5000; ++i) {
    add_rule(network, std::to_string(i), {{flag, {{0, 1}, {1, 0}}}, {place, {{i, i + 1}}}});
  }
  const Model model = pack(std::move(network));
  const TableView tables = model.tables.view();
  ASSERT_EQ(tables.row_groups.size, 1U);
  const u32* offsets = tables[tables.numbers].first + tables[tables.row_groups][0].index;
  EXPECT_EQ(offsets[18] - offsets[17], 2U);
}

TEST(Pack, OnlyRulesThatCanCoincideAreContested) {
  Network network = blank_network();
  add_slot(network, 3);
  add_slot(network, 3);
  add_rule(network, "loops", {{0, {{1, 1}}}});
  add_rule(network, "loops", {{1, {{2, 2}}}});
  add_rule(network, "apart", {{0, {{0, 1}}}});
  add_rule(network, "apart", {{1, {{0, 1}}}});
  add_rule(network, "apart", {{0, {{0, 2}}}});
  add_rule(network, "other", {{0, {{0, 1}}}});
  EXPECT_EQ(find_contested_rules(network), (std::vector{true, true, false, false, false, false}));
}

TEST(Pack, ManyRulesOfOneLabelAreToldApartByTheirRows) {
  constexpr u32 kRules = 30'000;
  Network network = blank_network();
  add_slot(network, kRules + 1);
  add_slot(network, 2);
  for (u32 i = 0; i < kRules; ++i) add_rule(network, "i", {{0, {{i, i + 1}}}});
  add_rule(network, "i", {{0, {{5, 6}, {9, 9}}}, {1, {{0, 0}}}});
  add_rule(network, "i", {{1, {{0, 0}}}});
  const std::vector<bool> contested = find_contested_rules(network);
  EXPECT_EQ(std::ranges::count(contested, true), 3);
  const SearchResult result = search(pack(std::move(network)), on_cpu());
  EXPECT_EQ(result.counts, (Counts{kRules + 1, 2 * kRules + 1, kRules}));
}

TEST(Pack, RandomRulesOfOneLabelAreCountedOnce) {
  for (u32 seed = 7000; seed < 7060; ++seed) {
    const auto crowded = [&] {
      Network network = random_network(seed);
      for (Rule& rule : network.rules) rule.label = 0;
      // Enough rules, none of which can fire, for rivals to be looked up by an index.
      const u32 idle = add_slot(network, 100);
      for (Valuation& state : network.initial_states) state.resize(idle + 1);
      for (u32 i = 1; i < 99; ++i) add_rule(network, network.labels[0], {{idle, {{i, i + 1}}}});
      return network;
    };
    expect_agrees(search(pack(crowded()), on_cpu()), explore_naively(crowded()));
  }
}

TEST(Pack, SlotsThatMoveTogetherShareAWord) {
  Network network = blank_network();
  for (u32 i = 0; i < 8; ++i) add_slot(network, 1024);
  for (u32 i = 0; i < 6; ++i) add_rule(network, "a", {{i, {{0, 1}}}, {i + 2, {{0, 1}}}});
  const Layout layout(network);
  ASSERT_EQ(layout.words, 2U);
  for (u32 slot = 0; slot < 8; ++slot) EXPECT_EQ(layout.fields[slot].word, slot % 2);
  const Valuation values{1023, 0, 5, 1023, 7, 512, 0, 1};
  EXPECT_EQ(layout.unpack(layout.pack(values)), values);
}

TEST(Pack, WideStatesShareTheirNodesWhereverTheVaryingSlotsLie) {
  for (const u32 idle_bits : {60U, 130U, 200U, 300U, 1000U}) {
    Network network = counters(6, 6, idle_bits);
    std::vector<std::pair<u32, Table>> all;
    all.reserve(idle_bits);
    for (u32 bit = 0; bit < idle_bits; ++bit) all.push_back({6 + bit, {{0, 1}, {1, 0}}});
    add_rule(network, "flip", all);
    const Model model = pack(std::move(network));
    const SearchResult result = search(model, on_cpu());
    EXPECT_EQ(result.counts.states, 2 * 46'656U);
    // The states' own room, and no growth in that of the nodes beyond one step.
    EXPECT_LE(result.resources.store_bytes, (Capacity{327'680, 16'384}.bytes())) << idle_bits;
  }
}

TEST(Pack, AValueOutsideItsSlotIsRefused) {
  Network network = blank_network();
  add_rule(network, "a", {{add_slot(network, 2), {{0, 2}}}});
  EXPECT_THROW(pack(std::move(network)), std::logic_error);
}

}  // namespace
}  // namespace statewave::testing
