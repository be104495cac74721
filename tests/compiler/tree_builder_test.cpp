#include "compiler/network/tree_builder.hpp"

#include <gmock/gmock.h>

namespace statewave {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// The GPU applies the patches of a wave at the same time, so no two may write one cell.
TEST(TreeFollower, ListsOnceTheRootOfARuleThatAnswersAndRetiresInOneWave) {
  const std::vector<u32> chains = {0, 1};
  const Layout layout(std::vector<u32>{2});
  TreeImage image;
  TreeBuilder builder(chains, layout, image);
  TreeFollower follower;
  EXPECT_THAT(follower.follow(image).patches, IsEmpty());

  Answer reading;
  reading.reads = {0};
  AnswerLog log;
  log.add(0, reading, {3}, layout);
  log.add(0, Answer{}, {1}, layout);
  EXPECT_EQ(builder.add(log.numbers()).repeats, 0U);

  constexpr u64 kRoot = 1;
  EXPECT_THAT(follower.follow(image).patches, ElementsAre(kRoot, Link::kEmptyLeaf));
  EXPECT_THAT(follower.follow(image).patches, IsEmpty());
}

TEST(TreeFollower, GivesEachEarlierCellOnceWithItsLastValue) {
  TreeImage image{.cells = {0, 0, 0, 0}, .patched = {}, .epoch = 1};
  TreeFollower follower;
  EXPECT_EQ(follower.follow(image).first_new, 0U);

  image.cells = {0, 11, 0, 33, 44};
  image.patched = {3, 1, 4, 3};
  const auto [first_new, patches] = follower.follow(image);
  EXPECT_EQ(first_new, 4U);
  EXPECT_THAT(patches, ElementsAre(1, 11, 3, 33));
}

}  // namespace
}  // namespace statewave
