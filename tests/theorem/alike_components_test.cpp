#include <gtest/gtest.h>

#include <algorithm>

#include "enumerator/theorem/theory.hpp"
#include "tests/support/alike_samples.hpp"
#include "tests/support/all_distances.hpp"
#include "tests/support/refusal.hpp"
#include "tests/theorem/sample_puzzles.hpp"
#include "tilecensus/rank.hpp"
#include "tilecensus/solvability.hpp"

namespace tilecensus {
namespace {

ComponentReport alike_report(const Puzzle& puzzle, ComponentMethod method) {
  ComponentOptions options;
  options.method = method;
  options.representative_limit = 30;
  options.search.threads = 1;
  return count_components(puzzle, options);
}

TEST(AlikeComponents, TheoryAndBothMethodsAgree) {
  for (const Puzzle& puzzle : small_alike_puzzles(4, 2)) {
    SCOPED_TRACE(to_string(puzzle));
    const ComponentReport group = alike_report(puzzle, ComponentMethod::group);
    EXPECT_EQ(group.components, group.predicted_components);
    if (group.components <= 30) {
      const ComponentReport flood = alike_report(puzzle, ComponentMethod::flood);
      EXPECT_EQ(flood.components, group.components);
      EXPECT_EQ(flood.component_size, group.component_size);
      EXPECT_TRUE(std::ranges::is_permutation(flood.representative_sizes, group.representative_sizes));
    }
  }
}

TEST(AlikeComponents, ThetaZeroHasFewerTheMoreAreAlike) {
  const std::vector<std::pair<std::vector<std::uint32_t>, std::uint64_t>> cases{{{1, 1, 2, 3, 4, 5, 0}, 3},
                                                                                {{1, 1, 2, 2, 3, 4, 0}, 2},
                                                                                {{1, 1, 2, 2, 3, 3, 0}, 2},
                                                                                {{1, 1, 1, 2, 3, 4, 0}, 1}};
  for (const auto& [numbers, components] : cases) {
    const ComponentReport report =
        alike_report(theta_zero().with_goal(alike(numbers)), ComponentMethod::flood);
    EXPECT_EQ(report.components, components);
    EXPECT_EQ(report.predicted_components, components);
  }
}

TEST(AlikeComponents, ThoseOfARingAreItsNecklaces) {
  const Puzzle ring = Puzzle({1, 5}, Topology::cylinder).with_goal(alike({1, 2, 1, 2, 0}));
  EXPECT_EQ(alike_report(ring, ComponentMethod::group).representative_sizes,
            (std::vector<std::uint64_t>{10, 20}));
  // Of the 15 shifts, one keeps all 15! / 5!^3 arrangements, and the four others by a multiple of 3 keep 3!.
  const Puzzle large =
      Puzzle({1, 16}, Topology::cylinder).with_goal(alike({1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 0}));
  const ComponentReport report = alike_report(large, ComponentMethod::group);
  EXPECT_EQ(report.components, (756'756 + 4 * 6) / 15);
  EXPECT_TRUE(report.disagreements.empty());
}

TEST(AlikeComponents, OneComponentIsFoundWhateverTheoryClaims) {
  const Puzzle puzzle = Puzzle({2, 3}).with_goal(alike({1, 2, 3, 4, 4, 0}));
  for (const ComponentMethod method : {ComponentMethod::flood, ComponentMethod::group}) {
    ComponentOptions options;
    options.method = method;
    const ComponentReport report = count_components(puzzle, {2, "a false theorem"}, options);
    EXPECT_EQ(report.components, 1);
    EXPECT_EQ(report.component_size, 360);
    EXPECT_EQ(report.disagreements.size(), 1);
  }
  EXPECT_TRUE(is_refused([&] { return alike_report(puzzle, ComponentMethod::blocks); }, "alike tiles"));
}

TEST(AlikeComponents, SolvableMeansThatASearchReachesIt) {
  for (const Puzzle& puzzle : small_alike_puzzles(5, 1)) {
    const Solvability rule(puzzle);
    const auto reached = all_distances(puzzle);
    const std::uint64_t all = arrangements(puzzle.goal());
    for (std::uint64_t index = 0; index < all; index += 1 + all / 50) {
      const Position position = unrank(Rank{index}, puzzle.goal());
      ASSERT_EQ(rule.check(position).solvable, reached.contains(position)) << to_string(puzzle);
    }
  }
  const Position position = alike({200, 9, 200, 9, 0, 9});
  EXPECT_EQ(Solvability({2, 3}, position).check(position).inversions, 5);
}

}  // namespace
}  // namespace tilecensus
