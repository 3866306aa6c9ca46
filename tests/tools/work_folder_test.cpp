#include "tools/commands/job.hpp"

#include <gtest/gtest.h>

#include <set>

namespace tilecensus::tools {
namespace {

std::filesystem::path default_work_folder(const Puzzle& puzzle) {
  return Job(Arguments{}, puzzle, Purpose::run).default_folder();
}

TEST(WorkFolder, IsNamedAfterWhatIsUnusual) {
  EXPECT_EQ(default_work_folder(Puzzle(Shape{4, 4})), "tilecensus-4x4");
  EXPECT_EQ(default_work_folder(Puzzle(Shape{2, 7}, Topology::plane, Metric::multi_tile)),
            "tilecensus-2x7-mtm");
  EXPECT_EQ(default_work_folder(Puzzle(Shape{3, 4}, Topology::torus).with_goal(Position::ordered(12, 1))),
            "tilecensus-3x4-torus-blank-1-2");
}

TEST(WorkFolder, DiffersForOtherGoalsAndGraphs) {
  const Puzzle square(Shape{2, 2});
  const std::set<std::filesystem::path> names = {
      default_work_folder(square),
      default_work_folder(square.with_goal(Position({2, 1, 3, 0}))),
      default_work_folder(square.with_goal(Position({3, 2, 1, 0}))),
      default_work_folder(Puzzle(square.graph())),
      default_work_folder(Puzzle(Graph::of_board({1, 4}))),
  };
  EXPECT_EQ(names.size(), 5U);
}

}  // namespace
}  // namespace tilecensus::tools
