#include "enumerator/theorem/theory.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "enumerator/puzzle/component.hpp"
#include "tests/support/alike_samples.hpp"
#include "tests/theorem/sample_puzzles.hpp"
#include "tilecensus/errors.hpp"
#include "tilecensus/rank.hpp"

namespace tilecensus {
namespace {

using Lines = std::vector<std::string>;

ComponentReport count_with(ComponentMethod method, const Puzzle& puzzle, const Theory& theory) {
  ComponentOptions options;
  options.method = method;
  options.search.threads = 1;
  return count_components(puzzle, theory, options);
}

ComponentReport count_with(ComponentMethod method, const Puzzle& puzzle) {
  return count_with(method, puzzle, theory_of(puzzle));
}

void expect_each_in_a_component_of_its_own(const Puzzle& puzzle, const std::vector<Position>& positions) {
  for (const Position& position : positions) {
    const GoalComponent component(puzzle.with_goal(position));
    const auto is_member = [&](const Position& other) { return component.contains(other); };
    EXPECT_EQ(std::ranges::count_if(positions, is_member), 1) << puzzle.format(position);
  }
}

class EachMethod : public testing::TestWithParam<ComponentMethod> {};

INSTANTIATE_TEST_SUITE_P(Components, EachMethod,
                         testing::Values(ComponentMethod::flood, ComponentMethod::blocks,
                                         ComponentMethod::group),
                         [](const auto& test) { return to_string(test.param); });

TEST_P(EachMethod, AgreesWithTheoryAndShowsEachComponent) {
  std::vector<Puzzle> puzzles = boards_up_to(6);
  puzzles.push_back(theta_zero());
  puzzles.push_back(Puzzle({2, 4}).with_goal(unrank(Rank{12'345}, 8)));
  puzzles.emplace_back(Shape{2, 3}, Topology::plane, Metric::multi_tile);
  puzzles.emplace_back(Graph(6, {{0, 1}, {1, 2}, {2, 3}, {3, 0}, {3, 4}, {4, 5}}));
  for (const Puzzle& puzzle : puzzles) {
    SCOPED_TRACE(to_string(puzzle));
    const ComponentReport report = count_with(GetParam(), puzzle);
    EXPECT_EQ(report.disagreements, Lines{});
    EXPECT_EQ(report.component_size, GoalComponent(puzzle).size());
    ASSERT_EQ(report.representatives.size(), std::min<std::uint64_t>(report.components, 10));
    EXPECT_EQ(report.representatives.front(), puzzle.goal());
    expect_each_in_a_component_of_its_own(puzzle, report.representatives);
  }
}

TEST_P(EachMethod, OneDiagonalMoveJoinsTheComponentsAndRefutesTheFlatTheory) {
  const Shape shape{2, 4};
  const ComponentReport report = count_with(GetParam(), with_diagonal(shape), theory_of(Puzzle(shape)));
  EXPECT_EQ(report.components, 1);
  EXPECT_EQ(report.component_size, 40'320);
  ASSERT_FALSE(report.disagreements.empty());
  EXPECT_EQ(report.disagreements.front(), "theory predicts 2 components but the count is 1");
}

TEST(Components, AFloodFindsTheInvariantConstantOnEachAndDifferentBetweenThem) {
  // The goal has N1 = 0, and N2 counts only where the width is even.
  EXPECT_EQ(count_with(ComponentMethod::flood, Puzzle({3, 3})).tallies,
            (std::vector<Tally>{{181'440, 0}, {0, 181'440}}));
  EXPECT_EQ(count_with(ComponentMethod::flood, Puzzle({3, 2})).tallies,
            (std::vector<Tally>{{0, 360}, {360, 0}}));
  EXPECT_EQ(count_with(ComponentMethod::flood, Puzzle({2, 3}, Topology::mobius)).tallies,
            (std::vector<Tally>{{360, 0}, {0, 360}}));
}

TEST(Components, AFloodReportsTheEvenWidthRuleOnAnOddWidth) {
  const Puzzle puzzle({3, 3});
  const auto even_width_rule = [](const Position& position) {
    return static_cast<unsigned>((inversions_in(position) + working(position, {3, 3}).blank_row) % 2);
  };
  const Theory theory{2, "the parity theorem", Invariant{"N1 + N2", even_width_rule}};
  EXPECT_EQ(count_with(ComponentMethod::flood, puzzle, theory).disagreements,
            Lines{"N1 + N2 is not constant on component 1: it is even on 60480 states and odd on 120960"});
}

TEST(Components, AFloodReportsAnInvariantThatDoesNotTellComponentsApart) {
  const Puzzle line({1, 4});
  const auto inversions = [](const Position& position) {
    return static_cast<unsigned>(inversions_in(position) % 2);
  };
  const ComponentReport report =
      count_with(ComponentMethod::flood, line, {6, "a line", Invariant{"N1", inversions}});
  ASSERT_EQ(report.disagreements.size(), 1);
  EXPECT_TRUE(report.disagreements.front().starts_with("N1 is the same on components"));
}

TEST(Components, ASizeThatFallsJustShortIsNotRoundedAway) {
  EXPECT_EQ(components_of_size(181'440, 9), 2);
  EXPECT_THROW(components_of_size(181'439, 9), CheckError);
}

TEST(Components, TheBlocksAndTheGroupHeedAStop) {
  std::stop_source stop;
  stop.request_stop();
  ComponentOptions options;
  options.search.stop = stop.get_token();
  for (const ComponentMethod method : {ComponentMethod::blocks, ComponentMethod::group}) {
    options.method = method;
    EXPECT_THROW(count_components(Puzzle({3, 3}), options), StoppedError) << to_string(method);
  }
}

TEST(Components, ALongLineIsCountedButNotFlooded) {
  const Puzzle line({1, 12});
  EXPECT_THROW(count_with(ComponentMethod::flood, line), InputError);
  EXPECT_EQ(quick_method(line), ComponentMethod::blocks);
  const ComponentReport report = count_with(ComponentMethod::blocks, line);
  EXPECT_EQ(report.components, 39'916'800);
  EXPECT_EQ(report.component_size, 12);
}

TEST(Components, TheSecondRepresentativeOfTheFifteenPuzzleIsLoyds) {
  const Puzzle puzzle({4, 4});
  const ComponentReport report = count_with(ComponentMethod::group, puzzle);
  ASSERT_EQ(report.representatives.size(), 2);
  EXPECT_EQ(puzzle.format(report.representatives[1]), "1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 0");
}

TEST(Components, TheGroupAgreesWithTheoryOnLargeGraphs) {
  std::mt19937 random(4);
  for (std::size_t cells = max_cells + 1; cells <= max_puzzle_cells; cells += 3) {
    const Puzzle puzzle(random_sparse_graph(cells, random));
    const ComponentReport report = count_components(puzzle);
    EXPECT_EQ(report.method, ComponentMethod::group);
    EXPECT_EQ(report.disagreements, Lines()) << to_string(puzzle);
  }
}

TEST(Components, ACountPast64BitsIsOnlyInDigits) {
  const ComponentReport report = count_components(Puzzle({5, 5}));
  EXPECT_EQ(report.components, 2);
  EXPECT_EQ(report.component_size, 0);
  EXPECT_EQ(report.exact.component_size, "7755605021665492992000000");
}

}  // namespace
}  // namespace tilecensus
